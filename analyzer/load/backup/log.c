#include "analyzer/load/backup/log.h"

#include "analyzer/load/backup/log_folder.h"
#include "formats/backup/layout.h"

#include <endian.h>

/* A file of commits, and the oldest transaction among them. Their values may lie in files from before. */
typedef struct {
    uint64_t oldest_start_ts, last_commit_ts;
} commit_reach;

typedef struct {
    log_folder folder;
    VEC(commit_reach) reaches;
    VEC(size_t) faults_with_values;
} log_loader;

static status note_file(void *context, const source_entry *entry, error *err)
{
    (void)err;
    log_folder *folder = context;
    id_map_set(&folder->file_by_name, (int64_t)slice_hash(slice_of(entry->name)), (uint32_t)folder->files.count);
    *vec_push(&folder->files) = (stored_file){arena_copy(&folder->memory, slice_of(entry->name)), entry->size, false};
    return ST_OK;
}

static status read_window(log_folder *folder, error *err)
{
    log_backup_row *log = log_backup_edit(folder->c, folder->log);
    uint64_t ts = 0;
    status st = log_read_file(folder, LOG_TRUNCATION_FILE, err);
    if (st == ST_OK && !slice_to_u64(slice_trim(buf_slice(&folder->stored)), &ts))
        log_add_damage(folder, LOG_TRUNCATION_FILE, "it does not hold a TSO");
    log->min_ts = MAX_OF(log->min_ts, ts);
    st = st == ST_NOT_FOUND ? ST_OK : st;

    FOR_EACH(file, folder->files) {
        if (st != ST_OK || !is_log_metadata_in(file->name, LOG_CHECKPOINT_FOLDER) ||
            (st = log_read_file(folder, file->name, err)) != ST_OK)
            continue;
        if (folder->stored.len < sizeof ts) {
            log_add_damage(folder, file->name, "it does not hold a TSO");
            continue;
        }
        memcpy(&ts, folder->stored.ptr, sizeof ts);
        log->max_ts = MAX_OF(log->max_ts, le64toh(ts));
    }
    return st;
}

/* `*file` stays open from slice to slice, since they mostly follow each other. */
static status read_stored(log_folder *folder, const char *name, const Br__LogSlice *info, stream **file,
                          uint64_t *position, error *err)
{
    uint64_t size = info->range_length ? info->range_length : log_find_file(folder, slice_of(name))->size;
    if (size > LARGEST_LOG_SLICE)
        return error_set(err, ST_UNSUPPORTED, "a slice is larger than the limit of %s",
                         human_bytes(LARGEST_LOG_SLICE).text);
    status st = ST_OK;
    if (!*file || *position != info->range_offset) {
        stream_close(*file);
        *file = NULL;
        st = source_open(folder->site->location.folder, name, info->range_offset, file, err);
    }
    slice window = {0};
    if (st != ST_OK || (st = stream_peek(*file, size, &window, err)) != ST_OK)
        return st;
    if (window.len < size)
        return error_set(err, ST_CORRUPT, "it ends inside a slice");
    folder->stored.len = 0;
    buf_put(&folder->stored, slice_head(window, size));
    stream_consume(*file, size);
    *position = info->range_offset + size;
    return ST_OK;
}

static status read_slices(log_folder *folder, const Br__LogFile *group, log_fault_row fault, error *err)
{
    const load_options *options = &folder->site->owner->options;
    log_backup_row *log = log_backup_edit(folder->c, folder->log);
    stream *file = NULL;
    uint64_t position = 0;
    status st = ST_OK;
    for (size_t i = 0; i < group->n_slices && st == ST_OK; i++) {
        const Br__LogSlice *info = group->slices[i];
        if (!info->is_meta && !log->was_hashed)
            continue;
        st = read_stored(folder, fault.file, info, &file, &position, err);
        if (st == ST_DENIED)
            break;
        if (st == ST_OK)
            st = log_slice_decode(info, (log_keys){&options->log_key, &options->master_key}, &folder->stored,
                                  &folder->entries, err);
        if (st == ST_OK && info->is_meta)
            st = log_collect_jobs(folder, info, err);
        if (st == ST_DENIED || st == ST_UNSUPPORTED) {
            log->unread_cause = case_intern(folder->c, slice_of(err->text));
            log->has_wrong_key |= st == ST_DENIED && (options->log_key.length || options->master_key.length);
            st = ST_OK;
        }
    }
    stream_close(file);
    if (st != ST_CORRUPT)
        return st;
    fault.kind = LOG_FILE_DAMAGED;
    fault.cause = err->text;
    log_add_fault(folder, fault);
    return ST_OK;
}

static bool is_deleted(const log_folder *folder, const char *flush, slice file, uint64_t offset)
{
    return folder->deleted.entries.count &&
           id_map_get(&folder->deleted, log_deletion_key(slice_of(flush), file, offset)) != NO_ROW;
}

/* Drops from `group` the slices that a migration removed. */
static status check_file(log_loader *loader, const char *flush, Br__LogFile *group, error *err)
{
    log_folder *folder = &loader->folder;
    slice path = wire_bytes(group->path);
    stored_file *stored = log_find_file(folder, path);
    if (stored)
        stored->is_named = true;
    if (is_deleted(folder, flush, SLICE(""), WHOLE_FILE) || is_deleted(folder, flush, path, WHOLE_FILE))
        return ST_OK;

    log_fault_row fault = {.file = wire_name(group->path, &folder->scratch), .from_ts = UINT64_MAX};
    commit_reach reach = {UINT64_MAX, 0};
    bool has_values = false;
    size_t kept = 0;
    for (size_t i = 0; i < group->n_slices; i++) {
        Br__LogSlice *info = group->slices[i];
        if (is_deleted(folder, flush, path, info->range_offset))
            continue;
        group->slices[kept++] = info;
        fault.from_ts = MIN_OF(fault.from_ts, info->min_ts);
        fault.needed_until_ts = MAX_OF(fault.needed_until_ts, info->max_ts);
        fault.has_ddl |= info->is_meta;
        if (!slice_is(wire_bytes(info->cf), "write"))
            has_values = true;
        else if (info->min_begin_ts_in_default_cf)
            reach = (commit_reach){MIN_OF(reach.oldest_start_ts, info->min_begin_ts_in_default_cf),
                                   MAX_OF(reach.last_commit_ts, info->max_ts)};
    }
    group->n_slices = kept;
    if (!kept)
        return ST_OK;
    if (reach.last_commit_ts)
        *vec_push(&loader->reaches) = reach;

    size_t next_fault = log_fault_rows(folder->c).count;
    status st = log_expect_file(folder, group->length, fault) ? read_slices(folder, group, fault, err) : ST_OK;
    if (has_values && log_fault_rows(folder->c).count > next_fault)
        *vec_push(&loader->faults_with_values) = next_fault;
    return st;
}

static status check_flush(log_loader *loader, const char *name, error *err)
{
    log_folder *folder = &loader->folder;
    Br__Flush *flush = NULL;
    status st = log_read_message(folder, name, &br__flush__descriptor, (void **)&flush, err);
    if (!flush)
        return st;
    if (!folder->stored.len)
        log_add_damage(folder, name, "it is empty");
    log_backup_edit(folder->c, folder->log)->flush_count++;

    for (size_t i = 0; i < flush->n_file_groups && st == ST_OK; i++)
        st = check_file(loader, name, flush->file_groups[i], err);
    for (size_t i = 0; i < flush->n_files && st == ST_OK; i++) {
        const Br__LogSlice *only = flush->files[i];
        Br__LogFile whole = {.path = only->path,
                             .n_slices = 1,
                             .slices = &flush->files[i],
                             .length = only->compression_type ? 0 : only->length};
        st = check_file(loader, name, &whole, err);
    }
    arena_reset(&folder->scratch);
    return st;
}

static int compare_reaches(const void *a, const void *b)
{
    return COMPARE(((const commit_reach *)a)->oldest_start_ts, ((const commit_reach *)b)->oldest_start_ts);
}

/* A restore reads values from before its start, back to the oldest transaction that commits after it. */
static void extend_needs(log_loader *loader)
{
    vec_sort(&loader->reaches, compare_reaches);
    commit_reach *reaches = loader->reaches.items;
    for (size_t i = 1; i < loader->reaches.count; i++)
        reaches[i].last_commit_ts = MAX_OF(reaches[i].last_commit_ts, reaches[i - 1].last_commit_ts);

    FOR_EACH(row, loader->faults_with_values) {
        log_fault_row *fault = log_fault_edit(loader->folder.c, *row);
        size_t begun = 0;
        for (size_t end = loader->reaches.count; begun < end;) {
            size_t middle = begun + (end - begun) / 2;
            if (reaches[middle].oldest_start_ts <= fault->needed_until_ts)
                begun = middle + 1;
            else
                end = middle;
        }
        if (begun)
            fault->needed_until_ts = MAX_OF(fault->needed_until_ts, reaches[begun - 1].last_commit_ts);
    }
}

/* Nothing lists the flushes, so a lost one shows only in the files that it leaves unnamed. A name starts with a TSO. */
static void find_unlisted(log_folder *folder)
{
    FOR_EACH(file, folder->files) {
        slice path = slice_of(file->name);
        slice name = path_last_part(path);
        uint64_t ts = 0;
        if (!file->is_named && slice_ends_with(name, ".log") && slice_to_u64(slice_take_digits(&name), &ts))
            log_add_fault(folder, (log_fault_row){
                                      .kind = LOG_FILE_UNLISTED,
                                      .file = file->name,
                                      .cause = "no file in " LOG_FLUSH_FOLDER " lists it",
                                      .from_ts = ts,
                                      .needed_until_ts = ts,
                                      .has_ddl = slice_contains(path, "/schema-meta/"),
                                  });
    }
}

static status read_folder(log_loader *loader, error *err)
{
    log_folder *folder = &loader->folder;
    status st = source_list(folder->site->location.folder, "v1", note_file, folder, err);
    if (folder->files.count)
        log_backup_edit(folder->c, folder->log)->data = DATA_ABSENT;
    if (st == ST_OK && (st = read_window(folder, err)) == ST_OK)
        st = log_apply_migrations(folder, err);
    for (size_t i = 0; i < folder->files.count && st == ST_OK; i++)
        if (is_log_metadata_in(folder->files.items[i].name, LOG_FLUSH_FOLDER))
            st = check_flush(loader, folder->files.items[i].name, err);
    extend_needs(loader);
    if (backup_at(folder->c, folder->site->backup)->is_whole)
        find_unlisted(folder);
    log_settle_jobs(folder);
    return st;
}

status load_log_backup(case_model *c, const backup_site *site, error *err)
{
    log_loader loader = {
        .folder = {
            .c = c, .site = site, .log = (uint32_t)log_backup_rows(c).count, .first_job = log_job_rows(c).count}};
    log_backup_row *log = log_backup_add(c);
    *log = (log_backup_row){.backup = site->backup,
                            .min_ts = backup_at(c, site->backup)->start_ts,
                            .was_hashed = site->owner->expects_data_reads};
    status st = site->location.folder ? read_folder(&loader, err) : ST_OK;
    log->max_ts = MAX_OF(log->max_ts, log->min_ts);
    if (log->data == DATA_ABSENT && !log->file_count)
        log->data = DATA_LISTED;

    log_folder *folder = &loader.folder;
    vec_free(&loader.reaches);
    vec_free(&loader.faults_with_values);
    vec_free(&folder->files);
    id_map_free(&folder->file_by_name);
    id_map_free(&folder->deleted);
    arena_free(&folder->memory);
    arena_free(&folder->scratch);
    buf_free(&folder->stored);
    buf_free(&folder->entries);
    return st;
}
