#include "analyzer/load/backup/log_folder.h"

#include "formats/io/bundle.h"

stored_file *log_find_file(log_folder *folder, slice name)
{
    uint32_t row = id_map_get(&folder->file_by_name, (int64_t)slice_hash(name));
    return row == NO_ROW ? NULL : &folder->files.items[row];
}

status log_read_file(log_folder *folder, const char *name, error *err)
{
    stream *file = NULL;
    folder->stored.len = 0;
    status st = source_open(folder->site->location.folder, name, 0, &file, err);
    if (st == ST_OK && (st = stream_read_all(file, LARGEST_META_RECORD, &folder->stored, err)) != ST_OK)
        error_wrap(err, st, "%s", name);
    stream_close(file);
    return st;
}

status log_read_message(log_folder *folder, const char *name, const ProtobufCMessageDescriptor *type, void **message,
                        error *err)
{
    status st = log_read_file(folder, name, err);
    *message = st == ST_OK ? wire_unpack(type, buf_slice(&folder->stored), &folder->scratch) : NULL;
    if (st == ST_OK && !*message)
        log_add_damage(folder, name, "it is cut or malformed");
    return st;
}

void log_add_damage(log_folder *folder, const char *file, const char *cause)
{
    case_model *c = folder->c;
    *backup_damage_add(c) =
        (backup_damage_row){folder->site->backup, META_PART_DAMAGED, case_intern(c, slice_of(file)), cause};
    backup_edit(c, folder->site->backup)->is_whole = false;
}

void log_add_fault(log_folder *folder, log_fault_row fault)
{
    fault.log = folder->log;
    fault.file = case_intern(folder->c, slice_of(fault.file));
    fault.cause = case_intern(folder->c, slice_of(fault.cause));
    *log_fault_add(folder->c) = fault;
}

bool log_expect_file(log_folder *folder, uint64_t size, log_fault_row fault)
{
    log_backup_row *log = log_backup_edit(folder->c, folder->log);
    const stored_file *file = log_find_file(folder, slice_of(fault.file));
    log->file_count++;
    log->size += size;
    if (file)
        log->data = DATA_LISTED;
    if (file && (!size || file->size == size || file->size == SIZE_UNKNOWN))
        return true;

    fault.kind = file ? LOG_FILE_DAMAGED : LOG_FILE_MISSING;
    fault.cause = !file ? "it is missing"
                        : arena_printf(&folder->scratch, "it has %s, but its metadata records %s",
                                       human_count(file->size, "byte").text, human_number(size).text);
    log_add_fault(folder, fault);
    return false;
}

int64_t log_deletion_key(slice flush, slice file, uint64_t offset)
{
    return (int64_t)hash_pair(hash_pair(slice_hash(flush), slice_hash(file)), offset);
}
