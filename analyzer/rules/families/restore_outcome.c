/* How the runs in BR's log ended, and what they left undone without failing. */
#include "analyzer/rules/family.h"
#include "analyzer/rules/logs/failure.h"
#include "analyzer/rules/logs/run_summary.h"

static const rule outcome_rules[] = {
    {.id = "checksum-mismatch", .group = "restore", .cost = COST_SILENT_HARM, .needs = NEEDS_RESTORE_LOG},
    {.id = "restore-failed", .group = "restore", .cost = COST_FAILS_LATE, .needs = NEEDS_RESTORE_LOG},
    {.id = "restore-incomplete", .group = "restore", .cost = COST_ADVICE, .needs = NEEDS_RESTORE_LOG},
    {0},
};

/* What BR only logs, and then goes on to report success. */
typedef struct {
    const char *record, *rule;
    severity level;
    const char *message, *advice;
} quiet_fault;

static const quiet_fault quiet_faults[] = {
    {"br.nothing-selected", "filter-matches-nothing", SEV_WARNING,
     "BR restored nothing and reported success: its filter selected no database or table.",
     "Correct -f. `brlint check BACKUP -f RULE` shows what a rule selects."},
    {"br.no-checksum", "checksum-skipped", SEV_NOTE,
     "BR did not verify the tables for which the backup has no checksum.",
     "Nothing, if they are empty. Else `brlint verify BACKUP --level rows` checks their files."},
    {"br.ddl-skipped", "incremental-ddl-skipped", SEV_WARNING,
     "BR skipped DDL jobs of the incremental backup that have no query text.",
     "Compare the restored schema with the source's."},
    {"br.replica-dropped", "tiflash-replica-dropped", SEV_WARNING,
     "BR removed the TiFlash replica setting of tables that ask for more replicas than the target has TiFlash stores.",
     "Add TiFlash stores, then run ALTER TABLE ... SET TIFLASH REPLICA for each table."},
    {"br.replica-not-reset", "tiflash-replica-dropped", SEV_WARNING,
     "BR could not set the TiFlash replicas of some tables again after the log restore.",
     "Run the statements in BR's warnings by hand."},
    {"br.statistics-failed", "statistics-absent", SEV_NOTE, "BR could not load the statistics of some tables.",
     "Run ANALYZE TABLE on the restored tables."},
    {"br.merge-failed", "system-table-incompatible", SEV_ERROR,
     "BR could not merge a system table into the target's, so its accounts or privileges were not restored.",
     "Create those accounts and grants by hand."},
};

static void report_quiet_fault(const case_model *c, const restore_run *run, const quiet_fault *fault, result *out)
{
    finding *f = NULL;
    FOR_EACH(next, run->records) {
        const log_record_row *record = *next;
        if (!log_record_is(record, fault->record))
            continue;
        if (!f) {
            f = finding_add(out, fault->rule, fault->level, CERTAINTY_OBSERVED, "%s", fault->message);
            finding_advise(f, "%s", fault->advice);
        }
        failure_add_tables(c, record, f);
        finding_evidence(f, record->at, "%s", record->text);
    }
}

static void add_open_jobs(const restore_log *log, const restore_run *run, finding *f)
{
    FOR_EACH(job, log->jobs)
        if (job->run == (uint32_t)(run - log->runs.items) && job->outcome == LOGGED_OPEN && job->latest) {
            finding_job(f, job->id);
            finding_evidence(f, job->latest->at, "%s", job->latest->text);
        }
}

static void report_missing_end(const case_model *c, const restore_log *log, const restore_run *run, result *out)
{
    const log_record_row *last = run->records.items[run->records.count - 1];
    const log_record_row *bar = run_last_record(run, "br.progress");
    const char *progress = bar ? log_record_text(c, bar, "progress") : NULL;
    finding *f = finding_add(out, "restore-incomplete", SEV_WARNING, CERTAINTY_OBSERVED,
                             "BR's log ends before its restore does%s%s: BR is still running, hangs or was killed, or "
                             "the log is cut.",
                             progress ? ", at " : "", progress ? progress : "");
    add_open_jobs(log, run, f);
    finding_evidence(f, last->at, "%s", last->text);
    json_put_text(finding_data(f, "br_release"), NULL, run->release);
    json_put_text(finding_data(f, "progress"), NULL, progress);
    json_put_text(finding_data(f, "last_seen"), NULL, run->last_seen ? moment_iso(run->last_seen).text : NULL);
    json_put_text(finding_data(f, "last_error"), NULL,
                  run->first_cause ? log_record_text(c, run->first_cause, "innermost") : NULL);
    finding_advise(f, "Add the rest of the log, with its rotated files, or what BR printed last.");
    if (f->jobs.count)
        finding_advise(
            f,
            "If BR hangs, see whether its jobs move in ADMIN SHOW DDL JOBS, and that BR is of the target's release.");
}

static void report_missing_lines(location at, const char *text, const char *what, result *out)
{
    finding *f = finding_add(out, "restore-incomplete", SEV_WARNING, CERTAINTY_OBSERVED,
                             "BR's log %s, so it cannot show that no DDL history was lost.", what);
    finding_evidence(f, at, "%s", text);
    finding_advise(f, "Give the whole log, unfiltered and with its rotated files.");
}

static bool cannot_lose_history(const case_model *c)
{
    return !c->settings.target_is_assumed && !release_has(c->settings.target, OWNER_COMMITS_CANCELLED_TABLES);
}

/* Lines that only BR writes, which no start or ending of a run accounts for. */
static void report_stray_lines(const case_model *c, const restore_log *log, result *out)
{
    const char *what = "has only lines from the middle of a restore";
    FOR_EACH(job, log->jobs)
        if (job->latest && job->is_from_br && job->run == NO_ROW && job->type != JOB_CREATE_SCHEMA &&
            (job->outcome == LOGGED_OPEN || job->outcome == LOGGED_FAILED) && !log->runs.count) {
            report_missing_lines(job->latest->at, job->latest->text, what, out);
            return;
        }
    for (uint32_t input = 0; input < input_rows(c).count && !log->runs.count; input++)
        if (text_equal(input_at(c, input)->kind, "br-log") && !input_at(c, input)->is_downstream)
            report_missing_lines((location){input, 0}, "no start and no ending of a run", what, out);
}

static void check_outcomes(const case_model *c, result *out)
{
    enum { MOST_UNFINISHED_SHOWN = 20 };
    const restore_log *log = restore_log_of(c);
    size_t restores = 0;
    size_t unfinished = 0;
    for (size_t number = log->runs.count; number-- > 0;) {
        const restore_run *run = &log->runs.items[number];
        if (!run->is_restore)
            continue;
        restores++;
        for (size_t i = 0; i < COUNT_OF(quiet_faults); i++)
            report_quiet_fault(c, run, &quiet_faults[i], out);
        if (run->ending == RUN_UNFINISHED && unfinished++ < MOST_UNFINISHED_SHOWN)
            report_missing_end(c, log, run, out);
        else if (run->ending == RUN_SUCCEEDED && run->lacks_lines && !cannot_lose_history(c))
            report_missing_lines(run->records.items[0]->at, run->records.items[0]->text,
                                 "lacks lines about the creation of tables", out);
    }
    if (log->unexplained_splits.count && !cannot_lose_history(c))
        report_missing_lines(log->unexplained_splits.items[0]->at, log->unexplained_splits.items[0]->text,
                             "has a split, but not the lines about its job", out);
    report_stray_lines(c, log, out);
    failures_report(c, log, out);
    run_summary_report(c, log, out);

    for (const rule *r = outcome_rules; r->id && restores; r++) {
        if (unfinished)
            check_leave_uncleared(out, r->id, "needs BR's whole log of the restore");
        else
            check_ran(out, r->id);
    }
    if (restores) {
        result_rely_on(out, SETTING_BR);
        result_rely_on(out, SETTING_DDL_BATCH_SIZE);
        result_rely_on(out, SETTING_ENTRY_SIZE_LIMIT);
    }
}

const rule_family restore_outcome_family = {.rules = outcome_rules, .check = check_outcomes};
