/* tidb.toml, tikv.toml and pd.toml. */
#include "analyzer/load/facts/config_text.h"
#include "analyzer/load/facts/recording.h"
#include "analyzer/load/reader.h"
#include "formats/config/toml.h"

/* The tables and keys that only this component's file has. Each list ends with NULL. */
static const struct {
    const char *name, *kind, *file_name;
    const char *tables[8], *keys[12];
} components[] = {
    {"tidb",
     "tidb-config",
     "tidb.toml",
     {"[performance", "[tikv-client", "[prepared-plan-cache", "[proxy-protocol", "[isolation-read", "[binlog"},
     {"performance", "performance.txn-entry-size-limit", "performance.txn-total-size-limit", "index-limit",
      "table-column-count-limit", "max-index-length", "new_collations_enabled_on_first_bootstrap", "split-table",
      "token-limit", "oom-action"}},
    {"tikv",
     "tikv-config",
     "tikv.toml",
     {"[raftstore", "[rocksdb"},
     {"api-version", "storage.api-version", "enable-ttl"}},
    {"pd", "pd-config", "pd.toml", {"[replication"}, {"replication.max-replicas", "initial-cluster-token"}},
};

static size_t component_of(const input_file *file, slice text)
{
    for (size_t i = 0; i < COUNT_OF(components); i++)
        if (config_has_key(text, components[i].tables, ']') || config_has_key(text, components[i].keys, '=') ||
            text_equal(file->name, components[i].file_name))
            return i;
    return NOT_FOUND;
}

/* Below a log or a session that only quotes such lines. */
static int bid(const input_file *file, slice head)
{
    return component_of(file, head) == NOT_FOUND ? BID_NONE : BID_LIKELY - 1;
}

static void record_settings(case_model *c, uint32_t input, const char *component, const toml_value *root)
{
    for (const cluster_setting *setting = cluster_settings; setting->key; setting++) {
        if (!text_equal(setting->component, component))
            continue;
        const toml_value *value = toml_find(root, setting->key);
        slice text = !value ? slice_of(setting->fallback) : value->kind == TOML_BOOLEAN ? value->text : SLICE("");
        if (value && value->kind == TOML_INTEGER)
            text = slice_of(arena_printf(&c->memory, "%lld", (long long)value->integer));
        record_setting(c, (location){input, value ? value->line : 0}, CLAIM_CONFIG, setting, text);
    }
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    buf text = {0};
    arena memory = {0};
    const toml_value *root = NULL;
    status st = config_read(content, TOML_LARGEST_FILE, &text, err);
    size_t component = component_of(file, buf_slice(&text));
    if (st == ST_OK)
        st = toml_parse(buf_slice(&text), &memory, &root, err);
    if (st == ST_OK && component != NOT_FOUND)
        record_settings(l->c, loader_input(l, file->path, components[component].kind), components[component].name,
                        root);
    arena_free(&memory);
    buf_free(&text);
    return st;
}

const reader server_config_reader = {.bid = bid, .load = load};
