#include "analyzer/load/facts/recording.h"

#include "formats/text/cell.h"

/* Each claim is compared with the earlier ones, and no real cluster has this many different values. */
enum { MOST_CLAIMS = 2000 };

const cluster_setting cluster_settings[] = {
    {"tidb", "performance.txn-entry-size-limit", "txn-entry-size-limit", "6291456"},
    {"tidb", "index-limit", "index-limit", "64"},
    {"tidb", "table-column-count-limit", "table-column-count-limit", "1017"},
    {"tidb", "max-index-length", "max-index-length", "3072"},
    {"tikv", "storage.api-version", "api-version", "1"},
    {"tikv", "storage.enable-ttl", "enable-ttl", "false"},
    {"pd", "replication.max-replicas", "max-replicas", "3"},
    {0},
};

static void claim(case_model *c, location at, claim_rank rank, const char *name, const char *value)
{
    const char *source = rank == CLAIM_CONFIG ? "the target's configuration" : "the target's facts";
    if (claim_rows(c).count < MOST_CLAIMS)
        claim_make(c, (claim_row){name, value, rank, source, at, 0});
}

void record_setting(case_model *c, location at, claim_rank rank, const cluster_setting *setting, slice value)
{
    bool is_switch = !ascii_is_digit(setting->fallback[0]);
    int64_t number = 0;
    if (is_switch && (slice_is_nocase(value, "true") || slice_is_nocase(value, "false")))
        claim(c, at, rank, setting->claim, slice_is_nocase(value, "true") ? "true" : "false");
    else if (!is_switch && cell_to_integer(value, &number) == CELL_OK && number > 0)
        claim(c, at, rank, setting->claim, arena_printf(&c->memory, "%lld", (long long)number));
    else
        input_report_problem(c, at, NULL, "%s is not %s", setting->key,
                             is_switch ? "true or false" : "a whole number above 0");
}

void record_release(case_model *c, location at, claim_rank rank, slice text)
{
    release version;
    if (release_parse(text, &version))
        claim(c, at, rank, "target", release_text(version).text);
}

void record_node(case_model *c, cluster_node_row node, slice address, slice state, slice version)
{
    bool is_gone =
        slice_is_nocase(state, "tombstone") || (node.role == NODE_DRAINER && slice_is_nocase(state, "offline"));
    if (is_gone || input_at(c, node.at.input)->is_downstream)
        return;
    node.address = case_intern(c, address);
    node.state = state.len ? case_intern(c, state) : NULL;
    release_parse(version, &node.version);
    *cluster_node_add(c) = node;

    /* A store's release stands in for TiDB's only where nothing shows that. */
    if (node.role == NODE_TIDB || node.role == NODE_TIKV)
        record_release(c, node.at, node.role == NODE_TIDB ? CLAIM_FACTS : CLAIM_HISTORY, version);
    if (node.role == NODE_DRAINER)
        claim(c, node.at, node.topic == TOPIC_TOPOLOGY ? CLAIM_CONFIG : CLAIM_FACTS, "drainer-in-use", "true");
}

void node_set_free_space(cluster_node_row *node, slice text)
{
    node->has_free_bytes = human_parse_bytes(text, &node->free_bytes);
}
