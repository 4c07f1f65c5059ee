/* DDLs that went wrong between TiCDC and its downstream. */
#include "analyzer/rules/cdc/forecast.h"
#include "analyzer/rules/cdc/next_step.h"
#include "analyzer/rules/family.h"
#include "formats/base/utf8.h"

#include <inttypes.h>

enum { QUOTED_SQL_BYTES = 160 };

typedef struct {
    const case_model *c;
    const cdc_episode *e;
    cdc_setup setup;
    size_t number;
    const char *subject; /* "the DDL ... of changefeed ..." */
    result *out;
} telling;

static const char *subject_of(const cdc_episode *e, arena *memory)
{
    buf text = {0};
    slice sql = utf8_clip(slice_of(e->sql), QUOTED_SQL_BYTES);
    if (e->sql)
        buf_printf(&text, "\"%.*s%s\"", SLICE_ARG(sql), e->sql[sql.len] ? "..." : "");
    else
        buf_put_text(&text, e->may_be_dml ? "a statement" : "a DDL");
    if (e->changefeed)
        buf_printf(&text, " of changefeed %s", e->changefeed);
    return buf_finish(&text, memory);
}

static void put_tso(finding *f, const char *key, uint64_t tso)
{
    if (tso)
        json_put_big(finding_data(f, key), NULL, tso);
    else
        json_put_null(finding_data(f, key), NULL);
}

static void cite(finding *f, cdc_line line)
{
    if (line.text)
        finding_evidence(f, line.at, "%s", line.text);
}

static finding *describe(const telling *t, finding *f, cdc_line line)
{
    const cdc_episode *e = t->e;
    f->cause = arena_printf(f->memory, "episode %zu", t->number);
    if (e->table)
        finding_table(f, e->db, e->table, 0);
    cite(f, line);
    cite(f, e->resend);
    cite(f, e->gave_up);
    json_put_text(finding_data(f, "changefeed"), NULL, e->changefeed);
    json_put_text(finding_data(f, "namespace"), NULL, e->space);
    json_put_text(finding_data(f, "state"), NULL, t->setup.feed.state);
    json_put_text(finding_data(f, "ddl"), NULL, e->sql);
    put_tso(f, "start_ts", e->start_ts);
    put_tso(f, "commit_ts", e->commit_ts);
    put_tso(f, "checkpoint_ts", t->setup.feed.checkpoint_ts);
    json_put_known_int(finding_data(f, "tries"), NULL,
                       MAX_OF(MAX_OF(e->tries, e->failures), e->used_all_tries ? CDC_TRIES : 0U));
    json_put_text(finding_data(f, "error"), NULL, e->last_error);
    json_put_known_int(finding_data(f, "error_code"), NULL, e->error_code);
    cdc_add_copies(t->c, f, &e->copies);
    return f;
}

static const char *downstream(const telling *t)
{
    return cdc_describe_downstream(t->e, &t->out->memory);
}

static bool shows_harm(const cdc_episode *e)
{
    return e->copies.state == DOWNSTREAM_DUPLICATED || e->has_failed_changefeed || (e->used_all_tries && !e->is_closed);
}

static void check_resent(const telling *t)
{
    const cdc_episode *e = t->e;
    bool is_resent = e->resend.text || e->used_all_tries || e->copies.count > 1;
    bool is_settled = e->is_closed && (e->copies.state == DOWNSTREAM_FINISHED || e->ignored.text);
    severity level = shows_harm(e) || (is_resent && !e->is_closed) ? SEV_ERROR : is_settled ? SEV_NOTE : SEV_WARNING;
    finding *f =
        finding_add(t->out, "cdc-ddl-resent", level, CERTAINTY_OBSERVED,
                    "The connection ended before %s did, and TiCDC %s without knowing the outcome.%s", t->subject,
                    e->used_all_tries ? "sent it 20 times"
                    : is_resent       ? "sent it again"
                                      : "will send it again",
                    downstream(t));
    cdc_advise_on_resends(t->c, describe(t, f, e->timeout), e, &t->setup);
}

static void check_wait(const telling *t)
{
    const cdc_episode *e = t->e;
    downstream_state state = e->copies.state;
    const job_row *newest = e->copies.count ? e->copies.items[e->copies.count - 1] : NULL;
    bool is_unusable =
        newest && (newest->state == JOB_PAUSED || newest->state == JOB_PAUSING || newest->state == JOB_STATE_NONE);
    bool resends = state == DOWNSTREAM_ABSENT || is_unusable;
    const char *sequel = resends                        ? " TiCDC will send the statement again."
                         : state == DOWNSTREAM_FAILED   ? " TiCDC fails the DDL."
                         : state == DOWNSTREAM_FINISHED ? " TiCDC goes on at its next look."
                         : e->adds_index ? " TiCDC goes on while an index is built, and would miss a failure."
                                         : " The checkpoint stands still until the job ends.";
    severity level = state == DOWNSTREAM_FAILED || shows_harm(e) ? SEV_ERROR
                     : state == DOWNSTREAM_FINISHED              ? SEV_NOTE
                                                                 : SEV_WARNING;
    finding *f =
        finding_add(t->out, "cdc-ddl-wait", level, CERTAINTY_OBSERVED, "TiCDC %s for %s, whose connection ended.%s%s",
                    e->is_waiting ? "is waiting" : "waited", t->subject, downstream(t), sequel);
    cite(describe(t, f, e->wait), e->wait_failure.text ? e->wait_failure : e->still_waiting);
    if (is_unusable || state == DOWNSTREAM_FAILED || state == DOWNSTREAM_DUPLICATED) {
        cdc_advise_on_resends(t->c, f, e, &t->setup);
        return;
    }
    finding_advise(f, "Wait%s.",
                   state == DOWNSTREAM_FINISHED || resends ? ": TiCDC needs no help"
                                                           : ", and neither pause nor cancel the downstream job");
    if (state == DOWNSTREAM_UNKNOWN)
        cdc_advise_export(f);
}

static void check_wait_miss(const telling *t)
{
    const cdc_episode *e = t->e;
    bool has_quotes = e->sql && strpbrk(e->sql, "\"\\");
    bool is_settled = e->is_closed && e->copies.state == DOWNSTREAM_FINISHED;
    finding *f = finding_add(
        t->out, "cdc-ddl-wait-miss",
        shows_harm(e) ? SEV_ERROR
        : is_settled  ? SEV_NOTE
                      : SEV_WARNING,
        CERTAINTY_OBSERVED, "TiCDC found no usable job downstream for %s, and sends it again.%s%s", t->subject,
        has_quotes ? " The statement holds \" or \\, which breaks TiCDC's look-up." : "", downstream(t));
    json_put_text(finding_data(describe(t, f, e->wait_miss), "ddl_state"), NULL, e->wait_state);
    if (!has_quotes && e->copies.state != DOWNSTREAM_ABSENT)
        finding_advise(f, "Check that the job is not paused, and that the sink's user has a privilege on the table: "
                          "information_schema.ddl_jobs hides the row otherwise.");
    cdc_advise_on_resends(t->c, f, e, &t->setup);
}

static void check_index(const telling *t)
{
    const cdc_episode *e = t->e;
    downstream_state state = e->copies.state;
    bool is_lost = state == DOWNSTREAM_FAILED || state == DOWNSTREAM_ABSENT;
    if (state == DOWNSTREAM_FINISHED || state == DOWNSTREAM_DUPLICATED || (e->success.text && !is_lost))
        return;
    finding *f = finding_add(
        t->out, "cdc-index-lost", is_lost ? SEV_ERROR : SEV_WARNING, is_lost ? CERTAINTY_OBSERVED : CERTAINTY_POSSIBLE,
        "TiCDC went on while %s was still building its index, and %s.%s", t->subject,
        is_lost ? "will not send it again, although it did not succeed" : "would not send it again if it failed",
        downstream(t));
    cite(describe(t, f, e->released), e->index_failure);
    finding_advise(
        f,
        "%s SHOW INDEX downstream. If the index is missing and no job is building it, run the statement there by hand.",
        is_lost ? "Check" : "Wait for the job, then check");
}

static void check_rejection(const telling *t)
{
    const cdc_episode *e = t->e;
    bool was_applied = e->copies.state == DOWNSTREAM_FINISHED || e->copies.state == DOWNSTREAM_DUPLICATED;
    const char *sequel = e->ignored.text   ? " TiCDC ignored the error and went on, so the change was lost."
                         : e->copies.count ? downstream(t)
                         : e->timeout.text ? " An earlier try timed out, so it has probably been applied already."
                                           : "";
    finding *f =
        finding_add(t->out, "cdc-ddl-rejected", SEV_ERROR, e->may_be_dml ? CERTAINTY_POSSIBLE : CERTAINTY_OBSERVED,
                    "The downstream refused %s with error %d.%s", t->subject, e->error_code, sequel);
    describe(t, f, e->rejection);
    if (e->ignored.text) {
        finding_advise(f, "Create the database downstream, run the statement there, and copy the table's rows.");
        return;
    }
    if (!was_applied) {
        finding_advise(f, "If the change is not there yet and its cause can be fixed downstream, do that and resume:");
        cdc_command(f, &t->setup, "resume", "");
        finding_advise(f, "Otherwise make sure that the downstream has the change, by hand if need be, and go on.");
    }
    cdc_advise_skipping(f, e, &t->setup);
}

static void check_schema_errors(const telling *t)
{
    const cdc_episode *e = t->e;
    bool is_batch = e->batch_error.text;
    finding *f =
        finding_add(t->out, is_batch ? "cdc-batch-create" : "cdc-flashback", SEV_ERROR, CERTAINTY_OBSERVED,
                    "Changefeed%s%s stopped at %s.", e->changefeed ? " " : "", e->changefeed ? e->changefeed : "",
                    is_batch ? "a `create tables` job whose statements and tables differ in number"
                             : "a FLASHBACK CLUSTER job, which this release cannot read");
    describe(t, f, is_batch ? e->batch_error : e->flashback_error)->cause = t->setup.feed.id ? t->setup.feed.id : "";
    if (is_batch)
        cdc_advise_on_batches(f, &t->setup);
    else
        cdc_advise_on_flashback(f);
}

static void check_other_error(const telling *t)
{
    const cdc_episode *e = t->e;
    const char *what = e->used_all_tries ? "used up its 20 tries at"
                       : e->failures
                           ? arena_printf(&t->out->memory, "failed %s at", human_count(e->failures, "time").text)
                           : "met an error at";
    finding *f = finding_add(t->out, "changefeed-error", e->has_failed_changefeed ? SEV_WARNING : SEV_NOTE,
                             CERTAINTY_OBSERVED, "TiCDC %s %s, for a cause that no other rule names%s%s.", what,
                             t->subject, e->last_error ? ": " : "", e->last_error ? e->last_error : "");
    describe(t, f, e->other_error);
    finding_advise(
        f, "Look for the cause in the whole cdc.log of the node that owns the changefeed, and give that to brlint.");
}

static void check_episode(const telling *t)
{
    const cdc_episode *e = t->e;
    size_t found = t->out->findings.count;
    if (e->batch_error.text || e->flashback_error.text)
        check_schema_errors(t);
    if (e->timeout.text)
        check_resent(t);
    if (e->wait_miss.text)
        check_wait_miss(t);
    else if (e->wait.text && !e->is_closed && !e->rejection.text)
        check_wait(t);
    if (e->released.text)
        check_index(t);
    else if (e->rejection.text)
        check_rejection(t);
    if (found == t->out->findings.count && !e->is_closed && (e->other_error.text || e->gave_up.text))
        check_other_error(t);
}

static void report_duplicate(const case_model *c, const cdc_copies *copies, const cdc_episode *e, result *out)
{
    const job_row *first = copies->items[0];
    bool is_harmful = copies->state == DOWNSTREAM_DUPLICATED;
    finding *f =
        finding_add(out, "cdc-ddl-duplicate", is_harmful ? SEV_ERROR : SEV_NOTE,
                    e && e->match_is_probable ? CERTAINTY_POSSIBLE : CERTAINTY_OBSERVED,
                    "The downstream has %s for one statement (%s)%s. %s", human_count(copies->count, "job").text,
                    job_type_name(first->type), is_harmful ? "" : ", of which no more than one took effect",
                    e ? "TiCDC's log shows that it sent them." : "Only TiCDC's log can show who sent them.");
    f->cause = arena_printf(f->memory, "%" PRId64, first->id);
    finding_table(f, first->db, first->table, first->table_id);
    json_put_text(finding_data(f, "ddl"), NULL, job_detail_of(c, first)->query);
    cdc_add_copies(c, f, copies);
    if (is_harmful && !e)
        finding_advise(f, "Pause the changefeed that sends it, if it still does.");
    cdc_advise_on_copies(c, f, copies);
    if (!f->remedy.count)
        finding_advise(f, "Nothing to do here.");
}

static void check_duplicates(const case_model *c, const cdc_story *story, result *out)
{
    if (story->has_queries && !story->downstream.unsound && !story->hides_jobs)
        check_ran(out, "cdc-ddl-duplicate");
    id_map reported = {0};
    FOR_EACH(e, story->episodes) {
        if (e->copies.state != DOWNSTREAM_DUPLICATED)
            continue;
        report_duplicate(c, &e->copies, e, out);
        FOR_EACH(job, e->copies)
            id_map_set(&reported, (*job)->id, 0);
    }
    FOR_EACH(copies, story->duplicates)
        if (id_map_get(&reported, copies->items[copies->count - 1]->id) == NO_ROW)
            report_duplicate(c, copies, NULL, out);
    id_map_free(&reported);
}

static void check_cdc(const case_model *c, result *out)
{
    static const char *const logged_rules[] = {"cdc-ddl-resent", "cdc-ddl-rejected",  "changefeed-error",
                                               "cdc-ddl-wait",   "cdc-ddl-wait-miss", "cdc-index-lost"};
    enum { RULES_OF_STATUS = 3 }; /* the first few, which a changefeed's status can clear too */
    size_t cleared = case_has_input(c, "cdc-log")           ? COUNT_OF(logged_rules)
                     : case_has_input(c, "cdc-changefeeds") ? RULES_OF_STATUS
                                                            : 0;
    for (size_t i = 0; i < cleared; i++)
        check_ran(out, logged_rules[i]);

    const cdc_story *story = cdc_story_of(c);
    cdc_setups setups = cdc_setups_of(c);
    FOR_EACH(e, story->episodes) {
        if (!cdc_episode_is_troubled(e))
            continue;
        telling t = {c,
                     e,
                     cdc_setup_for(c, &setups, e->changefeed),
                     (size_t)(e - story->episodes.items),
                     subject_of(e, &out->memory),
                     out};
        t.setup.feed.space = t.setup.feed.space ? t.setup.feed.space : e->space;
        check_episode(&t);
        if (story->downstream.newest && !story->downstream.zone_is_known)
            result_assume(out, "downstream-time-zone", "the log's, or the nearest that fits",
                          "the export does not say; brlint facts-sql --downstream does");
    }
    check_duplicates(c, story, out);
    FOR_EACH(setup, setups)
        cdc_check_upstream(c, setup, out);
    vec_free(&setups);
}

#define NEEDS_CDC_LOG "TiCDC's log"
#define NEEDS_CDC_AND_HISTORY "a DDL history export, and TiCDC's log, cdc cli output or --cdc"

const rule_family cdc_family = {
    .rules =
        (const rule[]){
            {"cdc-ddl-resent", "cdc", COST_SILENT_HARM, NEEDS_CDC_LOG},
            {"cdc-ddl-duplicate", "cdc", COST_SILENT_HARM, "the downstream's jobs (brlint facts-sql --downstream)"},
            {"cdc-ddl-wait", "cdc", COST_FAILS_LATE, NEEDS_CDC_LOG},
            {"cdc-ddl-wait-miss", "cdc", COST_SILENT_HARM, NEEDS_CDC_LOG},
            {"cdc-index-lost", "cdc", COST_SILENT_HARM, NEEDS_CDC_LOG},
            {"cdc-ddl-rejected", "cdc", COST_FAILS_LATE, NEEDS_CDC_LOG},
            {"changefeed-error", "cdc", COST_ADVICE, NEEDS_CDC_LOG},
            {"cdc-ddl-slow", "cdc", COST_FAILS_LATE, NEEDS_CDC_AND_HISTORY},
            {"cdc-batch-create", "cdc", COST_SILENT_HARM, NEEDS_CDC_AND_HISTORY},
            {"cdc-flashback", "cdc", COST_SILENT_HARM, NEEDS_CDC_AND_HISTORY},
            {0},
        },
    .check = check_cdc,
};
