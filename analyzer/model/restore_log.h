/* What the logs of BR and TiDB say happened. The runs are valid after STAGE_INDEX, the rest after STAGE_REBUILD. */
#pragma once

#include "analyzer/model/finding.h"
#include "analyzer/model/forecast.h"
#include "analyzer/model/relations/log_records.h"
#include "formats/history/job_kind.h"

/* Follows each name in a job's list of tables. */
#define LOGGED_NAME_END '\x1f'

typedef enum { RUN_UNFINISHED, RUN_SUCCEEDED, RUN_FAILED } run_ending;

/* One start of BR. Any record may be NULL. */
typedef struct {
    log_record_order records; /* BR's own, by time */
    const log_record_row *banner, *console, *arguments, *ids, *summary, *final_error;
    const log_record_row *first_cause; /* of its failure; in an unfinished run, an error that BR was retrying */
    const char *release;               /* as spelt */
    const char *subcommand;            /* full, db, table, point, raw or txn; NULL if unknown */
    moment started, last_seen;
    uint64_t tables_created;
    run_ending ending;
    bool is_restore;  /* or may be one: not a backup or another task */
    bool lacks_lines; /* about its table creation: the log begins late, or has a gap */
} restore_run;

typedef enum {
    LOGGED_OPEN, /* no outcome is seen */
    LOGGED_SYNCED,
    LOGGED_REFUSED,   /* at submit, so it is in no history */
    LOGGED_TOO_LARGE, /* cancelled at update with error 8025 */
    LOGGED_FAILED,    /* for another reason, or an unknown one */
} logged_outcome;

/* What became of the tables of a job that was too large. */
typedef enum {
    FATE_NONE,
    FATE_ROLLED_BACK,
    FATE_UNKNOWN, /* neither the owner's release nor the history tells */
    FATE_LOST,
} table_fate;

/* What the jobs that followed one show of that. */
typedef enum { CONDUCT_UNSEEN, CONDUCT_ROLLED_BACK, CONDUCT_COMMITTED } owner_conduct;

/* A DDL job, joined from the submitter's log and the owner's; or a cancelled create job that only the history has. */
typedef struct {
    int64_t id, schema_id, table_id;
    job_type type;
    job_state state;
    logged_outcome outcome;
    moment started; /* by its own clock, which tells it from a job with the same id in another cluster */
    moment first_seen, last_seen;
    const log_record_row *latest, *submitted, *answered, *filed; /* `latest` is NULL for a job of the history */
    const log_record_row *too_large;                             /* the owner's word, or the submitter's if refused */
    const log_record_row *reaction;                              /* BR's split, or the error with which it gave up */
    const char *error;
    const char *names;          /* the CREATE statements of its query, which are those of the unsplit batch */
    const char *existing_table; /* the one that its error says exists */
    const char *last_table;     /* the one that has `table_id` */
    int64_t size, limit;        /* of the write that was too large; 0 if unknown */
    uint32_t table_count;       /* 0 if unknown */
    uint32_t run;               /* NO_ROW if no log of BR covers it */
    bool is_from_br, names_are_cut, is_in_history;

    const char *db;  /* NULL if unknown */
    table_ref *held; /* the tables that it is known to have held */
    uint32_t held_count;
    bool holds_no_more; /* `held` is all of them */
    bool is_echo;       /* a half, cancelled because the job before it had created its tables */
    bool is_drawn;      /* in restore_log.tree */
    owner_conduct conduct;
    table_fate fate;
    release owner;          /* unknown if nothing tells */
    bool owner_is_later;    /* that release was seen only afterwards, so an upgrade may lie between */
    const char *fate_basis; /* a clause: what decided `fate` */
} logged_job;

/* A node of a split tree as it happened. `attempt.first` is NO_ROW, and sizes BATCH_NOT_WRITTEN, where unknown. */
typedef struct {
    batch_attempt attempt; /* its tables are in restore_log.tree_tables */
    const char *db;
    int64_t job_id; /* 0 if it left no job */
    int64_t limit;  /* that it passed; 0 if unknown */
} observed_attempt;

typedef struct {
    VEC(restore_run) runs;                 /* by time */
    VEC(logged_job) jobs;                  /* by time */
    log_record_order tidb_records, splits; /* by time */
    log_record_order unexplained_splits;   /* no line tells whether their batch was refused or cancelled */
    VEC(observed_attempt) tree;            /* every batch that was too large: a parent before its halves */
    VEC(const char *) tree_tables;
    bool outcomes_were_counted; /* past their budget, so a job that seems open may have succeeded */
} restore_log;

/* Never NULL. */
const restore_log *restore_log_of(const case_model *c);
restore_log *restore_log_edit(case_model *c);

const char *run_ending_name(run_ending ending);

/* The value of one of BR's flags, or NULL if the run did not set it. */
const char *run_flag(const case_model *c, const restore_run *run, const char *flag);

/* The run's last record of this kind, or NULL. */
const log_record_row *run_last_record(const restore_run *run, const char *kind);

/* The job that was too large while it held this table, or NULL. Give the id or the names, or both. */
const logged_job *job_that_held(const case_model *c, table_ref table);
