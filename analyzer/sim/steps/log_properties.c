/* What `inspect` says of each log of BR or TiDB. Of several runs or starts in one file, the last counts. */
#include "analyzer/model/restore_log.h"
#include "analyzer/sim/analysis.h"

static void describe_run(case_model *c, const restore_run *run, id_map *runs_before)
{
    uint32_t input = run->records.items[0]->at.input;
    uint32_t before = id_map_get(runs_before, input) + 1;
    id_map_set(runs_before, input, before);
    input_set_number(c, input, "runs", before + 1);
    if (run->release)
        input_set_text(c, input, "release", run->release);
    if (run->arguments && log_record_text(c, run->arguments, "command"))
        input_set_text(c, input, "command", log_record_text(c, run->arguments, "command"));
    if (run->started)
        input_set_text(c, input, "started", moment_iso(run->started).text);
    input_set_text(c, input, "outcome", run_ending_name(run->ending));
}

static status describe_logs(case_model *c, error *err)
{
    (void)err;
    const restore_log *log = restore_log_of(c);
    id_map runs_before = {0};
    FOR_EACH(run, log->runs)
        describe_run(c, run, &runs_before);
    id_map_free(&runs_before);

    FOR_EACH(next, log->tidb_records) {
        const log_record_row *record = *next;
        if (record->starts_process && log_record_text(c, record, "release"))
            input_set_text(c, record->at.input, "release", log_record_text(c, record, "release"));
        else if (log_record_is(record, "tidb.config"))
            input_set_number(c, record->at.input, "txn_entry_size_limit", log_record_number(c, record, "limit"));
    }
    return ST_OK;
}

const analysis log_properties_analysis = {STAGE_CLAIM, describe_logs};
