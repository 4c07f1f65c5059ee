/* Applies BR's filter to the backups. */
#include "analyzer/model/backup_selection.h"

#include "analyzer/sim/analysis.h"

const analysis backup_selection_analysis = {STAGE_SELECT, backup_select};
