#include "analyzer/rules/cdc/next_step.h"

#include "analyzer/rules/citation.h"
#include "formats/base/quote.h"
#include "formats/history/job_query.h"

#include <inttypes.h>

static bool is_unfinished(const job_row *job)
{
    return !job_state_succeeded(job->state) && !job_is_given_up(job);
}

/* The job to keep: the first that has not failed, else the last. */
static const job_row *kept_job(const cdc_copies *copies)
{
    FOR_EACH(job, *copies)
        if (job_state_succeeded((*job)->state))
            return *job;
    FOR_EACH(job, *copies)
        if (is_unfinished(*job))
            return *job;
    return copies->count ? copies->items[copies->count - 1] : NULL;
}

const char *cdc_describe_downstream(const cdc_episode *e, arena *memory)
{
    const job_row *kept = kept_job(&e->copies);
    const char *probably = e->match_is_probable ? " (matched by table and time, since the export has no QUERY)" : "";
    if (e->copies.state == DOWNSTREAM_DUPLICATED)
        return arena_printf(memory, " The downstream has %s for it%s.", human_count(e->copies.count, "job").text,
                            probably);
    if (kept)
        return arena_printf(memory, " Downstream job %" PRId64 " is %s%s.", kept->id, job_state_name(kept->state),
                            probably);
    switch (e->copies.state) {
    case DOWNSTREAM_FINISHED:
        return " By TiCDC's log it has finished downstream.";
    case DOWNSTREAM_RUNNING:
        return " It was still running downstream when TiCDC last looked.";
    case DOWNSTREAM_ABSENT:
        return " It never arrived: the downstream has no job for it.";
    case DOWNSTREAM_UNKNOWN:
        return arena_printf(memory, " What became of it downstream is unknown%s%s.", e->why_unknown ? ": " : "",
                            e->why_unknown ? e->why_unknown : "");
    default:
        return "";
    }
}

void cdc_add_copies(const case_model *c, finding *f, const cdc_copies *copies)
{
    json_put_text(finding_data(f, "downstream"), NULL, downstream_state_name(copies->state));
    const job_row *kept = kept_job(copies);
    json_writer *surplus = finding_data(f, "cancel_jobs");
    json_begin_array(surplus, NULL);
    FOR_EACH(next, *copies) {
        const job_row *job = *next;
        finding_job(f, job->id);
        cite_job(c, f, job);
        if (job != kept && is_unfinished(job))
            json_put_int(surplus, NULL, job->id);
    }
    json_end_array(surplus);
}

void cdc_advise_on_copies(const case_model *c, finding *f, const cdc_copies *copies)
{
    const job_row *kept = kept_job(copies);
    buf surplus = {0};
    size_t applied = 0;
    FOR_EACH(job, *copies) {
        applied += job_state_succeeded((*job)->state);
        if (*job != kept && is_unfinished(*job))
            buf_printf(&surplus, "%s%" PRId64, surplus.len ? ", " : "", (*job)->id);
    }
    if (surplus.len) {
        finding_advise(f, "Keep job %" PRId64 ", and cancel its copies downstream:", kept->id);
        finding_command(f, "ADMIN CANCEL DDL JOBS %s;", buf_text(&surplus));
    }
    buf_free(&surplus);
    if (applied < 2)
        return;
    query_shape shape = job_query_shape(slice_of(job_detail_of(c, kept)->query), f->memory);
    if (kept->type == JOB_EXCHANGE_PARTITION) {
        finding_advise(
            f, "The exchange ran %zu times, and each run swaps the rows again. Compare both tables with the upstream.",
            applied);
    } else if (shape.index_is_unnamed && kept->db && kept->table) {
        finding_advise(f, "Each of the %zu runs added an index. Drop all but the first:", applied);
        finding_command(f, "SHOW INDEX FROM %s;", quote_sql_table(f->memory, kept->db, kept->table));
    } else {
        finding_advise(f, "It ran %zu times. Compare the table's definition with the upstream's.", applied);
    }
}

void cdc_advise_export(finding *f)
{
    finding_advise(f, "Export the downstream's jobs as a user who sees all of them, and add --downstream jobs.txt "
                      "(for MySQL, look at SHOW PROCESSLIST and the table):");
    finding_command(f, "brlint facts-sql --downstream | mysql --force -h HOST -P 4000 -u root -p > jobs.txt");
}

void cdc_advise_skipping(finding *f, const cdc_episode *e, const cdc_setup *setup)
{
    const char *known = setup->feed.skipped_start_ts;
    finding_advise(f, "Skip the DDL%s. Under [filter] in the changefeed's whole configuration, changefeed.toml:",
                   e->start_ts ? "" : ", by the startTs that cdc.log gives for it");
    finding_command(f, "ignore-txn-start-ts = [%s%s%s]", known ? known : "", known ? ", " : "",
                    e->start_ts ? arena_printf(f->memory, "%" PRIu64, e->start_ts) : "START_TS");
    finding_advise(f, "Apply that, and resume:");
    cdc_command(f, setup, "update", "--config changefeed.toml");
    cdc_command(f, setup, "resume", "");
}

static void advise_on_kept_job(finding *f, const job_row *kept)
{
    if (kept->state == JOB_PAUSED || kept->state == JOB_PAUSING) {
        finding_advise(f, "Resume the paused job downstream, and wait until it is synced:");
        finding_command(f, "ADMIN RESUME DDL JOBS %" PRId64 ";", kept->id);
    } else if (is_unfinished(kept)) {
        finding_advise(f, "Wait until downstream job %" PRId64 " is synced.", kept->id);
    }
}

void cdc_advise_on_resends(const case_model *c, finding *f, const cdc_episode *e, const cdc_setup *setup)
{
    downstream_state state = e->copies.state;
    const job_row *kept = kept_job(&e->copies);
    if (!e->is_closed && !e->has_failed_changefeed) {
        finding_advise(f, "Pause the changefeed, so that it sends no more copies:");
        cdc_command(f, setup, "pause", "");
    }
    if (state == DOWNSTREAM_UNKNOWN)
        cdc_advise_export(f);
    if (kept) {
        cdc_advise_on_copies(c, f, &e->copies);
        advise_on_kept_job(f, kept);
    }
    if (e->timeout.text)
        cdc_advise_timeouts(f, setup, e->last_seen - e->first_seen);
    if (e->is_closed) {
        if (!f->remedy.count)
            finding_advise(f, "Nothing to do: TiCDC has gone on.");
    } else if (state == DOWNSTREAM_FAILED || state == DOWNSTREAM_ABSENT) {
        finding_advise(f, "Do not skip it: %s, and TiCDC sends it again.",
                       state == DOWNSTREAM_FAILED ? "fix what failed it downstream, resume" : "resume");
        cdc_command(f, setup, "resume", "");
    } else {
        if (state == DOWNSTREAM_UNKNOWN)
            finding_advise(f, "Cancel all copies but the first. Go on only when that one has finished downstream.");
        cdc_advise_skipping(f, e, setup);
    }
}
