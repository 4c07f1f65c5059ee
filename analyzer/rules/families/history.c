/* What DDL history lacks: successful create jobs, or part of itself. */
#include "analyzer/model/audit.h"
#include "analyzer/model/drainer.h"
#include "analyzer/rules/citation.h"
#include "analyzer/rules/family.h"

#include <inttypes.h>

#define NEEDS_WHOLE_HISTORY "needs the whole DDL history (brlint facts-sql)"

static void advise_whole_export(finding *f)
{
    finding_advise(f, "Export the whole history, with the list of tables, and run brlint on that:");
    finding_command(f, "brlint facts-sql | mysql --force -h HOST -P 4000 -u USER -p > facts.txt");
}

static void advise_on_lost_tables(const case_model *c, finding *f)
{
    if (f->severity == SEV_NOTE) {
        finding_advise(f, "Keep the drainer starting from its schema snapshot: from history it would not know them.");
    } else if (c->settings.drainer_use == DRAINER_NONE) {
        finding_advise(f, "Nothing reads this history today. A drainer added later must start from a schema snapshot.");
    } else {
        finding_advise(f, "Do not write to, alter or drop these tables yet: the first such change stops the drainer, "
                          "and its filters do not help.");
        drainer_advise_snapshot(c, f);
    }
}

static void report_harmless(const case_model *c, const history_audit *audit, size_t count, result *out)
{
    finding *f = finding_add(out, "history-cancelled-create", SEV_NOTE, CERTAINTY_OBSERVED,
                             "%s in DDL history %s cancelled, but nothing shows a table left without a successful job.",
                             human_count(count, "create job").text, plural(count, "is", "are"));
    f->cause = "harmless";
    finding_advise(f, "Nothing to do: a drainer passes over cancelled jobs.");
    FOR_EACH(cancelled, audit->cancelled)
        if (cancelled->harm == HARM_NONE) {
            finding_job(f, cancelled->job->id);
            cite_job(c, f, cancelled->job);
        }
}

static void report_harmful(const case_model *c, const history_audit *audit, size_t count, bool is_shown, result *out)
{
    finding *f = finding_add(out, "history-cancelled-create", lost_history_severity(c, audit->lost_by),
                             is_shown ? CERTAINTY_OBSERVED : CERTAINTY_POSSIBLE,
                             "%s in DDL history %s cancelled, but %s tables %s, with no successful job.",
                             human_count(count, "create job").text, plural(count, "is", "are"),
                             plural(count, "its", "their"), is_shown ? "exist" : "may exist all the same");
    FOR_EACH(cancelled, audit->cancelled) {
        if (cancelled->harm == HARM_NONE)
            continue;
        finding_job(f, cancelled->job->id);
        cite_job(c, f, cancelled->job);
        if (cancelled->table.name && !database_is_system(cancelled->table.db))
            finding_table(f, cancelled->table.db, cancelled->table.name, cancelled->table.id);
    }
    if (!audit->knows_tables || !is_shown)
        advise_whole_export(f);
    if (audit->missing.count)
        finding_advise(f, "Follow the steps under history-missing-create.");
    else
        advise_on_lost_tables(c, f);
    drainer_rely_on(out);
}

static void check_cancelled(const case_model *c, const history_audit *audit, result *out)
{
    size_t counts[HARM_SHOWN + 1] = {0};
    FOR_EACH(cancelled, audit->cancelled)
        counts[cancelled->harm]++;
    if (audit->extent.is_whole && !audit->newer.object.name)
        check_ran(out, "history-cancelled-create");
    else
        check_leave_uncleared(out, "history-cancelled-create", NEEDS_WHOLE_HISTORY);
    if (counts[HARM_POSSIBLE] || counts[HARM_SHOWN])
        report_harmful(c, audit, counts[HARM_POSSIBLE] + counts[HARM_SHOWN], counts[HARM_SHOWN], out);
    if (counts[HARM_NONE])
        report_harmless(c, audit, counts[HARM_NONE], out);
    if (audit->rests_on_owner)
        result_rely_on(out, SETTING_TARGET);
}

static const struct {
    const char *cause, *sequel;
    certainty sureness;
} missing_kinds[MISSING_KIND_COUNT] = {
    [MISSING_SHOWN] = {"", "", CERTAINTY_OBSERVED},
    [MISSING_AFTER_EXPORT] = {"after-export", " The ids are newer than every job, so the export may only be too old.",
                              CERTAINTY_POSSIBLE},
    [MISSING_IF_RESTORED] =
        {"backup", " Only the backup shows that, so the restore may have left them out, or not have come so far.",
         CERTAINTY_POSSIBLE},
    [MISSING_UNDER_NEW_ID] = {"new-id", NULL, CERTAINTY_CERTAIN},
};

static finding *begin_missing(const case_model *c, const history_audit *audit, missing_kind kind, result *out)
{
    size_t tables = 0;
    size_t databases = 0;
    FOR_EACH(missing, audit->missing) {
        tables += missing->kind == kind && missing->object.name;
        databases += missing->kind == kind && !missing->object.name;
    }
    size_t count = tables + databases;
    if (!count || (kind == MISSING_UNDER_NEW_ID && c->settings.drainer_use == DRAINER_NONE))
        return NULL;
    if (kind == MISSING_UNDER_NEW_ID)
        return finding_add(out, "history-missing-create",
                           c->settings.drainer_use == DRAINER_IN_USE ? SEV_ERROR : SEV_WARNING, CERTAINTY_CERTAIN,
                           "A drainer loses track of %s: an exchange or a rename of several tables left no create job "
                           "that it can follow.",
                           human_count(tables, "table").text);
    return finding_add(out, "history-missing-create", lost_history_severity(c, audit->lost_by),
                       missing_kinds[kind].sureness, "%s%s%s%s %s, but no successful job in DDL history created %s.%s",
                       audit->knows_tables ? "" : "At least ", tables ? human_count(tables, "table").text : "",
                       tables && databases ? " and " : "", databases ? human_count(databases, "database").text : "",
                       plural(count, "exists", "exist"), plural(count, "it", "them"), missing_kinds[kind].sequel);
}

static void report_missing(const case_model *c, const history_audit *audit, missing_kind kind, result *out)
{
    finding *f = begin_missing(c, audit, kind, out);
    if (!f)
        return;
    f->cause = missing_kinds[kind].cause;
    FOR_EACH(missing, audit->missing) {
        table_ref object = missing->object;
        if (missing->kind != kind)
            continue;
        finding_table(f, object.db, object.name, object.id);
        if (missing->job)
            cite_job(c, f, missing->job);
        else
            finding_evidence(f, missing->at, "%s%s%s is %s", object.db ? object.db : "?", object.name ? "." : "",
                             object.name ? object.name : "",
                             text_equal(input_at(c, missing->at.input)->kind, "backup") ? "in the backup" : "listed");
    }
    FOR_EACH(cancelled, audit->cancelled)
        if (kind == MISSING_SHOWN && cancelled->harm != HARM_NONE)
            finding_job(f, cancelled->job->id);
    if (f->certainty == CERTAINTY_POSSIBLE)
        advise_whole_export(f);
    advise_on_lost_tables(c, f);
    drainer_rely_on(out);
}

static void check_missing(const case_model *c, const history_audit *audit, result *out)
{
    if (!audit_is_complete(audit))
        check_leave_uncleared(out, "history-missing-create", NEEDS_WHOLE_HISTORY);
    else if (!audit->knows_tables || audit->has_unjudged_tables)
        check_skip(out, "history-missing-create", "needs the list of tables (brlint facts-sql)");
    else
        check_ran(out, "history-missing-create");
    for (missing_kind kind = 0; kind < MISSING_KIND_COUNT; kind++)
        report_missing(c, audit, kind, out);
}

static const char *shortfall(const history_extent *extent, arena *memory)
{
    if (!extent->oldest)
        return "it holds no finished job";
    if (extent->unsound)
        return extent->unsound->is_filtered ? "its query picks some of the jobs" : "it leaves out the newest jobs";
    if (extent->ends_in_bootstrap)
        return "it ends before the cluster's bootstrap did, so the newer pages are missing";
    if (extent->before_gap)
        return arena_printf(memory, "nothing shows what lies between jobs %" PRId64 " and %" PRId64,
                            extent->before_gap->id, extent->oldest->id);
    return arena_printf(memory, "it starts at job %" PRId64 ", after the cluster's bootstrap", extent->oldest->id);
}

static void report_newer_table(const history_audit *audit, result *out)
{
    table_ref table = audit->newer.object;
    finding *f = finding_add(out, "history-incomplete", SEV_WARNING, CERTAINTY_OBSERVED,
                             "The export ends at job %" PRId64
                             ", but a system table was created later, so the newer jobs are missing.",
                             audit->extent.newest->id);
    f->cause = "too-old";
    finding_evidence(f, audit->newer.at, "%s.%s is listed", table.db ? table.db : "?", table.name);
    advise_whole_export(f);
}

static void check_extent(const case_model *c, const history_audit *audit, result *out)
{
    const history_extent *extent = &audit->extent;
    check_ran(out, "history-incomplete");
    if (audit->newer.object.name)
        report_newer_table(audit, out);
    if (audit->in_doubt) {
        finding *f = finding_add(out, "history-incomplete", SEV_WARNING, CERTAINTY_OBSERVED,
                                 "This form of export does not show which table job %" PRId64
                                 " (%s) changed, so it cannot tell whether a drainer knows that table.",
                                 audit->in_doubt->id, job_type_name(audit->in_doubt->type));
        f->cause = "ids";
        finding_job(f, audit->in_doubt->id);
        cite_job(c, f, audit->in_doubt);
        finding_advise(f, "Export the history as JSON, which has every table id:");
        finding_command(f, "curl http://HOST:10080/ddl/history > history.json");
    }
    /* The reader has reported a flawed export, with the place and the cause. */
    const history_view *history = history_of(c, CLUSTER_RESTORED);
    const history_export_row *export = extent->unsound ? extent->unsound : history->exports.items[0];
    if (extent->is_whole || (export->is_flawed && (extent->unsound || !extent->oldest)))
        return;
    finding *f = finding_add(out, "history-incomplete", SEV_WARNING, CERTAINTY_OBSERVED,
                             "The export, of %s, is only part of the DDL history: %s.",
                             human_count(history->jobs.count, "job").text, shortfall(extent, &out->memory));
    f->cause = "window";
    if (extent->oldest && !extent->unsound)
        cite_job(c, f, extent->oldest);
    else
        finding_evidence(f, export->at, "%s", export->statement ? export->statement : "the export starts here");
    json_put_known_int(finding_data(f, "first_job"), NULL, extent->oldest ? extent->oldest->id : 0);
    json_put_known_int(finding_data(f, "last_job"), NULL, extent->newest ? extent->newest->id : 0);
    advise_whole_export(f);
}

static void check_history(const case_model *c, result *out)
{
    const history_audit *audit = history_audit_of(c);
    if (!audit)
        return;
    check_missing(c, audit, out);
    check_cancelled(c, audit, out);
    check_extent(c, audit, out);
}

const rule_family history_family = {
    .rules =
        (const rule[]){
            {"history-missing-create", "history", COST_SILENT_HARM, NEEDS_HISTORY},
            {"history-cancelled-create", "history", COST_SILENT_HARM, NEEDS_HISTORY},
            {"history-incomplete", "history", COST_ADVICE, NEEDS_HISTORY},
            {0},
        },
    .check = check_history,
};
