#include "formats/base/id_map.h"

static id_entry *find(const id_map *map, int64_t id)
{
    uint32_t at = 0;
    for (hash_probe p = hash_probe_for(hash_number((uint64_t)id)); hash_index_next(&map->index, &p, &at);)
        if (map->entries.items[at].id == id)
            return &map->entries.items[at];
    return NULL;
}

uint32_t id_map_get(const id_map *map, int64_t id)
{
    const id_entry *entry = find(map, id);
    return entry ? entry->row : NO_ROW;
}

void id_map_set(id_map *map, int64_t id, uint32_t row)
{
    id_entry *entry = find(map, id);
    if (!entry) {
        hash_index_add(&map->index, hash_number((uint64_t)id), (uint32_t)map->entries.count);
        entry = vec_push(&map->entries);
    }
    *entry = (id_entry){id, row};
}

void id_map_free(id_map *map)
{
    vec_free(&map->entries);
    hash_index_free(&map->index);
}
