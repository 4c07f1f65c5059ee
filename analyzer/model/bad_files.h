/* What `verify` and the rules on data files agree on. Valid after STAGE_SELECT. */
#pragma once

#include "analyzer/model/relations/data_files.h"

/* Whether a file of this table, or of none (NO_ROW), is to be checked. With no filter given, all are. */
bool file_is_selected(const case_model *c, uint32_t backup, uint32_t table);
size_t selected_table_count(const case_model *c, uint32_t backup);

/* The -f rules that select the same tables of the backup as the options do, each followed by a newline. */
const char *restore_filter_of(const case_model *c, uint32_t backup, arena *memory);

/* Appends `db.table` as a rule that matches just that. A NULL table stands for all of the database. */
void put_filter_rule(buf *out, const char *database, const char *table);

/* The backup that a run read or, for a stored result, the loaded backup that it fits. NO_ROW if there is none. */
uint32_t verified_backup(const case_model *c, const verification_row *run);
