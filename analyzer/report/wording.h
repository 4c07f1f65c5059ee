/* Phrases that several report formats share. */
#pragma once

#include "analyzer/model/result.h"

/* "2 errors, 1 note. 14 checks passed, 40 skipped." */
void put_tally(buf *out, const result *r);

/* db.name, or as much of it as is known, and then its id. */
void put_table_name(buf *out, const table_ref *table);

/* path:line, the path alone, or nothing. */
void put_place(buf *out, const case_model *c, location at);

/* "a, b and 7 more", naming at most `most`. */
void put_table_list(buf *out, const finding *f, size_t most);
void put_job_list(buf *out, const finding *f, size_t most);

/* How sure the finding is, and why it does not count if it does not. */
void put_standing(buf *out, const finding *f);

/* Whether `checked` is the first skipped check with its reason; the others of that reason are listed with it. */
bool is_first_with_its_reason(const result *r, const check *checked);
void put_checks_skipped_like(buf *out, const result *r, const check *checked, size_t most);
