/* The settings that the logs show: those of the last restore, and of the TiDB that served it. */
#include "analyzer/model/relations/claims.h"
#include "analyzer/model/restore_log.h"
#include "analyzer/sim/analysis.h"

static void claim(case_model *c, const char *name, const char *value, const char *source, const log_record_row *from)
{
    if (value)
        claim_make(c, (claim_row){name, value, CLAIM_LOG, source, from->at, from->when});
}

static void claim_release(case_model *c, const char *name, const char *source, const log_record_row *banner)
{
    release parsed;
    const char *spelt = banner ? log_record_text(c, banner, "release") : NULL;
    if (release_parse(slice_of(spelt), &parsed))
        claim(c, name, spelt, source, banner);
}

static void claim_options(case_model *c, const restore_run *run)
{
    claim(c, "br.subcommand", run->subcommand, "BR's arguments", run->arguments);
    FOR_EACH(field, log_record_fields(c, run->arguments)) {
        slice flag = slice_of(field->key);
        if (slice_take(&flag, "flag."))
            claim(c, arena_printf(&c->memory, "br.%s", flag.ptr), field->value, "BR's arguments", run->arguments);
    }
}

static void claim_from_run(case_model *c, const restore_run *run)
{
    const log_record_row *old_banner = run_last_record(run, "br.release");
    claim(c, "phase", "after", "BR's log", run->records.items[0]);
    claim_release(c, "br", "BR's banner", old_banner ? old_banner : run->banner);
    if (run->arguments)
        claim_options(c, run);
    if (run->ids)
        claim(c, "target-first-id", log_record_text(c, run->ids, "first"), "BR's log", run->ids);
}

/* The last record before `when`, or else the first after it. */
static const log_record_row *in_force(const restore_log *log, const char *kind, moment when)
{
    const log_record_row *found = NULL;
    FOR_EACH(record, log->tidb_records)
        if (log_record_is(*record, kind) && (!found || (*record)->when <= when))
            found = *record;
    return found;
}

static status make_claims(case_model *c, error *err)
{
    (void)err;
    const restore_log *log = restore_log_of(c);
    const restore_run *last = NULL;
    FOR_EACH(run, log->runs)
        if (run->is_restore && (run->arguments || !last || !last->arguments))
            last = run;
    if (last)
        claim_from_run(c, last);

    const log_record_row *cancelled = in_force(log, "tidb.job-update-failed", INT64_MAX);
    if (!last && cancelled && job_type_creates_tables(job_type_parse(slice_of(log_record_text(c, cancelled, "type")))))
        claim(c, "phase", "after", "a cancelled create job in TiDB's log", cancelled);

    moment when = cancelled ? cancelled->when : INT64_MAX;
    if (last && last->started)
        when = last->last_seen;
    const log_record_row *config = in_force(log, "tidb.config", when);
    claim_release(c, "target", "TiDB's banner", in_force(log, "tidb.start", when));
    if (config)
        claim(c, "txn-entry-size-limit", log_record_text(c, config, "limit"), "TiDB's loaded config", config);
    else if (cancelled)
        claim(c, "txn-entry-size-limit", log_record_text(c, cancelled, "limit"), "TiDB's error 8025", cancelled);
    return ST_OK;
}

const analysis log_claims_analysis = {STAGE_CLAIM, make_claims};
