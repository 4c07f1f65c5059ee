/* Makes the backups' tables findable by name. */
#include "analyzer/model/backup_index.h"

#include "analyzer/sim/analysis.h"

static status index_backups(case_model *c, error *err)
{
    (void)err;
    backup_index_build(c);
    return ST_OK;
}

const analysis backup_index_analysis = {STAGE_INDEX, index_backups};
