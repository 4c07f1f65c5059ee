/* The types and states of TiDB's DDL jobs, by TiDB's own numbers and names. */
#pragma once

#include "formats/base/slice.h"

/* Any other number up to JOB_TYPE_LAST may occur too: these are the ones that brlint treats apart. */
typedef enum {
    JOB_TYPE_UNKNOWN = 0,
    JOB_CREATE_SCHEMA = 1,
    JOB_DROP_SCHEMA = 2,
    JOB_CREATE_TABLE = 3,
    JOB_DROP_TABLE = 4,
    JOB_ADD_COLUMN = 5,
    JOB_DROP_COLUMN = 6,
    JOB_ADD_INDEX = 7,
    JOB_DROP_INDEX = 8,
    JOB_TRUNCATE_TABLE = 11,
    JOB_MODIFY_COLUMN = 12,
    JOB_RENAME_TABLE = 14,
    JOB_ADD_PARTITION = 19,
    JOB_DROP_PARTITION = 20,
    JOB_CREATE_VIEW = 21,
    JOB_TRUNCATE_PARTITION = 23,
    JOB_DROP_VIEW = 24,
    JOB_RECOVER_TABLE = 25,
    JOB_MODIFY_SCHEMA_CHARSET = 26,
    JOB_LOCK_TABLE = 27,
    JOB_UNLOCK_TABLE = 28,
    JOB_REPAIR_TABLE = 29,
    JOB_SET_TIFLASH_REPLICA = 30,
    JOB_UPDATE_TIFLASH_STATUS = 31,
    JOB_ADD_PRIMARY_KEY = 32,
    JOB_CREATE_SEQUENCE = 34,
    JOB_DROP_SEQUENCE = 36,
    JOB_EXCHANGE_PARTITION = 42,
    JOB_ALTER_PARTITION = 46,
    JOB_RENAME_TABLES = 47,
    JOB_TABLE_ATTRIBUTES = 49,
    JOB_PARTITION_ATTRIBUTES = 50,
    JOB_CREATE_PLACEMENT_POLICY = 51,
    JOB_ALTER_PLACEMENT_POLICY = 52,
    JOB_DROP_PLACEMENT_POLICY = 53,
    JOB_PARTITION_PLACEMENT = 54,
    JOB_SCHEMA_PLACEMENT = 55,
    JOB_TABLE_PLACEMENT = 56,
    JOB_CACHE_TABLE = 57,
    JOB_NOCACHE_TABLE = 59,
    JOB_CREATE_TABLES = 60,
    JOB_MULTI_SCHEMA_CHANGE = 61,
    JOB_FLASHBACK_CLUSTER = 62,
    JOB_FLASHBACK_SCHEMA = 63,
    JOB_REORGANIZE_PARTITION = 64,
    JOB_CREATE_RESOURCE_GROUP = 68,
    JOB_ALTER_RESOURCE_GROUP = 69,
    JOB_DROP_RESOURCE_GROUP = 70,
    JOB_PARTITION_BY = 71,
    JOB_REMOVE_PARTITIONING = 72,
    JOB_TYPE_LAST = 255,
} job_type;

typedef enum {
    JOB_STATE_NONE,
    JOB_RUNNING,
    JOB_ROLLING_BACK,
    JOB_ROLLBACK_DONE,
    JOB_DONE,
    JOB_CANCELLED,
    JOB_SYNCED,
    JOB_CANCELLING,
    JOB_QUEUEING,
    JOB_PAUSED,
    JOB_PAUSING,
    JOB_STATE_UNKNOWN, /* the input does not show it */
} job_state;

typedef enum {
    SCHEMA_NONE,
    SCHEMA_DELETE_ONLY,
    SCHEMA_WRITE_ONLY,
    SCHEMA_WRITE_REORGANIZATION,
    SCHEMA_DELETE_REORGANIZATION,
    SCHEMA_PUBLIC,
    SCHEMA_REPLICA_ONLY,
    SCHEMA_GLOBAL_TXN_ONLY,
    SCHEMA_STATE_UNKNOWN,
} schema_state;

enum { JOB_ERROR_TABLE_EXISTS = 1050, JOB_ERROR_ENTRY_TOO_LARGE = 8025 };

/* As TiDB prints them. A type with no name is "none"; an unknown state is "unknown". */
const char *job_type_name(job_type type);
const char *job_state_name(job_state state);
extern const char *const job_state_names[JOB_STATE_UNKNOWN + 1];
extern const char *const schema_state_names[SCHEMA_STATE_UNKNOWN + 1];

/* Case does not count. Each gives its UNKNOWN value for any other text. */
job_type job_type_parse(slice name);
job_state job_state_parse(slice name);
schema_state schema_state_parse(slice name);

static inline bool job_state_succeeded(job_state state)
{
    return state == JOB_DONE || state == JOB_SYNCED;
}
static inline bool job_state_failed(job_state state)
{
    return state == JOB_CANCELLED || state == JOB_ROLLBACK_DONE;
}

/* Views and sequences count as tables. */
static inline bool job_type_creates_tables(job_type type)
{
    return type == JOB_CREATE_TABLE || type == JOB_CREATE_TABLES || type == JOB_CREATE_VIEW ||
           type == JOB_CREATE_SEQUENCE;
}
