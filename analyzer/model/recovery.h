/* How the backups of a case fit together, and to which moments they can take a cluster. Valid after STAGE_INDEX. */
#pragma once

#include "analyzer/model/backup_index.h"
#include "analyzer/model/relations/log_backups.h"

/* An id that is not recorded fits any, as it does for BR. */
static inline bool backups_share_cluster(const backup_row *a, const backup_row *b)
{
    return !a->cluster_id || !b->cluster_id || a->cluster_id == b->cluster_id;
}

static inline bool backup_continues(const backup_row *incremental, const backup_row *earlier)
{
    return incremental->start_ts == earlier->end_ts && backups_share_cluster(incremental, earlier);
}

/* The snapshot that `incremental` continues; failing that, the one that comes closest before it; NULL if none. */
const backup_row *chain_previous(const case_model *c, const backup_row *incremental);

/* What `br restore point` would do with one log backup. */
typedef struct {
    const log_backup_row *log;
    const backup_row *snapshot; /* NULL with --start-ts, and if none was given */
    uint64_t start_ts, restored_ts;
    bool is_start_known;         /* if not, `start_ts` is the start of the log */
    bool is_end_given;           /* by --restored-ts */
    const char *unreadable_flag; /* the name of a flag whose time BR refuses; NULL if none */
} point_restore;

/* Takes the snapshot that BR's command names, else the newest that the log joins, else the one that comes closest. */
point_restore point_restore_of(const case_model *c, const log_backup_row *log);

static inline bool log_fault_lies_in(const log_fault_row *fault, uint64_t start_ts, uint64_t restored_ts)
{
    return fault->from_ts <= restored_ts && fault->needed_until_ts >= start_ts;
}

/* A moment, or with `log` a stretch of time, that can be restored. */
typedef struct {
    uint64_t from_ts, until_ts;
    const backup_row *snapshot;
    const backup_row *log;
    bool lacks_data_files; /* only the metadata of one of its backups was seen */
} recovery_point;

typedef VEC(recovery_point) recovery_points;

/* By cluster and time; nothing that is damaged, or rests on a backup that is. The caller frees it. */
recovery_points recovery_points_of(const case_model *c);
