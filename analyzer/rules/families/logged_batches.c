/* The batch-* faults as the logs show them. Their predictions are in batch.c. */
#include "analyzer/model/drainer.h"
#include "analyzer/model/restore_log.h"
#include "analyzer/rules/family.h"

typedef VEC(const logged_job *) job_selection;

/* BR drops its staging databases at the end, so their tables concern no drainer. */
static bool is_staging_job(const logged_job *job)
{
    return slice_starts_with_nocase(slice_of(job->db), "__TiDB_BR_Temporary_");
}

static job_selection jobs_with_fate(const restore_log *log, table_fate fate)
{
    job_selection jobs = {0};
    FOR_EACH(job, log->jobs)
        if (job->latest && job->fate && (is_staging_job(job) ? FATE_ROLLED_BACK : job->fate) == fate)
            *vec_push(&jobs) = job;
    return jobs;
}

static void cite(finding *f, const log_record_row *record)
{
    if (record)
        finding_evidence(f, record->at, "%s", record->text);
}

static void put_job(json_writer *w, const logged_job *job)
{
    json_begin_object(w, NULL);
    json_put_int(w, "job", job->id);
    json_put_text(w, "db", job->db);
    json_put_known_int(w, "table_count", job->table_count);
    json_put_known_int(w, "last_table_id", job->table_id);
    json_put_known_int(w, "size", job->size);
    json_begin_array(w, "tables");
    for (uint32_t i = 0; i < job->held_count; i++)
        if (job->held[i].name)
            json_put_text(w, NULL, job->held[i].name);
    json_end_array(w);
    json_end_object(w);
}

static void show_jobs(finding *f, const job_selection *jobs)
{
    const logged_job *first = jobs->items[0];
    json_put_text(finding_data(f, "owner"), NULL,
                  release_is_known(first->owner) ? release_text(first->owner).text : NULL);
    json_put_known_int(finding_data(f, "limit"), NULL, first->limit);
    json_writer *list = finding_data(f, "cancelled");
    json_begin_array(list, NULL);
    FOR_EACH(job, *jobs)
        put_job(list, *job);
    json_end_array(list);
    FOR_EACH(job, *jobs) {
        finding_job(f, (*job)->id);
        cite(f, (*job)->too_large);
        cite(f, (*job)->answered);
        cite(f, (*job)->reaction);
    }
}

typedef struct {
    uint64_t named, at_least;
    bool is_exact;
    moment last_lost;
} loss_tally;

static loss_tally tally_losses(const job_selection *jobs)
{
    loss_tally tally = {.is_exact = true};
    FOR_EACH(next, *jobs) {
        const logged_job *job = *next;
        for (uint32_t i = 0; i < job->held_count; i++)
            tally.named += job->held[i].name != NULL;
        tally.at_least += MAX_OF(MAX_OF(job->table_count, job->held_count), 1U);
        tally.is_exact &= job->table_count || job->holds_no_more;
        tally.last_lost = MAX_OF(tally.last_lost, job->last_seen);
    }
    return tally;
}

static void advise_on_loss(const case_model *c, finding *f, bool is_sure, bool knows_all_tables)
{
    if (!is_sure)
        finding_advise(f, "Settle it: add the log of the TiDB that was DDL owner, or the output of `brlint facts-sql`, "
                          "or give that TiDB's release at the time as --target.");
    else if (!knows_all_tables)
        finding_advise(f, "To name every table, add BR's log of this restore, or the output of `brlint facts-sql`.");
    if (c->settings.drainer_use != DRAINER_NONE) {
        finding_advise(f, "While a drainer runs, do not ALTER, DROP or write to these tables: the first such change "
                          "stops it for good, and its filters do not help.");
        drainer_advise_snapshot(c, f);
    }
    finding_advise(f, "Before the next restore, run `brlint check` on the backup for a safe --ddl-batch-size.");
}

static void report_loss(const case_model *c, result *out, const job_selection *jobs, bool is_sure)
{
    loss_tally tally = tally_losses(jobs);
    bool knows_all_tables = tally.is_exact && tally.named == tally.at_least;
    finding *f =
        finding_add(out, "batch-loses-history", lost_history_severity(c, tally.last_lost),
                    is_sure ? CERTAINTY_OBSERVED : CERTAINTY_POSSIBLE,
                    "DDL history %s %s%s: %s cancelled as too large, and %s. A drainer never learns of such a table.",
                    is_sure ? "lost" : "may have lost", tally.is_exact ? "" : "at least ",
                    human_count(tally.at_least, "table").text,
                    arena_printf(&out->memory, "%s %s", human_count(jobs->count, "create job").text,
                                 plural(jobs->count, "was", "were")),
                    jobs->items[0]->fate_basis);
    FOR_EACH(job, *jobs)
        for (const table_ref *table = (*job)->held; table && table < (*job)->held + (*job)->held_count; table++)
            if (table->name)
                finding_table(f, table->db ? table->db : (*job)->db, table->name, table->id);
    show_jobs(f, jobs);
    json_put_bool(finding_data(f, "tables_complete"), NULL, knows_all_tables);
    advise_on_loss(c, f, is_sure, knows_all_tables);
    drainer_rely_on(out);
}

static void report_rollback(result *out, const job_selection *jobs)
{
    bool looks_committed = false;
    FOR_EACH(job, *jobs)
        looks_committed |= (*job)->conduct == CONDUCT_COMMITTED && !is_staging_job(*job);
    const logged_job *first = jobs->items[0];
    finding *f = finding_add(out, "batch-cancelled-job", SEV_NOTE, CERTAINTY_OBSERVED,
                             "%s %s cancelled as too large. No history is lost: %s.",
                             human_count(jobs->count, "create job").text, plural(jobs->count, "was", "were"),
                             is_staging_job(first) ? "BR drops those tables again" : first->fate_basis);
    show_jobs(f, jobs);
    finding_advise(f, looks_committed ? "Make sure of that release: the next jobs found the tables to exist, as they "
                                        "do where history is lost. The output of `brlint facts-sql` settles it."
                                      : "Harmless in itself.");
}

static bool blocks_the_restore(const restore_log *log, const logged_job *job)
{
    return release_has(job->owner, OWNER_BLOCKS_AFTER_CANCEL) && job->type == JOB_CREATE_TABLES &&
           job->table_count != 1 && job->conduct != CONDUCT_ROLLED_BACK &&
           (job->run == NO_ROW || log->runs.items[job->run].ending != RUN_SUCCEEDED);
}

static void report_hang(const restore_log *log, result *out, const job_selection *rolled_back)
{
    job_selection jobs = {0};
    FOR_EACH(job, *rolled_back)
        if (blocks_the_restore(log, *job))
            *vec_push(&jobs) = *job;
    if (!jobs.count)
        return;
    const logged_job *first = jobs.items[0];
    finding *f =
        finding_add(out, "batch-blocks-ddl", SEV_ERROR, first->reaction ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                    "The restore hangs: on TiDB %s a create job that is cancelled as too large blocks every "
                    "later job for its tables, and the logs show none of them run.",
                    release_text(first->owner).text);
    show_jobs(f, &jobs);
    finding_advise(f, "Restart the TiDB that is DDL owner (ADMIN SHOW DDL names it), which should release the tables.");
    finding_advise(
        f, "Restore with a smaller --ddl-batch-size (`brlint check` on the backup gives a safe one), or upgrade to %s.",
        release_text(release_next_change(first->owner, OWNER_BLOCKS_AFTER_CANCEL)).text);
    vec_free(&jobs);
}

static void put_size(json_writer *w, const char *key, int64_t bytes)
{
    json_put_known_int(w, key, bytes == BATCH_NOT_WRITTEN ? 0 : bytes);
}

static void put_tree(const restore_log *log, json_writer *w)
{
    json_begin_array(w, NULL);
    FOR_EACH(node, log->tree) {
        json_begin_object(w, NULL);
        json_put_text(w, "db", node->db);
        json_put_known_int(w, "table_count", node->attempt.count);
        json_put_int(w, "depth", node->attempt.depth);
        put_size(w, "submit_bytes", node->attempt.submit_bytes);
        put_size(w, "update_bytes", node->attempt.update_bytes);
        json_put_text(w, "outcome", batch_outcome_name(node->attempt.outcome));
        json_put_known_int(w, "job", node->job_id);
        json_end_object(w);
    }
    json_end_array(w);
}

static void report_splits(const case_model *c, const restore_log *log, result *out)
{
    log_record_order splits = {0};
    FOR_EACH(split, log->splits)
        if (log_record_number(c, *split, "tables") != 1)
            *vec_push(&splits) = *split;
    if (!splits.count)
        return;
    finding *f = finding_add(out, "batch-split", SEV_NOTE, CERTAINTY_OBSERVED,
                             "BR split a batch of tables that was too large for one DDL job, %s.",
                             splits.count == 1 ? "once" : human_count(splits.count, "time").text);
    json_put_int(finding_data(f, "splits"), NULL, (int64_t)splits.count);
    put_tree(log, finding_data(f, "batches"));
    FOR_EACH(split, splits)
        cite(f, *split);
    finding_advise(f, "Harmless in itself.");
    vec_free(&splits);
}

static bool shows_all_table_creation(const restore_log *log)
{
    bool has_restore = false;
    FOR_EACH(run, log->runs) {
        if (run->is_restore && (run->ending == RUN_UNFINISHED || run->lacks_lines))
            return false;
        has_restore |= run->is_restore && (run->banner || run_last_record(run, "br.create-tables"));
    }
    return has_restore && !log->unexplained_splits.count;
}

static void check_logged_batches(const case_model *c, result *out)
{
    static const char *const ids[] = {"batch-split", "batch-cancelled-job", "batch-loses-history",
                                      "batch-restore-fails", "batch-blocks-ddl"};
    const restore_log *log = restore_log_of(c);
    for (size_t i = 0; i < COUNT_OF(ids) && c->settings.phase == PHASE_AFTER && log->runs.count; i++) {
        if (shows_all_table_creation(log) && !case_has_partial_input(c, "br-log"))
            check_ran(out, ids[i]);
        else
            check_leave_uncleared(out, ids[i], "needs BR's whole log of the restore");
    }

    report_splits(c, log, out);
    for (table_fate fate = FATE_LOST; fate > FATE_NONE; fate--) {
        job_selection jobs = jobs_with_fate(log, fate);
        if (jobs.count && fate == FATE_ROLLED_BACK) {
            report_rollback(out, &jobs);
            report_hang(log, out, &jobs);
        } else if (jobs.count) {
            report_loss(c, out, &jobs, fate == FATE_LOST);
        }
        vec_free(&jobs);
    }
}

const rule_family logged_batches_family = {.check = check_logged_batches};
