/*
 * The audit of a history, in four parts that share this state. lineage.c follows every table through the successful
 * jobs, while replay.c asks of each job whether the drainer could apply it. missing.c then compares the result with
 * the tables that exist, and cancelled.c judges the cancelled create jobs.
 */
#pragma once

#include "analyzer/model/audit.h"
#include "analyzer/model/drainer.h"
#include "analyzer/sim/drainer/catalog.h"

typedef struct {
    release drainer;
    drainer_snapshot snapshot;
    const job_row *job;  /* the one being applied; NULL if the drainer passes over it */
    bool is_in_snapshot; /* it passes over the job because its snapshot holds the result */
    bool has_seen_query;
    int64_t version;        /* of the last job that it applied */
    replay_stop if_unsure;  /* where it stops first, should the ORIGIN_UNSURE tables prove lost */
    const job_row *unclear; /* the first job that moves a table which rows do not name */
} replay;

typedef struct {
    case_model *c;
    history_audit *audit;
    const history_view *history;
    catalog known;
    replay replay;
    id_map suspect_tables;       /* ids on cancelled jobs that may have left tables behind */
    id_map suspect_names;        /* the tables in their queries, by catalog_name_key() */
    const job_row *blind_rename; /* the first rename of several tables whose row does not show which they were */
    id_map blind_names;          /* the new names in such renames, which may be in any database */
    bool has_suspects;
    bool has_newer_owner; /* the jobs show a TiDB that rolls a cancelled batch back and gives it no table id */
    bool has_tables_without_id;
    bool has_drop_after_blind_rename;
    bool has_exchange, has_blind_exchange;
    bool has_cluster_flashback;
} auditor;

static inline tracked_table *table_at(const auditor *a, uint32_t row)
{
    return &a->known.tables.items[row];
}

static inline tracked_database *database_at(const auditor *a, uint32_t row)
{
    return &a->known.databases.items[row];
}

static inline table_ref table_reference(const auditor *a, const tracked_table *table)
{
    return (table_ref){database_at(a, table->db)->name, table->name, table->id};
}

static inline bool table_is_gone(const auditor *a, const tracked_table *table)
{
    return table->is_dropped || database_at(a, table->db)->dropped_by;
}

/* Whether a table that was found by its name can have this id: ids are drawn before the job that uses them. */
static inline bool table_may_have_id(const auditor *a, const tracked_table *table, int64_t id)
{
    return !id || (!table->id && (table->job == NO_ROW || a->has_blind_exchange || id < job_at(a->c, table->job)->id));
}

/* lineage.c */
void lineage_follow(auditor *a);

/* The job's database, which is added if it is new. */
uint32_t lineage_database_of(auditor *a, const job_row *job);

/* Whether the export would hold the job that created the object with this id, which may be 0. */
bool lineage_spans(const auditor *a, int64_t id);

/* replay.c: each need that is not met ends the replay. */
bool replay_ignores(const auditor *a, const job_row *job); /* whatever its state: it changes no table that matters */
void replay_begin(auditor *a, const job_row *job);
void replay_need_database(auditor *a, uint32_t row);
void replay_need_table(auditor *a, uint32_t row);
void replay_need_new_database(auditor *a, uint32_t row);
void replay_need_new_table(auditor *a, uint32_t row);
void replay_need_definition(auditor *a);
void replay_cannot_tell(auditor *a);
bool replay_has_lost_track_of(const auditor *a, const tracked_table *table);

/* cancelled.c */
void cancelled_survey(auditor *a);                    /* before the lineage */
void cancelled_place(auditor *a, const job_row *job); /* as the lineage meets a failed job */
void cancelled_judge(auditor *a);                     /* after missing_find() */
bool cancelled_owner_rolls_back(const auditor *a);

/* missing.c */
void missing_find(auditor *a);
