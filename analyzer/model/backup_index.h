/* Finds backups and their tables. Valid after STAGE_INDEX. */
#pragma once

#include "analyzer/model/relations/backups.h"

/* Also sets each backup's ranges of databases and tables. */
void backup_index_build(case_model *c);

/*
 * The backup that the restore reads: the one that BR's command names, else the newest full one, else the oldest
 * incremental one, else the first that is no log backup. NO_ROW if there is none. It may be of any kind, and not whole.
 */
uint32_t restored_backup(const case_model *c);

/* Whether BR's command, pasted or logged, names a folder that is called as this backup's is. */
bool backup_is_named_by_command(const case_model *c, const backup_row *b);

/*
 * Names are compared as TiDB does, without case; a system database goes by its real name. NO_ROW if absent.
 * One thread at a time.
 */
uint32_t backup_find_database(const case_model *c, uint32_t backup, slice name);
uint32_t backup_find_table(const case_model *c, uint32_t backup, slice database, slice name);
