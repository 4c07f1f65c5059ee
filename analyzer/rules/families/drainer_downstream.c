/* What a restore puts into the cluster without the drainer's downstream ever getting it. */
#include "analyzer/model/audit.h"
#include "analyzer/model/backup_selection.h"
#include "analyzer/model/drainer.h"
#include "analyzer/model/drainer_filter.h"
#include "analyzer/model/restore_log.h"
#include "analyzer/rules/citation.h"
#include "analyzer/rules/family.h"

#include <inttypes.h>

#define RULE "restore-not-replicated"

typedef struct {
    drainer_filter *filter;
    VEC(table_ref) tables;
    size_t seen;             /* with those that the filters leave out */
    const job_row *last_job; /* of the restore */
    const restore_run *run;  /* the last that created tables */
    location at;
} restored;

static void add_table(restored *r, table_ref table, location at)
{
    if (database_is_system(table.db))
        return;
    r->at = r->seen++ ? r->at : at;
    if (drainer_replicates(r->filter, table.db, table.name))
        *vec_push(&r->tables) = table;
}

static void add_backup(const case_model *c, const backup_selection *selection, restored *r)
{
    const backup_row *backup = backup_at(c, selection->backup);
    for (uint32_t row = backup->first_table; row < backup->first_table + backup->table_count; row++) {
        const backup_table_row *table = backup_table_at(c, row);
        if (selection->tables[row])
            add_table(r, (table_ref){backup_table_database(c, table)->name, table->name}, (location){backup->input, 0});
    }
}

/* Without the query, a `create tables` job is the only sign of BR. */
static void add_history(const case_model *c, const history_audit *audit, restored *r, bool adds_tables)
{
    FOR_EACH(next, history_of(c, CLUSTER_RESTORED)->jobs) {
        const job_row *job = *next;
        bool is_brs = job_shows(c, job, FIELD_QUERY) ? job->flags & JOB_IS_FROM_BR : job->type == JOB_CREATE_TABLES;
        if (!is_brs || !job_type_creates_tables(job->type))
            continue;
        r->last_job = job;
        if (!adds_tables || !job_state_succeeded(job->state))
            continue;
        if (job->table)
            add_table(r, (table_ref){job->db, job->table, job->table_id}, job->at);
        FOR_EACH(name, job_names(c, job))
            add_table(r, (table_ref){job->db, name->name, name->id}, job->at);
    }
    FOR_EACH(missing, audit->missing)
        if (adds_tables && missing->kind == MISSING_SHOWN && missing->object.name)
            add_table(r, missing->object, missing->at);
}

static void advise(const case_model *c, const restored *r, finding *f)
{
    finding_advise(f, "Before anything writes to them, load them downstream by other means: restore the same backup "
                      "there, or copy them with Dumpling.");
    uint64_t start_ts = r->run && r->run->summary ? log_record_tso(c, r->run->summary, "restore-ts") : 0;
    if (!start_ts) {
        json_put_null(finding_data(f, "start_ts"), NULL);
        finding_advise(
            f, "Start a new drainer after the restore%s: set initial-commit-ts to the RestoreTS in BR's summary.",
            r->last_job ? arena_printf(f->memory, ", whose last job is %" PRId64, r->last_job->id) : "");
        return;
    }
    json_put_big(finding_data(f, "start_ts"), NULL, start_ts);
    finding_advise(f, "Start a new drainer at the restore's RestoreTS. At the top of drainer.toml:");
    finding_command(f, "initial-commit-ts = %" PRIu64, start_ts);
}

static void report(const case_model *c, const restored *r, result *out)
{
    const char *sink = claim_value(c, "drainer.db-type");
    bool skips_batches = (!sink || text_equal(sink, "mysql") || text_equal(sink, "tidb")) &&
                         c->settings.ddl_batch_size > 1 &&
                         (!release_is_known(c->settings.br) || release_has(c->settings.br, BR_CREATES_IN_BATCHES));
    finding *f =
        finding_add(out, RULE, SEV_WARNING, CERTAINTY_CERTAIN,
                    "The restored rows%s%s never reach the drainer's downstream, since BR writes past the binlog.%s",
                    r->tables.count ? " of " : "", r->tables.count ? human_count(r->tables.count, "table").text : "",
                    skips_batches ? " Nor are tables that BR creates in batches created there." : "");
    FOR_EACH(table, r->tables)
        finding_table(f, table->db, table->name, table->id);
    if (r->seen)
        finding_evidence(f, r->at, "%s restored, of which the drainer's filters let %s through",
                         human_count(r->seen, "table").text, human_number(r->tables.count).text);
    else
        cite_record(f, r->run->records.items[0]);
    if (drainer_filter_bad_pattern(r->filter))
        result_assume(
            out, "drainer-filter", "every table",
            arena_printf(f->memory, "the pattern %s does not compile", drainer_filter_bad_pattern(r->filter)));
    advise(c, r, f);
    result_rely_on(out, SETTING_DRAINER);
}

static void check_downstream(const case_model *c, result *out)
{
    if (c->settings.drainer_use == DRAINER_NONE)
        check_rule_out(out, RULE, "applies only with a drainer");
    if (c->settings.drainer_use != DRAINER_IN_USE)
        return;
    const backup_selection *selection = backup_selection_of(c);
    const history_audit *audit = history_audit_of(c);
    bool has_backup = selection && selection->backup != NO_ROW;
    restored r = {drainer_filter_new(c)};
    if (has_backup)
        add_backup(c, selection, &r);
    if (audit && (!has_backup || c->settings.phase == PHASE_AFTER))
        add_history(c, audit, &r, !has_backup);
    FOR_EACH(run, restore_log_of(c)->runs)
        if (run->is_restore && run->tables_created && c->settings.phase == PHASE_AFTER)
            r.run = run;

    if (r.tables.count || (r.run && !r.seen))
        report(c, &r, out);
    else if (has_backup ? backup_at(c, selection->backup)->is_whole : audit && audit->extent.is_whole)
        check_ran(out, RULE);
    else
        check_skip(out, RULE, "needs " NEEDS_BACKUP);
    vec_free(&r.tables);
    drainer_filter_free(r.filter);
}

const rule_family drainer_downstream_family = {
    .rules =
        (const rule[]){{RULE, "drainer", COST_SILENT_HARM, "--drainer RELEASE, or the drainer's log or configuration"},
                       {0}},
    .check = check_downstream,
};
