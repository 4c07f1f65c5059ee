#include "formats/backup/layout.h"

#include "formats/backup/meta_reader.h"

static bool starts_with_number(slice name, const char *separator)
{
    return slice_take_digits(&name).len && slice_starts_with(name, separator);
}

/* `inside` is the path below v1/. */
static layout_role log_role(slice inside, slice name)
{
    enum { DATE_DIGITS = 8 };
    bool is_metadata =
        (slice_starts_with(inside, "backupmeta/") && slice_ends_with(name, ".meta")) ||
        (slice_starts_with(inside, "global_checkpoint/") && slice_ends_with(name, ".ts")) ||
        (slice_starts_with(inside, "migrations/") && (slice_is(name, "BASE") || slice_ends_with(name, ".mgrt"))) ||
        (slice_starts_with(inside, "compactions/") && slice_ends_with(name, ".cmeta"));
    if (is_metadata)
        return LAYOUT_METADATA;
    if (slice_starts_with(inside, "LOCK") || slice_starts_with(inside, "APPEND_LOCK"))
        return LAYOUT_MARKER;
    if (slice_ends_with(name, ".sst") &&
        (slice_starts_with(inside, "compactions/") || slice_starts_with(inside, "ext_backups/")))
        return LAYOUT_DATA;
    slice rest = inside;
    if (slice_take_digits(&rest).len != DATE_DIGITS || !slice_ends_with(name, ".log") || !starts_with_number(name, "-"))
        return LAYOUT_NONE;
    return slice_contains(inside, "/schema-meta/") ? LAYOUT_METADATA : LAYOUT_DATA;
}

/* `inside` is the path below checkpoints/. */
static layout_role checkpoint_role(slice inside, slice name)
{
    if (slice_starts_with(inside, "restore-"))
        return LAYOUT_RESTORE_CHECKPOINT;
    if (slice_is(inside, "backup/checkpoint.meta"))
        return LAYOUT_BACKUP_CHECKPOINT;
    return slice_ends_with(name, ".cpt") || slice_is(name, "checkpoint.lock") ? LAYOUT_MARKER : LAYOUT_NONE;
}

static layout_role id_map_role(slice inside, slice name)
{
    (void)inside;
    return slice_starts_with(name, "pitr_id_map.") ? LAYOUT_MARKER : LAYOUT_NONE;
}

static layout_role role_at_top(slice name)
{
    if (slice_is(name, META_ROOT_NAME))
        return LAYOUT_ROOT;
    if (slice_is(name, META_ROOT_NAME ".json") || slice_is(name, META_ROOT_NAME "_from_json"))
        return LAYOUT_ROOT_COPY;
    if (slice_is(name, "backup.lock") || slice_is(name, "truncating.lock"))
        return LAYOUT_MARKER;
    if (slice_is(name, "checkpoint.meta"))
        return LAYOUT_BACKUP_CHECKPOINT;
    if (slice_is(name, LOG_TRUNCATION_FILE))
        return LAYOUT_METADATA;
    if (slice_ends_with(name, ".sst"))
        return starts_with_number(name, "_") ? LAYOUT_DATA : LAYOUT_NONE;

    /* backupmeta.<kind>.<number>, perhaps decoded; a copy called backupmeta.1 is a root under another name. */
    name.len -= slice_ends_with(name, ".json") ? strlen(".json") : 0;
    size_t dot = slice_find_last_byte(name, '.');
    slice number = slice_from(name, dot + 1);
    bool is_part = slice_starts_with(name, META_ROOT_NAME ".") && dot > strlen(META_ROOT_NAME) &&
                   slice_take_digits(&number).len && !number.len;
    return !is_part ? LAYOUT_NONE : slice_contains(name, ".stats.") ? LAYOUT_DATA : LAYOUT_METADATA;
}

slice path_parent(slice path)
{
    size_t slash = slice_find_last_byte(path, '/');
    return slice_head(path, slash == NOT_FOUND ? 0 : slash);
}

slice path_last_part(slice path)
{
    return slice_from(path, slice_find_last_byte(path, '/') + 1);
}

file_placement backup_file_placement(slice path)
{
    static const struct {
        const char *folder;
        layout_role (*role)(slice inside, slice name);
    } subfolders[] = {{"v1", log_role}, {"checkpoints", checkpoint_role}, {"pitr_id_maps", id_map_role}};

    slice name = path_last_part(path);
    for (slice folder = path_parent(path); folder.len; folder = path_parent(folder)) {
        slice folder_name = path_last_part(folder);
        for (size_t i = 0; i < COUNT_OF(subfolders); i++) {
            bool is_here = slice_is(folder_name, subfolders[i].folder);
            layout_role role = is_here ? subfolders[i].role(slice_from(path, folder.len + 1), name) : LAYOUT_NONE;
            if (role != LAYOUT_NONE)
                return (file_placement){role, path_parent(folder)};
        }
    }
    return (file_placement){role_at_top(name), path_parent(path)};
}

bool is_log_metadata_in(const char *name, const char *folder)
{
    return slice_starts_with(slice_of(name), folder) && backup_file_placement(slice_of(name)).role == LAYOUT_METADATA;
}
