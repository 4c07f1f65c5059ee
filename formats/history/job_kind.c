#include "formats/history/job_kind.h"

#include "formats/base/status.h"

static const char *const type_names[] = {
    [1] = "create schema",
    [2] = "drop schema",
    [3] = "create table",
    [4] = "drop table",
    [5] = "add column",
    [6] = "drop column",
    [7] = "add index",
    [8] = "drop index",
    [9] = "add foreign key",
    [10] = "drop foreign key",
    [11] = "truncate table",
    [12] = "modify column",
    [13] = "rebase auto_increment ID",
    [14] = "rename table",
    [15] = "set default value",
    [16] = "shard row ID",
    [17] = "modify table comment",
    [18] = "rename index",
    [19] = "add partition",
    [20] = "drop partition",
    [21] = "create view",
    [22] = "modify table charset and collate",
    [23] = "truncate partition",
    [24] = "drop view",
    [25] = "recover table",
    [26] = "modify schema charset and collate",
    [27] = "lock table",
    [28] = "unlock table",
    [29] = "repair table",
    [30] = "set tiflash replica",
    [31] = "update tiflash replica status",
    [32] = "add primary key",
    [33] = "drop primary key",
    [34] = "create sequence",
    [35] = "alter sequence",
    [36] = "drop sequence",
    [37] = "add multi-columns",
    [38] = "drop multi-columns",
    [39] = "modify auto id cache",
    [40] = "rebase auto_random ID",
    [41] = "alter index visibility",
    [42] = "exchange partition",
    [43] = "add check constraint",
    [44] = "drop check constraint",
    [45] = "alter check constraint",
    [46] = "alter partition",
    [47] = "rename tables",
    [48] = "drop multi-indexes",
    [49] = "alter table attributes",
    [50] = "alter table partition attributes",
    [51] = "create placement policy",
    [52] = "alter placement policy",
    [53] = "drop placement policy",
    [54] = "alter table partition placement",
    [55] = "modify schema default placement",
    [56] = "alter table placement",
    [57] = "alter table cache",
    [58] = "alter table statistics options",
    [59] = "alter table nocache",
    [60] = "create tables",
    [61] = "alter table multi-schema change",
    [62] = "flashback cluster",
    [63] = "flashback schema",
    [64] = "alter table reorganize partition",
    [65] = "alter table ttl",
    [67] = "alter table no_ttl",
    [68] = "create resource group",
    [69] = "alter resource group",
    [70] = "drop resource group",
    [71] = "alter table partition by",
    [72] = "alter table remove partitioning",
    [73] = "add vector index",
    [74] = "modify engine attribute",
    [75] = "alter table mode",
    [76] = "refresh meta",
    [77] = "modify schema read only",
    [78] = "alter table affinity",
    [79] = "alter soft delete info",
    [80] = "modify schema soft delete and active active",
};

const char *const job_state_names[] = {"none",   "running",    "rollingback", "rollback done", "done",    "cancelled",
                                       "synced", "cancelling", "queueing",    "paused",        "pausing", "unknown"};

const char *const schema_state_names[] = {
    "none",         "delete only",     "write only", "write reorganization", "delete reorganization", "public",
    "replica only", "global txn only", "unknown"};

const char *job_type_name(job_type type)
{
    return (size_t)type < COUNT_OF(type_names) && type_names[type] ? type_names[type] : "none";
}

const char *job_state_name(job_state state)
{
    return job_state_names[MIN_OF(state, JOB_STATE_UNKNOWN)];
}

static size_t find_name(slice name, const char *const *names, size_t count, size_t otherwise)
{
    for (size_t i = 0; name.len && i < count; i++)
        if (names[i] && names[i][0] == ascii_lower(name.ptr[0]) && slice_is_nocase(name, names[i]))
            return i;
    return otherwise;
}

job_type job_type_parse(slice name)
{
    enum { ADD_VECTOR_INDEX = 73 };
    size_t renamed = slice_is_nocase(name, "add columnar index") ? ADD_VECTOR_INDEX : JOB_TYPE_UNKNOWN;
    return (job_type)find_name(name, type_names, COUNT_OF(type_names), renamed);
}

job_state job_state_parse(slice name)
{
    return (job_state)find_name(name, job_state_names, COUNT_OF(job_state_names), JOB_STATE_UNKNOWN);
}

schema_state schema_state_parse(slice name)
{
    /* Releases before v6.1 print state 0 under this name. */
    size_t renamed = slice_is_nocase(name, "queueing") ? SCHEMA_NONE : SCHEMA_STATE_UNKNOWN;
    return (schema_state)find_name(name, schema_state_names, COUNT_OF(schema_state_names), renamed);
}
