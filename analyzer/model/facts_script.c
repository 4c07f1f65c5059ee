#include "analyzer/model/facts_script.h"

const script_query facts_script[] = {
    {"version", "SELECT VERSION() AS version, NOW(6) AS exported_at, TIMEDIFF(NOW(), UTC_TIMESTAMP()) AS utc_offset",
     .is_essential = true, .is_for_downstream = true},
    {"grants", "SHOW GRANTS", .is_for_downstream = true},
    {"history", "SELECT * FROM information_schema.ddl_jobs", .is_essential = true, .is_for_downstream = true},
    {"databases", "SELECT SCHEMA_NAME FROM information_schema.schemata", .is_essential = true},
    {"tables",
     "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, TIDB_TABLE_ID, TIDB_PK_TYPE FROM information_schema.tables",
     .is_essential = true},
    {"settings", "SELECT VARIABLE_NAME, VARIABLE_VALUE FROM mysql.tidb\n"
                 "  WHERE VARIABLE_NAME IN ('new_collation_enabled', 'tikv_gc_safe_point', 'tikv_gc_life_time', "
                 "'tikv_gc_run_interval')"},
    {"system-columns",
     "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, IS_NULLABLE, COLLATION_NAME, COLUMN_TYPE FROM "
     "information_schema.columns\n"
     "  WHERE TABLE_SCHEMA = 'mysql' AND TABLE_NAME IN\n"
     "  ('user', 'db', 'tables_priv', 'columns_priv', 'default_roles', 'role_edges', 'global_priv', 'global_grants')",
     .topic = TOPIC_SYSTEM_COLUMNS},
    {"tiflash-replicas",
     "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_ID, REPLICA_COUNT FROM information_schema.tiflash_replica",
     .topic = TOPIC_TIFLASH_REPLICAS},
    {"policies",
     "SELECT POLICY_NAME, PRIMARY_REGION, REGIONS, SCHEDULE, FOLLOWERS, LEARNERS, CONSTRAINTS, LEADER_CONSTRAINTS,\n"
     "  FOLLOWER_CONSTRAINTS, LEARNER_CONSTRAINTS FROM information_schema.placement_policies",
     .topic = TOPIC_POLICIES, .needs = &(const behaviour){HAS_PLACEMENT_POLICIES}},
    {"job-details", "SELECT job_id, job_meta FROM mysql.tidb_ddl_history",
     .needs = &(const behaviour){HAS_HISTORY_TABLE}},
    {"nodes", "SELECT TYPE, INSTANCE, VERSION FROM information_schema.cluster_info", .topic = TOPIC_NODES},
    {"stores",
     "SELECT STORE_ID, ADDRESS, STORE_STATE_NAME, VERSION, AVAILABLE, LABEL FROM information_schema.tikv_store_status",
     .topic = TOPIC_STORES},
    {"config", "SELECT TYPE, INSTANCE, `KEY`, VALUE FROM information_schema.cluster_config\n"
               "  WHERE `KEY` IN ('performance.txn-entry-size-limit', 'index-limit', 'table-column-count-limit', "
               "'max-index-length',\n"
               "  'replication.max-replicas', 'storage.api-version', 'storage.enable-ttl')"},
    {"drainers", "SHOW DRAINER STATUS", .topic = TOPIC_DRAINERS, .needs = &(const behaviour){DRAINER_IS_SHIPPED}},
    {0},
};

const script_query *facts_script_find(slice name)
{
    for (const script_query *query = facts_script; query->name; query++)
        if (slice_is(name, query->name))
            return query;
    return NULL;
}

static void put_marker(const char *edge, const char *name, buf *out)
{
    buf_printf(out, "SELECT '%s %s' AS " FACTS_MARKER_COLUMN ";\n", edge, name);
}

void facts_script_put(release target, bool is_for_downstream, buf *out)
{
    put_marker("begin", FACTS_SCRIPT_NAME, out);
    for (const script_query *query = facts_script; query->name; query++) {
        bool is_absent = query->needs && release_is_known(target) && !release_has(target, *query->needs);
        if (is_absent || (is_for_downstream && !query->is_for_downstream))
            continue;
        buf_put_byte(out, '\n');
        put_marker("begin", query->name, out);
        buf_printf(out, "%s;\n", query->sql);
        /* After a failure FOUND_ROWS() still counts the begin marker's one row, and no row was printed. */
        buf_printf(
            out, "SELECT CONCAT('end %s rows=', FOUND_ROWS(), ' errors=', @@error_count) AS " FACTS_MARKER_COLUMN ";\n",
            query->name);
    }
    buf_put_byte(out, '\n');
    put_marker("end", FACTS_SCRIPT_NAME, out);
}
