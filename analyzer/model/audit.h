/* What the restored cluster's DDL history means for a drainer. Valid after STAGE_REBUILD. */
#pragma once

#include "analyzer/model/finding.h"
#include "analyzer/model/history_extent.h"

/* TiDB makes the tables with higher ids without a job. */
#define LARGEST_GLOBAL_ID INT64_C(281474976709655)

typedef enum {
    MISSING_SHOWN, /* it exists, and no successful job created it */

    MISSING_AFTER_EXPORT, /* the same, but its id is newer than every job */
    MISSING_IF_RESTORED,  /* only the backup has it, and no cancelled job accounts for it */
    MISSING_UNDER_NEW_ID, /* a job created it, but the drainer has lost track of it */
    MISSING_KIND_COUNT,
} missing_kind;

typedef struct {
    table_ref object;
    location at;        /* of what shows that it exists */
    const job_row *job; /* the job that shows it, if that is what does */
    missing_kind kind;
} missing_create;

typedef enum { HARM_NONE, HARM_POSSIBLE, HARM_SHOWN } cancel_harm;

typedef struct {
    const job_row *job;
    table_ref table; /* the one that it names, if that exists with no successful job */
    cancel_harm harm;
} cancelled_create;

typedef enum {
    STOP_LOST_OBJECT,  /* a table or database that no successful job created */
    STOP_UNSEEN_TABLE, /* its id or database changed in a way that the drainer does not follow */
    STOP_SYSTEM_TABLE, /* one that TiDB makes without a job */
    STOP_NO_TABLE,     /* the job carries no table definition */
    STOP_NO_QUERY,
    STOP_CREATED_TWICE,
} stop_cause;

typedef struct {
    const job_row *job;     /* NULL if the drainer passes */
    const job_row *earlier; /* the job after which it lost track of the table */
    table_ref object;
    const char *error; /* how the drainer's message ends */
    stop_cause cause;
} replay_stop;

typedef struct {
    history_extent extent;
    VEC(missing_create) missing;
    VEC(cancelled_create) cancelled;
    replay_stop stop;
    moment lost_by;          /* every loss had happened by then */
    const job_row *in_doubt; /* the first job whose table this form of export does not identify, if that matters */
    missing_create newer;    /* a listed system table that is newer than every job: the export is too old */
    bool knows_tables;       /* a list or the backup says which tables exist */
    bool has_unjudged_tables;
    bool rests_on_owner; /* the target's release cleared a cancelled job */
} history_audit;

extern const attachment_kind history_audit_kind;

/* NULL without a history. */
static inline const history_audit *history_audit_of(const case_model *c)
{
    return case_attached(c, &history_audit_kind);
}

/* Whether the export was enough to clear the history. */
static inline bool audit_is_complete(const history_audit *audit)
{
    return audit->extent.is_whole && !audit->in_doubt && !audit->newer.object.name;
}

/* The cancelled job that most likely held this table, by history alone; NULL if that cannot be told. */
const job_row *audit_job_that_lost(const case_model *c, const history_audit *audit, table_ref table);
