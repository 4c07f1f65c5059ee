/* How each drainer's log ends. Valid after STAGE_CLAIM. */
#pragma once

#include "analyzer/model/relations/log_records.h"

/* Each record is the last of its kind, or NULL. */
typedef struct {
    const log_record_row *replay_failure, *other_failure, *downstream_error, *signal;
    const log_record_row *ddl;     /* sent downstream before `downstream_error` */
    const log_record_row *old_job; /* a `create schema` job that the oldest releases print */
    bool has_restarted;            /* since its last failure */
    bool has_recovered;            /* and has then moved its checkpoint */
} drainer_log;

typedef VEC(drainer_log) drainer_logs;

extern const attachment_kind drainer_logs_kind;

/* NULL without a drainer's log. */
static inline const drainer_logs *drainer_logs_of(const case_model *c)
{
    return case_attached(c, &drainer_logs_kind);
}
