/* A tiup topology, or the meta.yaml that holds one. */
#include "analyzer/load/facts/config_text.h"
#include "analyzer/load/facts/recording.h"
#include "analyzer/load/reader.h"
#include "formats/config/yaml_tree.h"

static const struct {
    const char *key, *component;
    node_role role;
} sections[] = {
    {"tidb_servers", "tidb", NODE_TIDB},          {"tikv_servers", "tikv", NODE_TIKV},
    {"tiflash_servers", "tiflash", NODE_TIFLASH}, {"pd_servers", "pd", NODE_OTHER},
    {"drainer_servers", "drainer", NODE_DRAINER},
};

static int bid(const input_file *file, slice head)
{
    static const char *const keys[] = {"tidb_servers", "tikv_servers", "pd_servers", "server_configs", NULL};
    (void)file;
    return config_has_key(head, keys, ':') ? BID_LIKELY - 1 : BID_NONE;
}

/* tiup takes a.b: and a nested b: alike. */
static const json_value *find_setting(const json_value *config, slice path)
{
    JSON_EACH(member, config) {
        slice rest = path;
        if (!member->key || !slice_take(&rest, member->key))
            continue;
        const json_value *found = !rest.len ? member : slice_take(&rest, ".") ? find_setting(member, rest) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static location place_of(uint32_t input, const json_value *value)
{
    return (location){input, value ? (uint32_t)value->offset : 0};
}

static void record_settings(case_model *c, uint32_t input, const char *component, const json_value *own,
                            const json_value *shared)
{
    for (const cluster_setting *setting = cluster_settings; setting->key; setting++) {
        if (!text_equal(setting->component, component))
            continue;
        const json_value *value = find_setting(own, slice_of(setting->key));
        value = value ? value : find_setting(shared, slice_of(setting->key));
        record_setting(c, place_of(input, value), CLAIM_CONFIG, setting,
                       slice_of(value ? value->text : setting->fallback));
    }
}

static void record_topology(case_model *c, uint32_t input, const json_value *root)
{
    const json_value *version = json_member(root, "tidb_version");
    if (version)
        record_release(c, place_of(input, version), CLAIM_CONFIG, slice_of(version->text));
    if (json_member(root, "topology"))
        root = json_member(root, "topology");
    fact_list_note(c, place_of(input, json_member(root, "tikv_servers")), TOPIC_TOPOLOGY);

    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const json_value *shared = json_member(json_member(root, "server_configs"), sections[i].component);
        const json_value *servers = json_member(root, sections[i].key);
        if (shared && !json_first(servers))
            record_settings(c, input, sections[i].component, NULL, shared);
        JSON_EACH(server, servers) {
            cluster_node_row node = {.at = place_of(input, server), .topic = TOPIC_TOPOLOGY, .role = sections[i].role};
            const char *host = json_member_text(server, "host");
            if (!host)
                input_report_problem(c, node.at, NULL, "an entry of %s has no host", sections[i].key);
            record_node(c, node, slice_of(host), SLICE(""), SLICE(""));
            record_settings(c, input, sections[i].component, json_member(server, "config"), shared);
        }
    }
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    buf text = {0};
    arena memory = {0};
    const json_value *root = NULL;
    status st = config_read(content, YAML_LARGEST_FILE, &text, err);
    if (st == ST_OK)
        st = yaml_tree_parse(buf_slice(&text), &memory, &root, err);
    if (st == ST_OK && root->type == JSON_OBJECT)
        record_topology(l->c, loader_input(l, file->path, "topology"), root);
    arena_free(&memory);
    buf_free(&text);
    return st;
}

const reader topology_reader = {.bid = bid, .load = load};
