/* What the restore will do: BR's flags, with the defaults of its release. Valid after STAGE_SELECT. */
#pragma once

#include "analyzer/model/backup_selection.h"

typedef enum { RESTORE_FULL, RESTORE_DB, RESTORE_TABLE, RESTORE_POINT, RESTORE_RAW, RESTORE_TXN } restore_subcommand;

typedef struct {
    restore_subcommand subcommand;
    bool subcommand_is_given; /* if not, it is the one that fits the backup and the filter */
    bool restores_snapshot;   /* false for raw, txn, and a `point` that replays only a log */
    bool is_filtered;         /* by -f, --db or --table */
    bool is_incremental;
    bool checks_requirements, creates_schema, uses_checkpoints;
    bool with_system_tables, with_checksum, with_statistics, with_placement;
} restore_plan;

restore_plan restore_plan_of(const case_model *c);
const char *restore_subcommand_name(restore_subcommand subcommand);

/* Whether BR merges the privilege tables of a whole cluster, which it compares with the target's first. */
bool restore_plan_takes_whole_cluster(const restore_plan *plan);
