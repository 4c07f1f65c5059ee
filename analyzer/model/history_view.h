/* One cluster's DDL history with its exports merged. Valid after STAGE_INDEX. */
#pragma once

#include "analyzer/model/relations/jobs.h"

typedef enum { CLUSTER_RESTORED, CLUSTER_DOWNSTREAM, CLUSTER_COUNT } cluster_side;

static inline cluster_side cluster_of(const case_model *c, location at)
{
    return at.input != NO_ROW && input_at(c, at.input)->is_downstream ? CLUSTER_DOWNSTREAM : CLUSTER_RESTORED;
}

typedef VEC(const job_row *) job_pointers;

typedef struct {
    /* Each job once, by rising id. Of its rows a finished one wins, then the one that shows most. */
    job_pointers jobs;
    job_pointers repeats; /* the rows that lost, in the same order */
    VEC(const history_export_row *) exports;
} history_view;

/* Empty if the case has no history of that cluster. */
const history_view *history_of(const case_model *c, cluster_side side);

/* NULL if there is none. */
const job_row *history_find(const history_view *history, int64_t job_id);

/* The job as ADMIN SHOW DDL JOBS or ddl_jobs shows it, which can name a table that its JSON does not. Or NULL. */
const job_row *history_find_in_rows(const case_model *c, const history_view *history, int64_t job_id);

/* Builds the views. Exports that disagree about a job become an input problem. */
void history_merge(case_model *c);
