#include "analyzer/rules/cdc/forecast.h"

#include "analyzer/model/backup_selection.h"
#include "analyzer/model/forecast.h"
#include "analyzer/model/history_extent.h"
#include "analyzer/rules/citation.h"
#include "formats/history/job_query.h"

#include <inttypes.h>

#define WRITE_TIMEOUT_GRACE (5 * MICROS_PER_SECOND)

typedef struct {
    const case_model *c;
    const cdc_setup *setup;
    history_extent extent;
    result *out;
} outlook;

typedef bool job_test(const outlook *o, const job_row *job);

/* Whether the changefeed has yet to pass the job, or may have. */
static bool ends_after(const outlook *o, const job_row *job, uint64_t ts)
{
    return job_latest_end(&o->extent, job) > moment_from_tso(ts);
}

static job_pointers select_jobs(const outlook *o, job_test *is_wanted)
{
    job_pointers jobs = {0};
    FOR_EACH(job, history_of(o->c, CLUSTER_RESTORED)->jobs)
        if (job_state_succeeded((*job)->state) && is_wanted(o, *job) && !database_is_system((*job)->db))
            *vec_push(&jobs) = *job;
    return jobs;
}

static void add_jobs(const outlook *o, finding *f, job_pointers *jobs)
{
    f->cause = o->setup->feed.id ? o->setup->feed.id : "";
    json_put_text(finding_data(f, "changefeed"), NULL, o->setup->feed.id);
    FOR_EACH(next, *jobs) {
        const job_row *job = *next;
        finding_job(f, job->id);
        cite_job(o->c, f, job);
        if (job->table)
            finding_table(f, job->db, job->table, job->table_id);
        FOR_EACH(name, job_names(o->c, job))
            if (name->role == NAME_CARRIED)
                finding_table(f, job->db, name->name, name->id);
    }
    vec_free(jobs);
    cdc_rely_on(o->out, o->setup);
}

static int64_t duration_of(const job_row *job)
{
    uint64_t began = job->started_ts ? job->started_ts : job->created_ts;
    return began && job->finished_ts ? moment_from_tso(job->finished_ts) - moment_from_tso(began) : 0;
}

static bool is_replicated(job_type type)
{
    bool is_placement = type >= JOB_TABLE_ATTRIBUTES && type <= JOB_NOCACHE_TABLE;
    bool is_resource_group = type >= JOB_CREATE_RESOURCE_GROUP && type <= JOB_DROP_RESOURCE_GROUP;
    bool is_local = type >= JOB_LOCK_TABLE && type <= JOB_UPDATE_TIFLASH_STATUS;
    return !is_placement && !is_resource_group && !is_local && type != JOB_FLASHBACK_CLUSTER &&
           type != JOB_FLASHBACK_SCHEMA && type != JOB_CREATE_TABLES;
}

/* Classic TiCDC also cuts a try at its write timeout, but for the types that it expects to be slow. */
static int64_t timeout_for(const cdc_setup *setup, job_type type)
{
    static const job_type spared[] = {JOB_ADD_INDEX,          JOB_ADD_PRIMARY_KEY,     JOB_ADD_COLUMN,
                                      JOB_DROP_COLUMN,        JOB_MODIFY_COLUMN,       JOB_ADD_PARTITION,
                                      JOB_EXCHANGE_PARTITION, JOB_REORGANIZE_PARTITION};
    bool is_spared = setup->is_new_architecture || release_has(setup->version, CDC_CLASSIC_WAITS);
    for (size_t i = 0; i < COUNT_OF(spared); i++)
        is_spared |= spared[i] == type && release_has(setup->version, CDC_SPARES_REORGANIZING_DDL);
    return is_spared ? setup->read_timeout : MIN_OF(setup->read_timeout, setup->write_timeout + WRITE_TIMEOUT_GRACE);
}

static bool is_slow(const outlook *o, const job_row *job)
{
    const cdc_setup *setup = o->setup;
    if (duration_of(job) <= timeout_for(setup, job->type) || !is_replicated(job->type))
        return false;
    const char *query = job_detail_of(o->c, job)->query;
    bool is_in_background =
        job->type == JOB_ADD_INDEX && setup->sink_is_tidb && release_has(setup->version, CDC_ADDS_INDEX_IN_BACKGROUND);
    return !is_in_background || !query || job_query_shape(slice_of(query), &o->out->memory).index_is_unnamed;
}

static void check_slow(const outlook *o)
{
    const cdc_setup *setup = o->setup;
    job_pointers jobs = setup->sends_sql && !setup->waits ? select_jobs(o, is_slow) : (job_pointers){0};
    if (!jobs.count)
        return;
    int64_t longest = 0;
    FOR_EACH(job, jobs)
        longest = MAX_OF(longest, duration_of(*job));
    finding *f = finding_add(o->out, "cdc-ddl-slow", SEV_WARNING, CERTAINTY_POSSIBLE,
                             "%s ran longer upstream than the sink's timeout, the longest for %s. If the downstream is "
                             "as slow, TiCDC sends such a statement again without waiting for it.",
                             human_count(jobs.count, "DDL job").text, human_duration(longest).text);
    json_put_int(finding_data(f, "longest_seconds"), NULL, longest / MICROS_PER_SECOND);
    json_put_int(finding_data(f, "read_timeout_seconds"), NULL, setup->read_timeout / MICROS_PER_SECOND);
    add_jobs(o, f, &jobs);
    cdc_advise_timeouts(f, setup, longest);
    finding_advise(f, "Give every index a name%s.",
                   setup->sink_is_tidb ? ", or move to TiCDC's new architecture (v8.5.4 or later), which waits" : "");
}

static bool drops_batches(const cdc_setup *setup)
{
    return !setup->is_new_architecture && !release_has(setup->version, CDC_REPLICATES_CREATE_TABLES);
}

static bool counts_statements(const cdc_setup *setup)
{
    return setup->is_new_architecture || release_has(setup->version, CDC_COUNTS_BATCH_STATEMENTS);
}

static bool is_bad_batch(const outlook *o, const job_row *job)
{
    if (job->type != JOB_CREATE_TABLES ||
        !ends_after(o, job, MAX_OF(o->setup->feed.checkpoint_ts, o->setup->feed.start_ts)))
        return false;
    uint32_t statements = job_detail_of(o->c, job)->statement_count;
    return drops_batches(o->setup) || (counts_statements(o->setup) && statements && statements != job->name_count);
}

void cdc_advise_on_batches(finding *f, const cdc_setup *setup)
{
    finding_advise(f,
                   "Copy the tables downstream, as of a TSO after the job. Then replace the changefeed with one that "
                   "starts there:");
    cdc_command(f, setup, "remove", "");
    cdc_command(f, setup, "create", "--sink-uri SINK_URI --start-ts TSO");
}

static void check_batches(const outlook *o)
{
    job_pointers jobs = select_jobs(o, is_bad_batch);
    if (!jobs.count)
        return;
    const char *fate = !drops_batches(o->setup) ? "fails on each, since its statements and its tables differ in number"
                       : release_is_known(o->setup->version)
                           ? "drops such jobs, so their tables never replicate"
                           : "drops such jobs up to v8.1, so their tables never replicate";
    finding *f = finding_add(o->out, "cdc-batch-create", SEV_WARNING, CERTAINTY_POSSIBLE,
                             "DDL history has %s that the changefeed may not have passed. TiCDC %s.",
                             human_count(jobs.count, "`create tables` job").text, fate);
    add_jobs(o, f, &jobs);
    cdc_advise_on_batches(f, o->setup);
}

static void check_planned_restore(const outlook *o)
{
    const restore_forecast *forecast = restore_forecast_of(o->c);
    release br = o->c->settings.br;
    if (!forecast || o->c->settings.ddl_batch_size == 1 || !release_has(br, BR_CREATES_IN_BATCHES))
        return;
    check_ran(o->out, "cdc-batch-create");
    bool chokes = counts_statements(o->setup) && release_has(br, BR_HALVES_KEEP_QUERY) &&
                  forecast->events[BATCH_SPLITS].chance != CHANCE_RULED_OUT;
    const backup_selection *selection = backup_selection_of(o->c);
    if (!selection->table_count || (!chokes && !drops_batches(o->setup)))
        return;
    finding *f = finding_add(o->out, "cdc-batch-create", SEV_WARNING, CERTAINTY_POSSIBLE,
                             "BR creates the backup's tables with `create tables` jobs. TiCDC %s.",
                             chokes ? "fails on the halves of a split batch, which keep the whole batch's statements"
                                    : "drops such jobs, so the tables never replicate");
    const backup_row *backup = backup_at(o->c, selection->backup);
    for (uint32_t row = backup->first_table; !chokes && row < backup->first_table + backup->table_count; row++) {
        const backup_table_row *table = backup_table_at(o->c, row);
        if (selection->tables[row] && !backup_table_database(o->c, table)->is_system)
            finding_table(f, backup_table_database(o->c, table)->name, table->name, table->id);
    }
    finding_evidence(f, (location){backup->input, 0}, "%s to restore",
                     human_count(selection->table_count, "table").text);
    add_jobs(o, f, &(job_pointers){0});
    finding_advise(f,
                   "Remove the changefeed, restore into both clusters, then create it again from after the restore:");
    cdc_command(f, o->setup, "remove", "");
}

static bool is_flashback(const outlook *o, const job_row *job)
{
    return (job->type == JOB_FLASHBACK_CLUSTER || job->type == JOB_FLASHBACK_SCHEMA) &&
           ends_after(o, job, o->setup->feed.start_ts);
}

void cdc_advise_on_flashback(finding *f)
{
    finding_advise(f,
                   "Align the downstream's schema and data with the upstream by hand, then create the changefeed again "
                   "from after the flashback.");
}

static void check_flashbacks(const outlook *o)
{
    job_pointers jobs = select_jobs(o, is_flashback);
    if (!jobs.count)
        return;
    finding *f = finding_add(o->out, "cdc-flashback", SEV_WARNING, CERTAINTY_POSSIBLE,
                             "TiCDC does not replicate %s in DDL history, so the downstream may have drifted.",
                             human_count(jobs.count, "flashback job").text);
    add_jobs(o, f, &jobs);
    cdc_advise_on_flashback(f);
}

void cdc_check_upstream(const case_model *c, const cdc_setup *setup, result *out)
{
    outlook o = {c, setup, .out = out};
    check_planned_restore(&o);
    if (!history_of(c, CLUSTER_RESTORED)->jobs.count)
        return;
    o.extent = history_extent_of(c, CLUSTER_RESTORED);
    static const char *const rules[] = {"cdc-ddl-slow", "cdc-batch-create", "cdc-flashback"};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (o.extent.is_whole)
            check_ran(out, rules[i]);
        else
            check_leave_uncleared(out, rules[i], "needs the whole DDL history (brlint facts-sql)");
    cdc_rely_on(out, setup);
    check_slow(&o);
    check_batches(&o);
    check_flashbacks(&o);
}
