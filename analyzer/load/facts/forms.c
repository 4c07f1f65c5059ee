#include "analyzer/load/facts/forms.h"

#include "analyzer/load/facts/recording.h"
#include "formats/text/cell.h"

#define COLLATION_MODE "new_collation_enabled"

static const char *text_of(const form_row *row, size_t column)
{
    slice cell = row->cells[column];
    return !cell.ptr ? NULL : case_intern(row->c, cell_is_null(cell) ? SLICE("") : cell);
}

static void add_fact(const form_row *row, const char *name, slice value)
{
    if (!cell_is_null(value))
        *cluster_fact_add(row->c) =
            (cluster_fact_row){row->at, case_intern(row->c, slice_of(name)), case_excerpt(row->c, value)};
}

static void record_version(const form_row *row)
{
    static const char label[] = "Release Version:";
    slice text = row->cells[0];
    size_t labelled = slice_find(text, label);
    if (labelled != NOT_FOUND)
        text = slice_from(text, labelled + strlen(label));
    if (labelled != NOT_FOUND || slice_find_nocase(text, "-TiDB-") != NOT_FOUND)
        record_release(row->c, row->at, CLAIM_FACTS, text);
    if (labelled == NOT_FOUND)
        add_fact(row, "version", text);
}

static void record_session(const form_row *row)
{
    record_version(row);
    add_fact(row, "exported_at", row->cells[1]);
    add_fact(row, "utc_offset", row->cells[2]);
}

/* What follows TO names the user, and on some servers the hash of the password. */
static void record_grant(const form_row *row)
{
    slice grant = row->cells[0];
    if (slice_starts_with(grant, "GRANT "))
        add_fact(row, "grant", slice_head(grant, slice_find(grant, " TO ")));
}

static void record_collation_mode(const form_row *row, slice value)
{
    if (slice_is_nocase(value, "true") || slice_is_nocase(value, "false"))
        add_fact(row, COLLATION_MODE, slice_is_nocase(value, "true") ? SLICE("True") : SLICE("False"));
    else
        input_report_problem(row->c, row->at, NULL, COLLATION_MODE " is neither True nor False");
}

static void record_variable(const form_row *row)
{
    static const char *const names[][2] = {
        {"tikv_gc_safe_point", "tikv_gc_safe_point"},
        {"tikv_gc_life_time", "tidb_gc_life_time"},
        {"tikv_gc_run_interval", "tidb_gc_run_interval"},
    };
    slice name = row->cells[0];
    if (slice_is_nocase(name, COLLATION_MODE))
        record_collation_mode(row, row->cells[1]);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (slice_is_nocase(name, names[i][0]) || slice_is_nocase(name, names[i][1]))
            add_fact(row, names[i][0], row->cells[1]);
}

/* The query that BR's own error message gives. */
static void record_lone_value(const form_row *row)
{
    if (slice_find_nocase(row->statement, COLLATION_MODE) != NOT_FOUND)
        record_collation_mode(row, row->cells[0]);
}

static void record_column(const form_row *row)
{
    if (row->cells[6].ptr && !slice_is_nocase(row->cells[6], "mysql"))
        return;
    bool is_nullable = slice_is_nocase(row->cells[4], "yes");
    if (!is_nullable && !slice_is_nocase(row->cells[4], "no")) {
        input_report_problem(row->c, row->at, NULL, "IS_NULLABLE is neither YES nor NO");
        return;
    }
    fact_list_note(row->c, row->at, TOPIC_SYSTEM_COLUMNS);
    *system_column_add(row->c) = (system_column_row){
        .at = row->at,
        .table = case_key(row->c, row->cells[0]),
        .name = text_of(row, 2),
        .type = text_of(row, 3),
        .collation = cell_is_null(row->cells[5]) ? NULL : case_key(row->c, row->cells[5]),
        .is_nullable = is_nullable,
    };
}

static int64_t number_of(const form_row *row, size_t column, const char *name)
{
    int64_t number = 0;
    cell_outcome outcome = cell_to_integer(row->cells[column], &number);
    if (outcome == CELL_OK && number >= 0)
        return number;
    if (outcome != CELL_NULL)
        input_report_problem(row->c, row->at, NULL, "%s is not a whole number, or was rounded", name);
    return 0;
}

static void record_replica(const form_row *row)
{
    int64_t count = number_of(row, 0, "REPLICA_COUNT");
    int64_t id = number_of(row, 3, "TABLE_ID");
    *tiflash_replica_add(row->c) =
        (tiflash_replica_row){row->at, text_of(row, 2), text_of(row, 1), id, (uint32_t)MIN_OF(count, UINT16_MAX)};
}

static const char *count_of(const form_row *row, size_t column, const char *name)
{
    if (cell_is_null(row->cells[column]))
        return NULL;
    return case_intern(row->c,
                       slice_of(arena_printf(&row->c->memory, "%lld", (long long)number_of(row, column, name))));
}

static void record_policy(const form_row *row)
{
    *target_policy_add(row->c) = (target_policy_row){
        .at = row->at,
        .name = text_of(row, 0),
        .primary_region = text_of(row, 1),
        .regions = text_of(row, 2),
        .schedule = text_of(row, 3),
        .followers = count_of(row, 4, "FOLLOWERS"),
        .learners = count_of(row, 5, "LEARNERS"),
        .constraints = text_of(row, 6),
        .leader_constraints = text_of(row, 7),
        .follower_constraints = text_of(row, 8),
        .learner_constraints = text_of(row, 9),
    };
}

static void record_config(const form_row *row)
{
    keyword component = cell_to_keyword(row->cells[0]);
    keyword key = cell_to_keyword(row->cells[2]);
    for (const cluster_setting *setting = cluster_settings; setting->key; setting++)
        if (text_equal(component.text, setting->component) && text_equal(key.text, setting->key))
            record_setting(row->c, row->at, CLAIM_FACTS, setting, row->cells[3]);
}

static void record_server(const form_row *row)
{
    slice type = row->cells[0];
    node_role role = slice_is_nocase(type, "tidb")      ? NODE_TIDB
                     : slice_is_nocase(type, "tikv")    ? NODE_TIKV
                     : slice_is_nocase(type, "tiflash") ? NODE_TIFLASH
                                                        : NODE_OTHER;
    record_node(row->c, (cluster_node_row){.at = row->at, .topic = TOPIC_NODES, .role = role}, row->cells[1], SLICE(""),
                row->cells[2]);
}

static void record_store(const form_row *row)
{
    slice labels = row->cells[4];
    if (!cell_is_null(labels) && !slice_is_nocase(labels, "null") &&
        !(slice_starts_with(labels, "[") && slice_ends_with(labels, "]")))
        input_report_problem(row->c, row->at, NULL,
                             "LABEL is not a whole JSON list, so TiFlash cannot be told from TiKV");
    bool is_tiflash = slice_contains(labels, "engine") && slice_contains(labels, "tiflash");
    cluster_node_row node = {.at = row->at, .topic = TOPIC_STORES, .role = is_tiflash ? NODE_TIFLASH : NODE_TIKV};
    node_set_free_space(&node, row->cells[2]);
    record_node(row->c, node, row->cells[1], row->cells[3], row->cells[5]);
}

/* SHOW PUMP STATUS has the same columns. */
static void record_drainer(const form_row *row)
{
    if (slice_find_nocase(row->statement, "pump") != NOT_FOUND)
        return;
    cluster_node_row node = {.at = row->at, .topic = TOPIC_DRAINERS, .role = NODE_DRAINER};
    /* A real TSO often ends in 000, which in an id would be a sign of rounding. */
    if (!slice_to_u64(row->cells[2], &node.checkpoint_ts))
        node.checkpoint_ts = (uint64_t)number_of(row, 2, "Max_Commit_Ts");
    record_node(row->c, node, row->cells[0], row->cells[1], SLICE(""));
}

const fact_form fact_forms[] = {
    {{"version", "exported_at", "utc_offset"}, 2, 2, .may_be_downstream = true, .record = record_session},
    {{"version()|tidb_version()|@@version"}, 1, 1, .may_be_downstream = true, .record = record_version},
    {{"Grants for *"}, 1, 1, .may_be_downstream = true, .record = record_grant},
    {{"variable_name", "variable_value|value"}, 2, 2, .record = record_variable},
    {{"VARIABLE_VALUE"}, 1, 1, .record = record_lone_value},
    {{"table_name", "column_type|data_type", "column_name", "column_type", "is_nullable", "collation_name",
      "table_schema"},
     2,
     6,
     .record = record_column},
    {{"replica_count", "table_name", "table_schema", "table_id"},
     2,
     3,
     "tiflash_replica",
     TOPIC_TIFLASH_REPLICAS,
     .record = record_replica},
    {{"POLICY_NAME", "primary_region", "regions", "schedule", "followers", "learners", "constraints",
      "leader_constraints", "follower_constraints", "learner_constraints"},
     1,
     1,
     "placement_policies",
     TOPIC_POLICIES,
     .record = record_policy},
    {{"type", "instance", "key|name", "value"}, 4, 4, .record = record_config},
    {{"type", "instance", "version"}, 3, 3, .topic = TOPIC_NODES, .record = record_server},
    {{"store_id", "address", "available", "store_state_name", "label", "version"},
     3,
     5,
     .topic = TOPIC_STORES,
     .record = record_store},
    {{"NodeID", "state", "Max_Commit_Ts"}, 3, 3, "drainer status", TOPIC_DRAINERS, .record = record_drainer},
    {.record = NULL},
};
