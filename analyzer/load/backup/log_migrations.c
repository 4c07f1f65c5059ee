/* Truncation and compaction do not rewrite a log backup's flushes at once. They leave migrations, which amend them. */
#include "analyzer/load/backup/log_folder.h"
#include "formats/backup/layout.h"

typedef struct {
    const char *artifacts;
    uint64_t from_ts, until_ts;
} compaction;

typedef struct {
    VEC(compaction) compactions;
    VEC(const char *) removed_prefixes;
} migration_effects;

static void mark_deleted(log_folder *folder, slice flush, slice file, uint64_t offset)
{
    id_map_set(&folder->deleted, log_deletion_key(flush, file, offset), 0);
    stored_file *stored = log_find_file(folder, file);
    if (stored)
        stored->is_named = true;
}

static void apply_edit(log_folder *folder, const Br__FlushEdit *edit)
{
    slice flush = wire_bytes(edit->path);
    if (edit->destruct_self)
        mark_deleted(folder, flush, SLICE(""), WHOLE_FILE);
    for (size_t i = 0; i < edit->n_delete_physical_files; i++)
        mark_deleted(folder, flush, wire_bytes(edit->delete_physical_files[i]), WHOLE_FILE);
    for (size_t i = 0; i < edit->n_delete_logical_files; i++) {
        const Br__DeletedSlices *slices = edit->delete_logical_files[i];
        for (size_t k = 0; k < slices->n_spans; k++)
            mark_deleted(folder, flush, wire_bytes(slices->path), slices->spans[k]->offset);
    }
}

static void apply_migration(log_folder *folder, const Br__Migration *migration, migration_effects *effects)
{
    log_backup_row *log = log_backup_edit(folder->c, folder->log);
    log->min_ts = MAX_OF(log->min_ts, migration->truncated_to);
    for (size_t i = 0; i < migration->n_edit_meta; i++)
        apply_edit(folder, migration->edit_meta[i]);
    for (size_t i = 0; i < migration->n_destruct_prefix; i++)
        *vec_push(&effects->removed_prefixes) = wire_name(migration->destruct_prefix[i], &folder->memory);
    for (size_t i = 0; i < migration->n_compactions; i++) {
        const Br__Compaction *made = migration->compactions[i];
        *vec_push(&effects->compactions) =
            (compaction){wire_name(made->artifacts, &folder->memory), made->from_ts, made->until_ts};
    }
}

static status expect_outputs(log_folder *folder, const char *name, const compaction *made, error *err)
{
    Br__Subcompactions *list = NULL;
    status st = log_read_message(folder, name, &br__subcompactions__descriptor, (void **)&list, err);
    for (size_t i = 0; list && i < list->n_items; i++) {
        const Br__SubcompactionInput *input = list->items[i]->input;
        bool has_times = input && input->max_ts;
        for (size_t k = 0; k < list->items[i]->n_sst_outputs; k++) {
            const Br__CompactedFile *output = list->items[i]->sst_outputs[k];
            log_expect_file(folder, output->size,
                            (log_fault_row){
                                .file = wire_name(output->name, &folder->scratch),
                                .from_ts = has_times ? input->min_ts : made->from_ts,
                                .needed_until_ts = has_times ? input->max_ts : made->until_ts,
                            });
        }
    }
    arena_reset(&folder->scratch);
    return st;
}

static status expect_compaction(log_folder *folder, const compaction *made, const migration_effects *effects,
                                error *err)
{
    FOR_EACH(prefix, effects->removed_prefixes)
        if (slice_starts_with(slice_of(made->artifacts), *prefix))
            return ST_OK;

    status st = ST_OK;
    bool is_there = false;
    FOR_EACH(file, folder->files) {
        if (st == ST_OK && slice_starts_with(slice_of(file->name), made->artifacts) &&
            slice_ends_with(slice_of(file->name), ".cmeta")) {
            is_there = true;
            st = expect_outputs(folder, file->name, made, err);
        }
    }
    if (!is_there)
        log_add_fault(folder, (log_fault_row){
                                  .kind = LOG_FILE_MISSING,
                                  .file = made->artifacts,
                                  .cause = "this compaction replaced log files, and its metadata is missing",
                                  .from_ts = made->from_ts,
                                  .needed_until_ts = made->until_ts,
                              });
    return st;
}

status log_apply_migrations(log_folder *folder, error *err)
{
    migration_effects effects = {0};
    status st = ST_OK;
    FOR_EACH(file, folder->files) {
        Br__Migration *migration = NULL;
        if (st == ST_OK && is_log_metadata_in(file->name, LOG_MIGRATION_FOLDER))
            st = log_read_message(folder, file->name, &br__migration__descriptor, (void **)&migration, err);
        if (migration)
            apply_migration(folder, migration, &effects);
        arena_reset(&folder->scratch);
    }
    for (size_t i = 0; i < effects.compactions.count && st == ST_OK; i++)
        st = expect_compaction(folder, &effects.compactions.items[i], &effects, err);
    vec_free(&effects.compactions);
    vec_free(&effects.removed_prefixes);
    return st;
}
