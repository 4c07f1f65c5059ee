/* One batch of tables as BR first submitted it, with the jobs that it and its halves became. */
#pragma once

#include "analyzer/sim/rebuild/jobs.h"
#include "analyzer/sim/rebuild/split_fit.h"

typedef struct {
    case_model *c;
    restore_log *log;
    const logged_job_list *refusals; /* of all batches, by time */
    id_map *databases;               /* by run and schema id, a job whose database was looked for already */
    logged_job **jobs;               /* by time */
    uint32_t job_count;
    const restore_run *run; /* may be NULL */
    VEC(table_ref) tables;  /* in BR's order */
    uint32_t *backup_rows;  /* for each table; NULL unless the backup has them all */
    fit_job *fitted;        /* for each job */
    bool owner_committed;   /* in the placing that was found */
} logged_batch;

/* Fills `tables` and `backup_rows`, and gives the jobs their database where some input tells it. */
void batch_name_tables(logged_batch *batch);

/* Fills `fitted`. False if the jobs fit no split tree. */
bool batch_place_jobs(logged_batch *batch);

/* A refusal of a node of this size, after the job before `job` and before that job itself; or NULL. */
logged_job *batch_find_refusal(const logged_batch *batch, uint32_t job, uint32_t table_count, bool only_undrawn);

/* Adds the batch to log->tree, if it was ever too large. */
void batch_draw(const logged_batch *batch);

/* Adds a job, or a refusal, that belongs to no known batch. */
void batch_draw_alone(restore_log *log, logged_job *job);
