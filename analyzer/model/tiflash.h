/* What TiFlash's logs show of the faulty full schema sync (pingcap/tiflash#8777). Valid after STAGE_REBUILD. */
#pragma once

#include "analyzer/model/relations/log_records.h"

typedef enum {
    TRIGGER_UNKNOWN,       /* the log lacks the sync */
    TRIGGER_FLAG,          /* FLASHBACK CLUSTER or `br restore point`; the log does not say which */
    TRIGGER_RESTORE_POINT, /* by its jump in schema versions, or by BR's log */
    TRIGGER_MISSING_DIFF,
} sync_trigger;

/* A full sync that a release with the fault began on a running node. The records may be NULL. */
typedef struct {
    const log_record_row *start, *gap, *flag;
    sync_trigger trigger;
} faulty_sync;

/* A database that such a sync marked as dropped. */
typedef struct {
    int64_t id;
    const char *name;   /* NULL if unknown */
    uint64_t tombstone; /* 0 if the log does not give it */
    moment marked;
    faulty_sync sync;
    const log_record_row *mark, *alive, *doomed, *held, *deleted; /* the first of each; any may be NULL */
    bool is_victim; /* else it was really dropped, has been recovered, or was never marked */
    bool was_dropped_normally;
} tiflash_database;

typedef struct {
    uint32_t database; /* a row of `databases` */
    int64_t id;
    const char *name;
} tiflash_table;

typedef struct {
    VEC(tiflash_database) databases;
    VEC(tiflash_table) tables;
    const log_record_row *last_gc;
} tiflash_damage;

extern const attachment_kind tiflash_damage_kind;

/* NULL without a TiFlash log. */
static inline const tiflash_damage *tiflash_damage_of(const case_model *c)
{
    return case_attached(c, &tiflash_damage_kind);
}

/* GC has deleted the data, or has picked it and was not held back. */
static inline bool tiflash_data_is_gone(const tiflash_database *db)
{
    return db->deleted || (db->doomed && !db->held);
}

const char *sync_trigger_name(sync_trigger trigger); /* NULL if unknown */
