#include "analyzer/model/relations/log_backups.h"

static const char *const fault_names[] = {"missing", "damaged", "unlisted"};

log_job_effect log_job_effect_of(uint32_t type)
{
    switch (type) {
    case JOB_RECOVER_TABLE:
    case JOB_FLASHBACK_SCHEMA:
        return LOG_JOB_RECOVERS;
    case JOB_TRUNCATE_TABLE:
        return LOG_JOB_TRUNCATES;
    case JOB_RENAME_TABLE:
    case JOB_RENAME_TABLES:
        return LOG_JOB_RENAMES;
    case JOB_DROP_SCHEMA:
    case JOB_DROP_TABLE:
    case JOB_DROP_VIEW:
    case JOB_DROP_SEQUENCE:
        return LOG_JOB_DROPS;
    default:
        return type == JOB_CREATE_SCHEMA || job_type_creates_tables((job_type)type) ? LOG_JOB_CREATES
                                                                                    : LOG_JOB_NO_EFFECT;
    }
}

#define ROW log_backup_row
const relation log_backup_relation = {
    "log_backups",
    "The window and the totals of a log backup",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("backup", backup, backup_relation),
        BIG_COLUMN("min_ts", min_ts),
        BIG_COLUMN("max_ts", max_ts),
        NUMBER_COLUMN("flush_count", flush_count),
        NUMBER_COLUMN("file_count", file_count),
        NUMBER_COLUMN("size", size),
        ENUM_COLUMN("data", data, data_state_names),
        NUMBER_COLUMN("was_hashed", was_hashed),
        TEXT_COLUMN("unread_cause", unread_cause),
        NUMBER_COLUMN("has_wrong_key", has_wrong_key),
        {0},
    },
};
#undef ROW

#define ROW log_fault_row
const relation log_fault_relation = {
    "log_backup_faults",
    "A file of a log backup that is lost or damaged",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("log_backup", log, log_backup_relation),
        ENUM_COLUMN("kind", kind, fault_names),
        TEXT_COLUMN("file", file),
        TEXT_COLUMN("cause", cause),
        BIG_COLUMN("from_ts", from_ts),
        BIG_COLUMN("needed_until_ts", needed_until_ts),
        NUMBER_COLUMN("has_ddl", has_ddl),
        {0},
    },
};
#undef ROW

#define ROW log_job_row
const relation log_job_relation = {
    "log_backup_jobs",
    "A table or database that a DDL job in a log backup makes, renames or drops",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("log_backup", log, log_backup_relation),
        NUMBER_COLUMN("id", id),
        NUMBER_COLUMN("type", type),
        BIG_COLUMN("commit_ts", commit_ts),
        NUMBER_COLUMN("database_id", database_id),
        NUMBER_COLUMN("old_table_id", old_table_id),
        NUMBER_COLUMN("table_id", table_id),
        TEXT_COLUMN("database_name", database),
        TEXT_COLUMN("table_name", table),
        {0},
    },
};
#undef ROW

const relation *const log_backups_relations[] = {&log_backup_relation, &log_fault_relation, &log_job_relation, NULL};
