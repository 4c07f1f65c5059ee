/*
 * A file of TiFlash's metadata folder. The third argument, absent or 0 while the object is alive, is its tombstone:
 *
 *     ATTACH DATABASE db_2                         ATTACH TABLE t_70 (columns)
 *     ENGINE = TiFlash('<JSON>', 1, 4478913)       ENGINE = DeltaMerge(key, '<JSON>', 0)
 */
#pragma once

#include "formats/base/arena.h"

#define TIFLASH_LARGEST_METADATA_FILE ((size_t)64 << 20)

typedef struct {
    bool is_table;
    int64_t id;       /* TiDB's; 0 for TiFlash's own databases */
    const char *name; /* TiDB's; NULL if the file lacks it */
    uint64_t tombstone;
} tiflash_metadata;

bool tiflash_metadata_recognise(slice head);
MUST_USE status tiflash_metadata_parse(slice text, arena *memory, tiflash_metadata *out, error *err);

/* The id in db_2, t_70 or ks_1_db_2; 0 if it has none. */
int64_t tiflash_mapped_id(slice name);
