/* Reads a loaded backup again, for the commands that need more of it than the case keeps. */
#pragma once

#include "analyzer/model/backup_selection.h"

/* Call it before loading if backup_owner_of will be used. */
void backups_expect_reread(case_model *c);

/*
 * The same, if data files will be read too. Those inside archives are then kept, in a temporary file, and every
 * slice of a log backup is compared with its hash.
 */
void backups_expect_data_reads(case_model *c);

/* The row of the table that has this id, or a partition with it; NO_ROW if none. One thread at a time. */
uint32_t backup_owner_of(const case_model *c, uint32_t backup, int64_t physical_id);

/* The folder that holds the data files, until the case is freed; NULL if there is none, as for a pipe. */
source *backup_folder(const case_model *c, uint32_t backup);

/* The key that opened the backup; its length is 0 for plaintext. */
const cipher_key *backup_key(const case_model *c, uint32_t backup);

/* ST_USAGE for a backup that came from a case file; ST_NOT_FOUND if it has no root. */
MUST_USE status backup_reread(const case_model *c, uint32_t backup, meta_reader **out, error *err);

/*
 * Visits the selected tables in stored order; `schema` is valid during the call. Any status but ST_OK ends the visit.
 * ST_CORRUPT, before the first call, if the backup is not whole.
 */
typedef status backup_table_visitor(void *context, const backup_table_row *table, const meta_schema *schema,
                                    error *err);
MUST_USE status backup_visit_selected(const case_model *c, uint32_t backup, backup_table_visitor *visit, void *context,
                                      error *err);
