#include "analyzer/model/log_sources.h"

/* As in drainer-2023-05-09T16-20-49.123.log. */
static bool is_stamp(slice text)
{
    return slice_take(&text, "-") && slice_take_digits(&text).len == 4 && slice_take(&text, "-") &&
           slice_take_digits(&text).len == 2 && slice_take(&text, "-");
}

/* The path less what rotation and TiFlash's copy of its warnings add to the name. */
static slice stem_of(const char *whole_path)
{
    slice path = slice_of(whole_path);
    size_t name_start = slice_find_last_byte(path, '/') + 1;
    slice name = slice_from(path, name_start);
    name = slice_head(name, MIN_OF(slice_find(name, ".log"), slice_find(name, "_error")));
    for (size_t at = 0; at < name.len; at++)
        if (is_stamp(slice_from(name, at)))
            name.len = at;
    return slice_head(path, name_start + name.len);
}

uint32_t log_source_number(const case_model *c, id_map *sources, const log_record_row *record)
{
    int64_t key = (int64_t)slice_hash(stem_of(input_at(c, record->at.input)->path));
    if (id_map_get(sources, key) == NO_ROW)
        id_map_set(sources, key, (uint32_t)sources->entries.count);
    return id_map_get(sources, key);
}
