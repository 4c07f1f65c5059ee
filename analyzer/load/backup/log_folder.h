/* What the parts of the log backup's loader share. */
#pragma once

#include "analyzer/load/backup/sites.h"
#include "analyzer/model/relations/log_backups.h"
#include "formats/backup/log_slice.h"
#include "formats/backup/wire.h"

typedef struct {
    const char *name;
    uint64_t size;
    bool is_named; /* by a flush or a compaction */
} stored_file;

typedef struct {
    case_model *c;
    const backup_site *site;
    uint32_t log;
    VEC(stored_file) files; /* all below v1/ */
    id_map file_by_name;
    id_map deleted; /* flushes, files and slices that a migration has removed, by log_deletion_key() */
    id_map commits; /* from a job's key and start to its place in `commit_times` */
    VEC(uint64_t) commit_times;
    VEC(int64_t) awaited_commits; /* for each job row of this log */
    size_t first_job;
    bool has_commit_slices;
    arena memory, scratch;
    buf stored, entries;
} log_folder;

/* NULL if it is not there. */
stored_file *log_find_file(log_folder *folder, slice name);

/* Reads a whole file into `stored`. */
MUST_USE status log_read_file(log_folder *folder, const char *name, error *err);

/* Reads a file as a message in `scratch`. If it is none, that is recorded as damage and *message is NULL. */
MUST_USE status log_read_message(log_folder *folder, const char *name, const ProtobufCMessageDescriptor *type,
                                 void **message, error *err);

void log_add_fault(log_folder *folder, log_fault_row fault);
void log_add_damage(log_folder *folder, const char *file, const char *cause);

/* Records a fault unless the file is there with this size, or any size for 0. */
bool log_expect_file(log_folder *folder, uint64_t size, log_fault_row fault);

/* An empty `file` stands for the whole flush, and WHOLE_FILE for all slices. */
#define WHOLE_FILE UINT64_MAX
int64_t log_deletion_key(slice flush, slice file, uint64_t offset);

/* Fills `deleted`, raises the window's start, and looks for the files of compactions. */
MUST_USE status log_apply_migrations(log_folder *folder, error *err);

/* Records the DDL jobs among a slice's `entries`; log_settle_jobs then keeps those that were committed. */
MUST_USE status log_collect_jobs(log_folder *folder, const Br__LogSlice *info, error *err);
void log_settle_jobs(log_folder *folder);
