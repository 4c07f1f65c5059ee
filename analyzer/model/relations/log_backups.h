/* Log backups: the time that they cover, what they lack, and the DDL in them. */
#pragma once

#include "analyzer/model/relations/backups.h"
#include "formats/history/job_kind.h"

typedef struct {
    uint32_t backup;
    uint64_t min_ts, max_ts; /* the window, as `br log metadata` gives it */
    uint64_t flush_count, file_count, size;
    data_state data;
    bool was_hashed;          /* every slice was read, not only those with DDL */
    const char *unread_cause; /* why some slices could not be read; NULL if all could */
    bool has_wrong_key;
} log_backup_row;
DECLARE_RELATION(log_backup);

typedef enum {
    LOG_FILE_MISSING,
    LOG_FILE_DAMAGED,
    LOG_FILE_UNLISTED, /* no flush names it, so its flush may be lost */
} log_fault_kind;

/* A restore needs the file if it starts at or before `needed_until_ts` and goes to `from_ts` or later. */
typedef struct {
    uint32_t log;
    log_fault_kind kind;
    const char *file, *cause;
    uint64_t from_ts, needed_until_ts;
    bool has_ddl;
} log_fault_row;
DECLARE_RELATION(log_fault);

/* A finished job that makes, renames or drops a table or a database; one row for each that it names. */
typedef struct {
    uint32_t log;
    uint32_t type; /* TiDB's number */
    uint64_t commit_ts;
    int64_t id, database_id;
    int64_t old_table_id, table_id; /* they differ after TRUNCATE; both 0 for a database */
    const char *database, *table;
} log_job_row;
DECLARE_RELATION(log_job);

typedef enum {
    LOG_JOB_NO_EFFECT,
    LOG_JOB_CREATES,
    LOG_JOB_RECOVERS,
    LOG_JOB_TRUNCATES,
    LOG_JOB_RENAMES,
    LOG_JOB_DROPS,
} log_job_effect;

log_job_effect log_job_effect_of(uint32_t type);
