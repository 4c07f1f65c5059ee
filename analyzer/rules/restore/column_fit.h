/* BR's test of whether a column of the target can take the values of the backup's. */
#pragma once

#include "analyzer/model/relations/backups.h"
#include "analyzer/model/relations/cluster_facts.h"

/* NULL if it can; else a clause such as "is utf8mb4_bin in the backup and utf8mb4_general_ci in the target". */
const char *column_misfit(const backup_column_row *source, const system_column_row *target, bool ignores_collation,
                          arena *memory);
