/*
 * The state of a cluster. Only cluster_fact and fact_query hold rows of downstream inputs; the rest is the target's.
 * Settings are claims under their own names: txn-entry-size-limit, index-limit, table-column-count-limit,
 * max-index-length, max-replicas, api-version and enable-ttl.
 */
#pragma once

#include "analyzer/model/relations/inputs.h"

/*
 * A named value. The names are those of mysql.tidb's rows (new_collation_enabled, tikv_gc_safe_point,
 * tikv_gc_life_time, tikv_gc_run_interval), and version, exported_at, utc_offset (08:00:00) and grant (a row each).
 */
typedef struct {
    location at;
    const char *name, *value;
} cluster_fact_row;
DECLARE_RELATION(cluster_fact);

/* NULL if no input about that cluster has it. */
const cluster_fact_row *cluster_fact_find(const case_model *c, const char *name, bool is_downstream);

typedef enum { SIGHT_UNKNOWN, SIGHT_PARTIAL, SIGHT_FULL } user_sight;

/* Whether the user who exported this file could see every table and job: any global privilege does. */
user_sight cluster_user_sight(const case_model *c, const char *path);

typedef enum {
    TOPIC_NONE,
    TOPIC_TOPOLOGY, /* of the three lists of stores, a later one is the better */
    TOPIC_NODES,
    TOPIC_STORES,
    TOPIC_DRAINERS,
    TOPIC_SYSTEM_COLUMNS,
    TOPIC_POLICIES,
    TOPIC_TIFLASH_REPLICAS,
    TOPIC_LOG_TASKS,
} fact_topic;

/* An input lists all that the target has of a topic, which may be nothing. */
typedef struct {
    location at;
    fact_topic topic;
} fact_list_row;
DECLARE_RELATION(fact_list);

/* Does nothing for a downstream input. */
void fact_list_note(case_model *c, location at, fact_topic topic);

/* The list to go by, one from a whole input if there is one; NULL if there is none. */
const fact_list_row *fact_list_find(const case_model *c, fact_topic topic);

typedef enum { NODE_OTHER, NODE_TIDB, NODE_TIKV, NODE_TIFLASH, NODE_DRAINER } node_role;

/* A server. One server may be in several lists: tell them apart by `topic` and input. */
typedef struct {
    location at;
    fact_topic topic;
    node_role role;
    const char *address;
    const char *state; /* Up, Offline; a drainer's online, paused; NULL if unknown */
    release version;
    uint64_t free_bytes;    /* a store's, if has_free_bytes */
    uint64_t checkpoint_ts; /* a drainer's Max_Commit_Ts */
    bool has_free_bytes;
} cluster_node_row;
DECLARE_RELATION(cluster_node);

/* The best list of the target's TiKV and TiFlash stores; NULL if there is none. */
const fact_list_row *cluster_store_list(const case_model *c);

static inline bool cluster_node_is_in(const cluster_node_row *node, const fact_list_row *list)
{
    return list && node->topic == list->topic && node->at.input == list->at.input;
}

/* A column of a table in `mysql`, as information_schema.columns has it. */
typedef struct {
    location at;
    const char *table, *name;
    const char *type;      /* char(64), enum('N','Y'), smallint unsigned */
    const char *collation; /* NULL if it holds no text */
    bool is_nullable;
} system_column_row;
DECLARE_RELATION(system_column);

/* A placement policy. A setting that the export does not show is NULL. */
typedef struct {
    location at;
    const char *name;
    const char *primary_region, *regions, *schedule, *followers, *learners;
    const char *constraints, *leader_constraints, *follower_constraints, *learner_constraints;
} target_policy_row;
DECLARE_RELATION(target_policy);

typedef struct {
    location at;
    const char *db, *table;
    int64_t table_id;
    uint32_t count;
} tiflash_replica_row;
DECLARE_RELATION(tiflash_replica);

typedef struct {
    location at;
    const char *name;
} log_task_row;
DECLARE_RELATION(log_task);

typedef enum { QUERY_UNFINISHED, QUERY_FAILED, QUERY_CUT, QUERY_ANSWERED } query_outcome;

/* A query of facts-sql, as its marker rows show it. */
typedef struct {
    location at;
    const char *name;
    query_outcome outcome;
    uint64_t row_count;
} fact_query_row;
DECLARE_RELATION(fact_query);
