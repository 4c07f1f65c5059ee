#include "analyzer/model/audit.h"

static void free_audit(void *value)
{
    history_audit *audit = value;
    vec_free(&audit->missing);
    vec_free(&audit->cancelled);
}

const attachment_kind history_audit_kind = {free_audit};

/*
 * Whether BR sent this job for half of a batch that had just been cancelled. Rows show no error, but a job that
 * drew only two ids held one table, and BR would not have gone on had that been too large.
 */
static bool is_echo(const case_model *c, const job_row *job, const job_row *previous)
{
    if (job_shows(c, job, FIELD_BINLOG))
        return job_detail_of(c, job)->error_code == JOB_ERROR_TABLE_EXISTS;
    return previous && job->id - previous->id == 2;
}

const job_row *audit_job_that_lost(const case_model *c, const history_audit *audit, table_ref table)
{
    const job_row *batch = NULL;
    const job_row *previous = NULL;
    size_t batch_count = 0;
    FOR_EACH(cancelled, audit->cancelled) {
        const job_row *job = cancelled->job;
        bool is_elsewhere = table.db && job->db && !slice_equal_nocase(slice_of(table.db), slice_of(job->db));
        if (is_elsewhere || (job->type != JOB_CREATE_TABLES && job->table_id != table.id))
            continue;
        if (!is_echo(c, job, previous)) {
            batch = job;
            batch_count++;
        }
        if (table.id && job->table_id == table.id)
            return batch;
        previous = job;
    }
    return batch_count == 1 && table.db ? batch : NULL;
}
