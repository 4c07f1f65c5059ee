/* Maps a 64-bit id to a row number. A zeroed map is empty; `entries` is in order of first insertion. */
#pragma once

#include "formats/base/hash_index.h"
#include "formats/base/vec.h"

#define NO_ROW UINT32_MAX

typedef struct __attribute__((packed, aligned(4))) {
    int64_t id;
    uint32_t row;
} id_entry;

typedef struct {
    VEC(id_entry) entries;
    hash_index index;
} id_map;

/* NO_ROW if the id is absent. Setting NO_ROW removes it. */
uint32_t id_map_get(const id_map *map, int64_t id);
void id_map_set(id_map *map, int64_t id, uint32_t row);
void id_map_free(id_map *map);
