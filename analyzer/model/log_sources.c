#include "analyzer/model/log_sources.h"

/* The path less what rotation and TiFlash's copy of its warnings add to the name. */
static slice stem_of(const char *whole_path)
{
    slice path = slice_of(whole_path);
    size_t name_start = slice_find_last_byte(path, '/') + 1;
    slice name = slice_from(path, name_start);
    static const char *const additions[] = {".log", "_error", "-20"};
    for (size_t i = 0; i < COUNT_OF(additions); i++)
        name = slice_head(name, slice_find(name, additions[i]));
    return slice_head(path, name_start + name.len);
}

uint32_t log_source_number(const case_model *c, id_map *sources, const log_record_row *record)
{
    int64_t key = (int64_t)slice_hash(stem_of(input_at(c, record->at.input)->path));
    if (id_map_get(sources, key) == NO_ROW)
        id_map_set(sources, key, (uint32_t)sources->entries.count);
    return id_map_get(sources, key);
}
