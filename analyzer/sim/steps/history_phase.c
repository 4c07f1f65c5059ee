/* A `create tables` job that names one of the backup's tables shows that the backup was restored. */
#include "analyzer/model/backup_index.h"
#include "analyzer/model/history_view.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/sim/analysis.h"

static bool names_a_table(const case_model *c, uint32_t backup, const job_row *job)
{
    slice db = slice_of(job->db);
    if (job->type != JOB_CREATE_TABLES || backup_find_database(c, backup, db) == NO_ROW)
        return false;
    FOR_EACH(name, job_names(c, job))
        if (backup_find_table(c, backup, db, slice_of(name->name)) != NO_ROW)
            return true;
    return job->table && backup_find_table(c, backup, db, slice_of(job->table)) != NO_ROW;
}

static status claim_phase(case_model *c, error *err)
{
    (void)err;
    uint32_t backup = restored_backup(c);
    bool is_planned = false;
    FOR_EACH(claim, claim_rows(c))
        is_planned |= claim->rank == CLAIM_RESTORE_COMMAND;
    if (backup == NO_ROW || is_planned)
        return ST_OK;
    FOR_EACH(job, history_of(c, CLUSTER_RESTORED)->jobs)
        if (names_a_table(c, backup, *job)) {
            claim_make(c, (claim_row){"phase", "after", CLAIM_HISTORY, "a job in history names a table of the backup",
                                      (*job)->at});
            break;
        }
    return ST_OK;
}

const analysis history_phase_analysis = {STAGE_CLAIM, claim_phase};
