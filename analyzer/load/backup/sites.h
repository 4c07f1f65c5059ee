/*
 * Gathers the files of backups as the walk offers them, in any order, so that each backup can then be read as a
 * folder. What comes from an archive or a pipe is spooled. The sites last as long as the case.
 */
#pragma once

#include "analyzer/load/backup/ledger.h"
#include "analyzer/load/reader.h"
#include "formats/backup/meta_reader.h"

typedef struct backup_sites backup_sites;

/* One backup. */
typedef struct {
    const char *folder_path; /* as shown */
    uint32_t input, backup;
    meta_location location;
    bool is_listed; /* the walk saw every file of the folder */
    bool has_backup_checkpoint, has_restore_checkpoint;
    file_ledger ledger;
    const backup_sites *owner;
} backup_site;

struct backup_sites {
    VEC(backup_site) all;
    load_options options;
    bool keeps_owners, expects_data_reads;
    struct gathering *gathering;
};

backup_sites *backup_sites_of(case_model *c);

/* NULL if the backup was not loaded by this run. */
backup_site *backup_site_of(const case_model *c, uint32_t backup);

/* The hooks of a reader. `content` is a root unless the file's name was claimed. */
name_verdict sites_note_name(loader *l, const input_file *file);
MUST_USE status sites_keep(loader *l, const input_file *file, stream *content, error *err);

/* Fills `all`, and takes over the loader's sources. */
void sites_settle(loader *l);

/* ST_NOT_FOUND if the backup lacks the file. *size may be SIZE_UNKNOWN. */
MUST_USE status site_file_size(const backup_site *site, const char *name, uint64_t *size, error *err);

/* Frees what only site_file_size needs. */
void sites_forget_listing(backup_sites *sites);
