#include "analyzer/sim/rebuild/tell.h"

#include "analyzer/model/relations/story.h"
#include "analyzer/sim/rebuild/jobs.h"

#include <inttypes.h>

static event_row event_for(const log_record_row *record, const char *kind, event_tone tone, int64_t job_id)
{
    return (event_row){record->when, 0, record->component, kind, NULL, tone, .job_id = job_id, .at = record->at};
}

static void put_subject(buf *text, const logged_job *job)
{
    buf_printf(text, "job %" PRId64, job->id);
    if (job->type == JOB_TYPE_UNKNOWN)
        return;
    buf_printf(text, " (%s", job_type_name(job->type));
    if (job->db)
        buf_printf(text, ", %s", job->db);
    if (job->schema_id && (!job->db || job->type == JOB_CREATE_SCHEMA))
        buf_printf(text, ", schema %" PRId64, job->schema_id);
    if (job->table_id && job->type != JOB_CREATE_TABLES)
        buf_printf(text, ", table %" PRId64, job->table_id);
    buf_put_byte(text, ')');
}

static void put_size(buf *text, const logged_job *job)
{
    if (job->size)
        buf_printf(text, " (%s bytes, limit %s)", human_number((uint64_t)job->size).text,
                   human_number((uint64_t)job->limit).text);
}

static void put_held_tables(buf *text, const logged_job *job)
{
    enum { MOST_NAMED = 4 };
    uint32_t named = 0;
    for (uint32_t i = 0; i < job->held_count && named < MOST_NAMED; i++)
        if (job->held[i].name)
            buf_printf(text, "%s%s", named++ ? ", " : ": ", job->held[i].name);
    uint32_t count = MAX_OF(job->table_count, job->held_count);
    if (named && count > named)
        buf_printf(text, " and %s more", human_number(count - named).text);
    else if (named && !job->holds_no_more)
        buf_put_text(text, " at least");
}

static event_row describe_too_large(buf *text, const logged_job *job)
{
    static const char *const fates[] = {
        [FATE_NONE] = "",
        [FATE_ROLLED_BACK] = "; its tables are rolled back",
        [FATE_UNKNOWN] = "; its tables may be created all the same",
        [FATE_LOST] = "; its tables are created all the same",
    };
    buf_put_text(text, " is cancelled as too large");
    put_size(text, job);
    buf_put_text(text, fates[job->fate]);
    put_held_tables(text, job);
    return event_for(job->too_large ? job->too_large : job->latest, "job-too-large",
                     job->fate == FATE_LOST ? TONE_ERROR : TONE_WARNING, job->id);
}

static event_row describe_outcome(const case_model *c, const restore_log *log, buf *text, const logged_job *job)
{
    const log_record_row *ending = job->filed ? job->filed : job->latest;
    if (job->outcome == LOGGED_TOO_LARGE)
        return describe_too_large(text, job);
    if (job_has_succeeded(log, job)) {
        buf_put_text(text, " is synced");
        return event_for(ending, job->is_from_br ? "restore-job-synced" : "job-synced", TONE_PLAIN, job->id);
    }
    if (job->outcome == LOGGED_FAILED) {
        buf_put_text(text, job->is_echo ? " is cancelled, since its tables exist" : " fails");
        if (job->error)
            buf_printf(text, ": %s", job->error);
        return event_for(ending, "job-failed", TONE_WARNING, job->id);
    }
    buf_put_text(text, " has no outcome in the logs");
    const char *schema_state = log_record_text(c, job->latest, "schema-state");
    if (job->state != JOB_STATE_UNKNOWN && schema_state)
        buf_printf(text, "; last seen %s, %s", job_state_name(job->state), schema_state);
    return event_for(job->latest, "job-open", TONE_WARNING, job->id);
}

static void tell_job(case_model *c, const restore_log *log, const logged_job *job)
{
    buf text = {0};
    event_row event;
    if (job->outcome == LOGGED_REFUSED) {
        buf_printf(&text, "a batch%s%s is too large to submit", job->table_count ? " of " : "",
                   job->table_count ? human_count(job->table_count, "table").text : "");
        put_size(&text, job);
        event = event_for(job->latest, "batch-refused", TONE_WARNING, 0);
    } else {
        put_subject(&text, job);
        event = describe_outcome(c, log, &text, job);
    }
    if (job->reaction && log_record_is(job->reaction, "br.split") && job->table_count > 1)
        buf_put_text(&text, "; BR splits the batch");
    story_add(c, event, "%s", buf_text(&text));
    buf_free(&text);
}

static void tell_server_record(case_model *c, const log_record_row *record)
{
    const char *release_spelt = log_record_text(c, record, "release");
    const char *error_text = log_record_text(c, record, "error");
    if (record->starts_process) {
        story_add(c, event_for(record, "tidb-start", TONE_PLAIN, 0), "TiDB %s starts",
                  release_spelt ? release_spelt : "of an unknown release");
    } else if (log_record_is(record, "tidb.job-given-up")) {
        story_add(c, event_for(record, "job-given-up", TONE_WARNING, 0),
                  "a job has failed too often, and is cancelled");
    } else if (log_record_is(record, "tidb.statement-failed") && error_text) {
        story_add(c, event_for(record, "statement-failed", TONE_PLAIN, 0), "a statement fails: %s", error_text);
    } else if (record->count > 1 && log_record_is(record, "tidb.job-filed")) {
        event_row event = event_for(record, "jobs-counted", TONE_PLAIN, 0);
        event.until = record->until;
        story_add(c, event, "%s end, which are only counted", human_count(record->count - 1, "further job").text);
    }
}

void tell_jobs(case_model *c, const restore_log *log)
{
    FOR_EACH(record, log->tidb_records)
        tell_server_record(c, *record);
    FOR_EACH(job, log->jobs)
        if (job->latest && (job->outcome != LOGGED_OPEN || !log->outcomes_were_counted))
            tell_job(c, log, job);
    FOR_EACH(split, log->unexplained_splits) {
        uint64_t count = (uint64_t)log_record_number(c, *split, "tables");
        story_add(c, event_for(*split, "batch-split", TONE_PLAIN, 0),
                  count == 1 ? "cannot split a batch of %s" : "splits a batch of %s", human_count(count, "table").text);
    }
}
