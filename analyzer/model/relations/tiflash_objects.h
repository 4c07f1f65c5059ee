/* What TiFlash's metadata folders hold. */
#pragma once

#include "analyzer/model/relations/inputs.h"

typedef struct {
    location at;
    const char *folder; /* one node's metadata folder */
    const char *name;   /* NULL if unknown */
    int64_t database_id;
    int64_t table_id;   /* 0 for the database itself */
    uint64_t tombstone; /* 0 while it is alive */
} tiflash_object_row;
DECLARE_RELATION(tiflash_object);
