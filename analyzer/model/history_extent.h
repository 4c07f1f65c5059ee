/* How much of a cluster's DDL history the exports hold, and in which time zone. Valid after STAGE_INDEX. */
#pragma once

#include "analyzer/model/history_view.h"

typedef struct {
    /* An export that is cut or filtered, or that leaves out the newest jobs, where no sound one makes up for it. */
    const history_export_row *unsound;

    /* Unless there is such an export, no job is missing from `oldest` to `newest`. NULL without finished jobs. */
    const job_row *oldest, *newest;
    const job_row *before_gap; /* the newest job of an older export that does not join up, or NULL */
    bool ends_in_bootstrap;    /* so it is only the oldest page */
    bool is_whole;             /* back to the cluster's bootstrap */

    int64_t zone_offset; /* of times that lack a zone, in microseconds */
    bool zone_is_known;  /* else the offset is that of the logs, or 0 */
} history_extent;

history_extent history_extent_of(const case_model *c, cluster_side side);

/* One of the job's TSOs as a moment; 0 stays 0. */
moment job_moment(const history_extent *extent, const job_row *job, uint64_t ts);

/* When the job ended, by the best time that it has; 0 if it has none. */
moment job_end_time(const history_extent *extent, const job_row *job);

/* A moment by which it had ended in any zone; never 0. */
moment job_latest_end(const history_extent *extent, const job_row *job);

/* Whether TiDB ran the job as it set the cluster up, before any user could. */
bool job_is_of_bootstrap(const job_row *job);

/* mysql, sys, BR's temporary copies of them, and the databases that TiDB keeps in memory. NULL is none of them. */
bool database_is_system(const char *name);
