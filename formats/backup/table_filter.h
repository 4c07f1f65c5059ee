/* BR's table filter: -f rules, or --db and --table. The last rule that matches decides; no match excludes. */
#pragma once

#include "formats/base/buf.h"
#include "formats/base/release.h"

typedef struct table_filter table_filter;

table_filter *table_filter_new(bool is_case_sensitive);

/* Adds the value of one -f. "@path" reads that file. ST_USAGE for a rule that BR refuses. */
MUST_USE status table_filter_add(table_filter *f, const char *rule, error *err);

/* Adds --db, and --table unless that is NULL. Both are literal. */
void table_filter_add_names(table_filter *f, const char *db, const char *table);

/* Adds what `br restore full` of that release uses when it is given no -f. */
void table_filter_add_defaults(table_filter *f, release br);

/* These take a system database by its real name. They use scratch space in `f`, so one thread at a time. */
bool table_filter_selects_database(table_filter *f, slice db);
bool table_filter_selects_table(table_filter *f, slice db, slice table);

/* Whether every table of the database is selected just if the database is. */
bool table_filter_treats_tables_alike(table_filter *f, slice db);

/* Rules are numbered from 0 in the order given, without comments and with files expanded. */
size_t table_filter_rule_count(const table_filter *f);
const char *table_filter_rule_text(const table_filter *f, size_t rule);

/* Of the names asked about so far, it fitted none; or, if it is positive, none that was selected in the end. */
bool table_filter_rule_is_idle(const table_filter *f, size_t rule);

void table_filter_free(table_filter *f); /* accepts NULL */

/* Appends a name as one part of a rule that matches just that name. */
void table_filter_put_name(buf *out, const char *name);
