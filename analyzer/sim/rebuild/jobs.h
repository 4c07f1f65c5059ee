/* Joins the lines about each DDL job, from BR's log and TiDB's, and ties each split to the attempt that caused it. */
#pragma once

#include "analyzer/model/restore_log.h"

typedef VEC(logged_job *) logged_job_list;

/* Fills log->jobs, less their results, and log->unexplained_splits. */
void jobs_join(const case_model *c, restore_log *log);

static inline size_t job_name_count(const logged_job *job)
{
    return slice_count_byte(slice_of(job->names), LOGGED_NAME_END);
}

/* Whether it ended well, or must have: only a failure is sure to be kept from a long log. */
bool job_has_succeeded(const restore_log *log, const logged_job *job);
