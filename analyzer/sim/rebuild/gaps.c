#include "analyzer/sim/rebuild/gaps.h"

#include "analyzer/sim/rebuild/jobs.h"
#include "formats/base/memory.h"

/* Tables that exist already get no job, so a shortfall means a gap only where the log was put together from files. */
static bool lacks_a_file(const case_model *c, const restore_run *run, uint64_t tables_in_jobs)
{
    uint64_t tables = 0;
    uint32_t first_file = NO_ROW;
    bool has_several_files = false;
    FOR_EACH(next, run->records) {
        const log_record_row *record = *next;
        if (log_record_is(record, "br.slice"))
            tables = MAX_OF(tables, (uint64_t)log_record_number(c, record, "end"));
        if (!record->has_time || (record == run->summary && run->console))
            continue;
        has_several_files |= first_file != NO_ROW && record->at.input != first_file;
        first_file = first_file == NO_ROW ? record->at.input : first_file;
    }
    return has_several_files && tables_in_jobs < tables && !run_last_record(run, "br.fall-back");
}

void gaps_find(const case_model *c, restore_log *log)
{
    uint64_t *tables_in_jobs = NEW_ARRAY(uint64_t, log->runs.count + 1);
    id_map batches = {0};
    FOR_EACH(job, log->jobs) {
        restore_run *run = job->run == NO_ROW ? NULL : &log->runs.items[job->run];
        if (!run || run->ending != RUN_SUCCEEDED || !job->is_from_br)
            continue;
        bool is_batch = job->type == JOB_CREATE_TABLES;
        run->lacks_lines |= is_batch && job->outcome == LOGGED_OPEN && !job_has_succeeded(log, job);
        int64_t batch = (int64_t)hash_pair(hash_pair(job->run, (uint64_t)job->schema_id), (uintptr_t)job->names);
        if (is_batch && id_map_get(&batches, batch) == NO_ROW) {
            id_map_set(&batches, batch, 0);
            tables_in_jobs[job->run] += job_name_count(job);
        }
    }
    FOR_EACH(run, log->runs)
        if (run->ending == RUN_SUCCEEDED && lacks_a_file(c, run, tables_in_jobs[run - log->runs.items]))
            run->lacks_lines = true;
    id_map_free(&batches);
    free(tables_in_jobs);
}
