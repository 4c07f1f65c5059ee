#include "analyzer/sim/rebuild/tell.h"

#include "analyzer/model/relations/claims.h"
#include "analyzer/model/relations/story.h"

/* Phases overlap, so each is one event that spans its records. */
typedef struct {
    const char *kind, *text;
    const char *records[4];
} phase;

static const phase phases[] = {
    {"read-metadata", "reads the backup's metadata", {"br.metadata"}},
    {"replay-ddl", "replays the backup's DDL jobs", {"br.replay-ddl"}},
    {"create-databases", "creates the databases", {"br.create-database"}},
    {"create-tables", "creates the tables", {"br.create-tables", "br.slice", "br.split", "br.table-created"}},
    {"restore-files", "restores the data files", {"br.files", "br.ingest"}},
    {"checksum", "compares checksums", {"br.checksum"}},
    {"restore-log", "restores to a point in time", {"br.log-restore"}},
};

/* Records that are an event by themselves. */
static const struct {
    const char *record, *kind, *text;
    event_tone tone;
} remarks[] = {
    {"br.fall-back", "fall-back", "falls back to one job per table", TONE_WARNING},
    {"br.schema-version", "schema-version", "raises the schema version, so TiFlash syncs all schemas", TONE_PLAIN},
    {"br.nothing-selected", "nothing-selected", "the filter selects nothing", TONE_WARNING},
    {"br.no-checksum", "checksum-skipped", "skips the checksum of a table that has none", TONE_PLAIN},
    {"br.ddl-skipped", "ddl-skipped", "skips a DDL job with no query", TONE_WARNING},
    {"br.replica-dropped", "replica-dropped", "drops a table's TiFlash replica setting", TONE_WARNING},
    {"br.replica-not-reset", "replica-dropped", "fails to set a table's TiFlash replicas", TONE_WARNING},
    {"br.statistics-failed", "statistics-failed", "fails to load a table's statistics", TONE_WARNING},
    {"br.merge-failed", "merge-failed", "fails to merge a system table", TONE_ERROR},
    {"br.signal", "signal", "is told to exit by a signal", TONE_WARNING},
};

static event_row event_for(const log_record_row *record, const char *kind, event_tone tone)
{
    return (event_row){
        record->when,    record->until > record->when ? record->until : 0, "br", kind, NULL, tone, record->count,
        .at = record->at};
}

static void tell_start(case_model *c, const restore_run *run)
{
    if (!run->banner && !run->console && !run->arguments)
        return;
    buf text = {0};
    buf_printf(&text, "BR%s%s starts", run->release ? " " : "", run->release ? run->release : "");
    const char *command = run->arguments ? log_record_text(c, run->arguments, "command") : NULL;
    if (command) {
        buf_printf(&text, ": %s", command);
        FOR_EACH(field, log_record_fields(c, run->arguments)) {
            slice flag = slice_of(field->key);
            slice item;
            bool is_flag = slice_take(&flag, "flag.");
            for (slice items = slice_of(field->value); is_flag && slice_split(&items, CLAIM_LIST_SEPARATOR, &item);)
                buf_printf(&text, " --%s=%.*s", flag.ptr, SLICE_ARG(item));
        }
    }
    story_add(c, event_for(run->banner ? run->banner : run->records.items[0], "br-start", TONE_PLAIN), "%s",
              buf_text(&text));
    buf_free(&text);
}

static bool is_in_phase(const phase *p, const log_record_row *record)
{
    for (size_t i = 0; i < COUNT_OF(p->records); i++)
        if (log_record_is(record, p->records[i]))
            return true;
    return false;
}

static void tell_phase(case_model *c, const restore_run *run, const phase *p)
{
    const log_record_row *first = NULL;
    moment until = 0;
    FOR_EACH(record, run->records)
        if (is_in_phase(p, *record)) {
            first = first ? first : *record;
            until = MAX_OF(until, (*record)->until);
        }
    if (!first)
        return;
    event_row event = {first->when, until > first->when ? until : 0, "br", p->kind, .at = first->at};
    if (text_equal(p->kind, "create-tables") && run->tables_created)
        story_add(c, event, "creates %s", human_count(run->tables_created, "table").text);
    else if (log_record_text(c, first, "databases"))
        story_add(c, event, "%s: %s", p->text,
                  human_count((uint64_t)log_record_number(c, first, "databases"), "database").text);
    else
        story_add(c, event, "%s", p->text);
}

static void tell_record(case_model *c, const restore_run *run, const log_record_row *record)
{
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        if (log_record_is(record, remarks[i].record))
            story_add(c, event_for(record, remarks[i].kind, remarks[i].tone), "%s", remarks[i].text);

    const char *cause = log_record_text(c, record, "innermost");
    const char *table = log_record_text(c, record, "table");
    bool is_error = log_record_is(record, "br.error");
    if (log_record_is(record, "br.retry") && run->ending == RUN_SUCCEEDED)
        story_add(c, event_for(record, "retry", TONE_PLAIN), "retries: %s", cause ? cause : "no cause is given");
    else if ((is_error || log_record_is(record, "br.retry")) && log_record_number(c, record, "is-cancellation"))
        story_add(c, event_for(record, "cancellation", TONE_PLAIN), "other work is cancelled");
    else if (log_record_is(record, "br.retry"))
        story_add(c, event_for(record, "retry", TONE_PLAIN), "a try fails: %s", cause ? cause : "no cause is given");
    else if (is_error && cause)
        story_add(c, event_for(record, "error", TONE_ERROR), "gives up: %s", cause);
    else if (is_error && table && log_record_text(c, record, "rule"))
        story_add(c, event_for(record, "error", TONE_ERROR), "the checksum of %s differs", table);
}

static void put_summary_figures(const case_model *c, const log_record_row *summary, buf *text)
{
    static const struct {
        const char *field, *label;
    } figures[] = {
        {"result", ""},     {"files", "files "},        {"kvs", "kvs "},
        {"size", "bytes "}, {"backup-ts", "BackupTS "}, {"restore-ts", "RestoreTS "},
    };
    int64_t duration;
    if (duration_parse(slice_of(log_record_text(c, summary, "duration")), &duration))
        buf_printf(text, " after %s", human_duration(duration).text);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (log_record_text(c, summary, figures[i].field))
            buf_printf(text, "; %s%s", figures[i].label, log_record_text(c, summary, figures[i].field));
}

static void tell_ending(case_model *c, const restore_run *run)
{
    const log_record_row *last = run->summary ? run->summary : run->records.items[run->records.count - 1];
    const log_record_row *progress = run_last_record(run, "br.progress");
    const char *task = run->summary ? log_record_text(c, run->summary, "task") : NULL;
    const char *cause = run->first_cause ? log_record_text(c, run->first_cause, "innermost") : NULL;
    event_row event = {run->last_seen, 0, "br", "br-unfinished", NULL, TONE_WARNING, .at = last->at};
    buf text = {0};
    if (run->ending == RUN_UNFINISHED) {
        buf_put_text(&text, "the log ends with no outcome");
        if (progress && log_record_text(c, progress, "progress"))
            buf_printf(&text, ", at %s", log_record_text(c, progress, "progress"));
    } else if (run->ending == RUN_FAILED) {
        event.kind = "br-failure";
        event.tone = TONE_ERROR;
        buf_printf(&text, "%s fails%s%s", task ? task : "BR", cause ? ": " : "", cause ? cause : "");
    } else {
        event.kind = "br-success";
        event.tone = TONE_PLAIN;
        buf_printf(&text, "%s reports success", task ? task : "BR");
        put_summary_figures(c, last, &text);
    }
    story_add(c, event, "%s", buf_text(&text));
    buf_free(&text);
}

void tell_runs(case_model *c, const restore_log *log)
{
    FOR_EACH(run, log->runs) {
        tell_start(c, run);
        for (size_t i = 0; i < COUNT_OF(phases); i++)
            tell_phase(c, run, &phases[i]);
        FOR_EACH(record, run->records)
            tell_record(c, run, *record);
    }
}

void tell_endings(case_model *c, const restore_log *log)
{
    FOR_EACH(run, log->runs)
        tell_ending(c, run);
}
