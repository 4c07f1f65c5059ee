#include "analyzer/model/relations/cluster_facts.h"

static const char *const topic_names[] = {
    [TOPIC_NONE] = "none",           [TOPIC_TOPOLOGY] = "topology",
    [TOPIC_NODES] = "nodes",         [TOPIC_STORES] = "stores",
    [TOPIC_DRAINERS] = "drainers",   [TOPIC_SYSTEM_COLUMNS] = "system-columns",
    [TOPIC_POLICIES] = "policies",   [TOPIC_TIFLASH_REPLICAS] = "tiflash-replicas",
    [TOPIC_LOG_TASKS] = "log-tasks",
};

static const char *const role_names[] = {
    [NODE_OTHER] = "other",     [NODE_TIDB] = "tidb",       [NODE_TIKV] = "tikv",
    [NODE_TIFLASH] = "tiflash", [NODE_DRAINER] = "drainer",
};

static const char *const outcome_names[] = {
    [QUERY_UNFINISHED] = "unfinished",
    [QUERY_FAILED] = "failed",
    [QUERY_CUT] = "cut",
    [QUERY_ANSWERED] = "answered",
};

#define ROW cluster_fact_row
const relation cluster_fact_relation = {
    "cluster_facts",
    "A named value that a cluster gave",
    sizeof(ROW),
    (const column[]){LOCATION_COLUMNS(at), TEXT_COLUMN("name", name), TEXT_COLUMN("value", value), {0}},
};
#undef ROW

#define ROW fact_list_row
const relation fact_list_relation = {
    "fact_lists",
    "An input that lists all that the target has of a topic",
    sizeof(ROW),
    (const column[]){LOCATION_COLUMNS(at), ENUM_COLUMN("topic", topic, topic_names), {0}},
};
#undef ROW

#define ROW cluster_node_row
const relation cluster_node_relation = {
    "cluster_nodes",
    "A server of the target, in one list",
    sizeof(ROW),
    (const column[]){
        LOCATION_COLUMNS(at),
        ENUM_COLUMN("topic", topic, topic_names),
        ENUM_COLUMN("role", role, role_names),
        TEXT_COLUMN("address", address),
        TEXT_COLUMN("state", state),
        RELEASE_COLUMN("version", version),
        NUMBER_COLUMN("has_free_bytes", has_free_bytes),
        NUMBER_COLUMN("free_bytes", free_bytes),
        BIG_COLUMN("checkpoint_ts", checkpoint_ts),
        {0},
    },
};
#undef ROW

#define ROW system_column_row
const relation system_column_relation = {
    "system_columns",
    "A column of a table in the target's mysql database",
    sizeof(ROW),
    (const column[]){
        LOCATION_COLUMNS(at),
        TEXT_COLUMN("table_name", table),
        TEXT_COLUMN("name", name),
        TEXT_COLUMN("type", type),
        TEXT_COLUMN("collation", collation),
        NUMBER_COLUMN("is_nullable", is_nullable),
        {0},
    },
};
#undef ROW

#define ROW target_policy_row
const relation target_policy_relation = {
    "target_policies",
    "A placement policy of the target",
    sizeof(ROW),
    (const column[]){
        LOCATION_COLUMNS(at),
        TEXT_COLUMN("name", name),
        TEXT_COLUMN("primary_region", primary_region),
        TEXT_COLUMN("regions", regions),
        TEXT_COLUMN("schedule", schedule),
        TEXT_COLUMN("followers", followers),
        TEXT_COLUMN("learners", learners),
        TEXT_COLUMN("constraints", constraints),
        TEXT_COLUMN("leader_constraints", leader_constraints),
        TEXT_COLUMN("follower_constraints", follower_constraints),
        TEXT_COLUMN("learner_constraints", learner_constraints),
        {0},
    },
};
#undef ROW

#define ROW tiflash_replica_row
const relation tiflash_replica_relation = {
    "tiflash_replicas",
    "A table of the target that has TiFlash replicas",
    sizeof(ROW),
    (const column[]){
        LOCATION_COLUMNS(at),
        TEXT_COLUMN("db", db),
        TEXT_COLUMN("table_name", table),
        NUMBER_COLUMN("table_id", table_id),
        NUMBER_COLUMN("replica_count", count),
        {0},
    },
};
#undef ROW

#define ROW log_task_row
const relation log_task_relation = {
    "log_tasks",
    "A log backup task of the target",
    sizeof(ROW),
    (const column[]){LOCATION_COLUMNS(at), TEXT_COLUMN("name", name), {0}},
};
#undef ROW

#define ROW fact_query_row
const relation fact_query_relation = {
    "fact_queries",
    "A query of facts-sql, and how it ended",
    sizeof(ROW),
    (const column[]){
        LOCATION_COLUMNS(at),
        TEXT_COLUMN("name", name),
        ENUM_COLUMN("outcome", outcome, outcome_names),
        NUMBER_COLUMN("row_count", row_count),
        {0},
    },
};
#undef ROW

const relation *const cluster_facts_relations[] = {
    &cluster_fact_relation,  &fact_list_relation,     &cluster_node_relation,
    &system_column_relation, &target_policy_relation, &tiflash_replica_relation,
    &log_task_relation,      &fact_query_relation,    NULL,
};

/* Among equals the last path wins, so that the order of the inputs does not matter. */
static bool is_preferred(const case_model *c, uint32_t input, uint32_t other)
{
    if (input_is_partial(c, input) != input_is_partial(c, other))
        return input_is_partial(c, other);
    return text_compare(input_at(c, input)->path, input_at(c, other)->path) > 0;
}

const cluster_fact_row *cluster_fact_find(const case_model *c, const char *name, bool is_downstream)
{
    const cluster_fact_row *best = NULL;
    FOR_EACH(fact, cluster_fact_rows(c))
        if (text_equal(fact->name, name) && input_at(c, fact->at.input)->is_downstream == is_downstream &&
            (!best || is_preferred(c, fact->at.input, best->at.input)))
            best = fact;
    return best;
}

user_sight cluster_user_sight(const case_model *c, const char *path)
{
    user_sight sight = SIGHT_UNKNOWN;
    FOR_EACH(fact, cluster_fact_rows(c)) {
        if (!text_equal(fact->name, "grant") || !text_equal(input_at(c, fact->at.input)->path, path))
            continue;
        /* A dynamic privilege, such as BACKUP_ADMIN, has a line of its own and shows nothing. */
        slice grant = slice_of(fact->value);
        size_t scope = slice_find(grant, " ON *.*");
        slice privileges = slice_head(grant, scope);
        if (scope != NOT_FOUND && !slice_is(privileges, "GRANT USAGE") && !slice_contains(privileges, "_"))
            return SIGHT_FULL;
        sight = SIGHT_PARTIAL;
    }
    return sight;
}

void fact_list_note(case_model *c, location at, fact_topic topic)
{
    if (input_at(c, at.input)->is_downstream)
        return;
    FOR_EACH(list, fact_list_rows(c))
        if (list->topic == topic && list->at.input == at.input)
            return;
    *fact_list_add(c) = (fact_list_row){at, topic};
}

const fact_list_row *fact_list_find(const case_model *c, fact_topic topic)
{
    const fact_list_row *best = NULL;
    FOR_EACH(list, fact_list_rows(c))
        if (list->topic == topic && (!best || is_preferred(c, list->at.input, best->at.input)))
            best = list;
    return best;
}

const fact_list_row *cluster_store_list(const case_model *c)
{
    for (fact_topic topic = TOPIC_STORES; topic >= TOPIC_TOPOLOGY; topic--) {
        const fact_list_row *list = fact_list_find(c, topic);
        /* A list without a TiKV store is a part of one, such as a file for scaling out. */
        FOR_EACH(node, cluster_node_rows(c))
            if (cluster_node_is_in(node, list) && node->role == NODE_TIKV)
                return list;
    }
    return NULL;
}
