/* Follows each drainer's log to its end, and tells it. */
#include "analyzer/model/drainer_log.h"
#include "analyzer/model/log_sources.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/model/relations/story.h"
#include "analyzer/sim/analysis.h"
#include "formats/history/job_kind.h"

/* A death is logged twice, and a paste may have kept more of the first line than of the second. */
static bool says_less(const case_model *c, const log_record_row *next, const log_record_row *known)
{
    const char *job = log_record_text(c, next, "job");
    return known && next->field_count <= known->field_count && (!job || job == log_record_text(c, known, "job")) &&
           next->when - known->when < MICROS_PER_MINUTE;
}

static void follow(const case_model *c, drainer_log *log, const log_record_row *record)
{
    bool is_replay_failure = log_record_is(record, "drainer.replay-failed");
    if (is_replay_failure || log_record_is(record, "drainer.failed")) {
        if (log->has_recovered)
            *log = (drainer_log){0};
        const log_record_row **kept = is_replay_failure ? &log->replay_failure : &log->other_failure;
        *kept = says_less(c, record, *kept) ? *kept : record;
        log->has_restarted = false;
    } else if (record->starts_process || log_record_is(record, "drainer.checkpoint")) {
        log->has_restarted = true;
        log->signal = log->downstream_error = NULL;
    } else if (log_record_is(record, "drainer.progress")) {
        log->has_recovered = log->has_restarted;
    } else if (log_record_is(record, "drainer.downstream-error")) {
        log->downstream_error = record;
    } else if (log_record_is(record, "drainer.ddl") && !log->downstream_error) {
        log->ddl = record;
    } else if (log_record_is(record, "drainer.signal")) {
        log->signal = record;
    } else if (log_record_is(record, "drainer.job") && log_record_number(c, record, "job_type") == JOB_CREATE_SCHEMA) {
        log->old_job = record;
    }
}

static void tell(case_model *c, const log_record_row *record)
{
    static const struct {
        const char *kind, *text, *key;
        event_tone tone;
    } tellings[] = {
        {"start", "the drainer starts", "release"},
        {"checkpoint", "its checkpoint is", "ts"},
        {"progress", "it saves its checkpoint", "ts"},
        {"ddl", "it sends a DDL downstream", "sql"},
        {"batch-skipped", "it does not send a create tables job downstream", "ts", TONE_WARNING},
        {"rollback-failed", "a rollback fails downstream", "error", TONE_WARNING},
        {"downstream-error", "a statement fails downstream", "error", TONE_ERROR},
        {"signal", "it is stopped by a signal", "signal", TONE_WARNING},
        {"failed", "it stops", "error", TONE_ERROR},
        {"replay-failed", "it stops on its copy of the schema", "replay_error", TONE_ERROR},
    };
    for (size_t i = 0; i < COUNT_OF(tellings); i++) {
        if (!text_equal(record->kind + strlen("drainer."), tellings[i].kind))
            continue;
        const char *value = log_record_text(c, record, tellings[i].key);
        const char *job = log_record_text(c, record, "job");
        event_row event = {record->when,
                           record->count > 1 ? record->until : 0,
                           "drainer",
                           tellings[i].kind,
                           .tone = tellings[i].tone,
                           .count = record->count,
                           .job_id = log_record_number(c, record, "job"),
                           .at = record->at};
        story_add(c, event, "%s%s%s%s%s", tellings[i].text, job ? ", at job " : "", job ? job : "", value ? ": " : "",
                  value ? value : "");
    }
}

static status follow_drainers(case_model *c, error *err)
{
    (void)err;
    if (case_has_input(c, "drainer-log") || case_has_input(c, "drainer-savepoint"))
        claim_make(c, (claim_row){"drainer-in-use", "true", CLAIM_LOG, "the drainer's files", NOWHERE});
    if (!case_has_input(c, "drainer-log"))
        return ST_OK;
    drainer_logs *logs = ARENA_NEW(&c->memory, drainer_logs);
    case_attach(c, &drainer_logs_kind, logs);
    id_map sources = {0};
    log_record_order records = log_records_in_order(c, "drainer.");
    FOR_EACH(record, records) {
        uint32_t source = log_source_number(c, &sources, *record);
        follow(c, source == logs->count ? vec_push(logs) : &logs->items[source], *record);
        tell(c, *record);
    }
    vec_free(&records);
    id_map_free(&sources);
    return ST_OK;
}

const analysis drainer_runs_analysis = {STAGE_CLAIM, follow_drainers};
