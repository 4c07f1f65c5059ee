/* Which databases and tables BR's filter selects, in every backup. Valid after STAGE_SELECT. */
#pragma once

#include "analyzer/model/backup_index.h"

typedef enum {
    FILTER_DEFAULT, /* no -f, --db or --table */
    FILTER_RULES,   /* -f */
    FILTER_NAMES,   /* --db, perhaps with --table */
} filter_origin;

typedef struct {
    filter_origin origin;
    uint32_t backup; /* restored_backup() if that is a full or incremental one, else NO_ROW */

    /* By row. A selected system table is created under its temporary name even without --with-sys-table. */
    const bool *databases, *tables;

    /* These speak of `backup`. */
    uint32_t database_count, table_count;
    VEC(const char *) idle_rules;     /* -f rules that fit no table or database, or that later rules always overrule */
    bool lacks_database, lacks_table; /* that --db or --table names */

    struct table_filter *filter; /* for names that are in no backup: table_filter.h */
} backup_selection;

extern const attachment_kind backup_selection_kind;

static inline const backup_selection *backup_selection_of(const case_model *c)
{
    return case_attached(c, &backup_selection_kind);
}

/* Reads the claims br.filter, br.db, br.table and br.case-sensitive. ST_USAGE for a filter that BR refuses. */
MUST_USE status backup_select(case_model *c, error *err);
