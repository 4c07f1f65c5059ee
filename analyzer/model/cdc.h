/* What became of each DDL that TiCDC sent. Valid after STAGE_REBUILD. */
#pragma once

#include "analyzer/model/history_extent.h"
#include "analyzer/model/relations/changefeeds.h"

enum { CDC_TRIES = 20 }; /* in one round */

typedef enum {
    DOWNSTREAM_UNKNOWN,
    DOWNSTREAM_FINISHED,
    DOWNSTREAM_RUNNING,
    DOWNSTREAM_FAILED,
    DOWNSTREAM_DUPLICATED,
    DOWNSTREAM_ABSENT,
} downstream_state;

/* A line of a log, or a changefeed's error. No `text` means that there was none. */
typedef struct {
    location at;
    const char *text;
} cdc_line;

/* The downstream's jobs for one statement, by id. */
typedef struct {
    const job_row *const *items;
    size_t count;
    downstream_state state;
} cdc_copies;

/* One DDL of one changefeed, from its first try to its end. What no input shows is NULL or 0. */
typedef struct {
    const char *space, *changefeed;
    const char *sql, *db, *table;
    uint64_t sql_hash, start_ts, commit_ts;
    moment began; /* 0 if the log starts later */
    moment first_seen, last_seen;
    int64_t read_timeout;

    uint32_t tries, failures, timeouts;
    int error_code; /* of `rejection` or `ignored` */
    const char *last_error;
    const char *wait_state; /* that TiCDC last saw downstream */

    cdc_line timeout, resend, gave_up, rejection, ignored, success;
    cdc_line wait, still_waiting, wait_failure, wait_miss;
    cdc_line released, index_failure; /* of an index left to the background */
    cdc_line batch_error, flashback_error, other_error;

    bool adds_index;
    bool used_all_tries;
    bool is_waiting; /* at the log's end */
    bool is_closed;  /* TiCDC has gone on to the next DDL */
    bool may_be_dml; /* only a changefeed's error shows it, and that names no DDL */
    bool has_failed_changefeed;

    cdc_copies copies;       /* with the state that the log shows, if no job does */
    bool match_is_probable;  /* the export has no QUERY */
    const char *why_unknown; /* a clause, where the export could not decide */
} cdc_episode;

typedef struct {
    VEC(cdc_episode) episodes;
    VEC(cdc_copies) duplicates;
    history_extent downstream;
    bool has_queries;
    bool hides_jobs; /* its user is known to lack privileges */
} cdc_story;

extern const attachment_kind cdc_story_kind;

/* Never NULL. */
const cdc_story *cdc_story_of(const case_model *c);

const char *downstream_state_name(downstream_state state);

/* Failed, or on its way there. */
static inline bool job_is_given_up(const job_row *job)
{
    return job_state_failed(job->state) || job->state == JOB_ROLLING_BACK || job->state == JOB_CANCELLING;
}

/* Anything but a DDL that went through at its first try. */
static inline bool cdc_episode_is_troubled(const cdc_episode *e)
{
    return e->last_error || e->failures || e->wait.text || e->wait_miss.text || e->released.text ||
           e->batch_error.text || e->index_failure.text || e->gave_up.text;
}
