/* Rebuilds each restore's table creation from the logs and the history, and tells it. */
#include "analyzer/sim/analysis.h"
#include "analyzer/sim/rebuild/fate.h"
#include "analyzer/sim/rebuild/gaps.h"
#include "analyzer/sim/rebuild/held_tables.h"
#include "analyzer/sim/rebuild/history_jobs.h"
#include "analyzer/sim/rebuild/jobs.h"
#include "analyzer/sim/rebuild/tell.h"

static status rebuild(case_model *c, error *err)
{
    (void)err;
    restore_log *log = restore_log_edit(c);
    jobs_join(c, log);
    history_jobs_merge(c, log);
    gaps_find(c, log);
    fate_find_owners(c, log);
    held_tables_find(c, log);
    fate_decide(c, log);

    tell_runs(c, log);
    tell_jobs(c, log);
    tell_endings(c, log);
    return ST_OK;
}

const analysis restore_rebuild_analysis = {STAGE_REBUILD, rebuild};
