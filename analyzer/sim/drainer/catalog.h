/* The databases and tables that a history has dealt with so far. Rows are never removed, so they keep their numbers. */
#pragma once

#include "analyzer/model/relations/jobs.h"

typedef enum {
    ORIGIN_CREATED,
    ORIGIN_EARLIER, /* its create job may lie outside the export */
    ORIGIN_UNSEEN,  /* created, but the drainer does not know it by its present id */
    ORIGIN_UNSURE,  /* rows do not show under which name it was created */
    ORIGIN_LOST,    /* no successful job created it */
} origin;

typedef struct {
    const char *name;
    int64_t id;                  /* 0 if unknown */
    const job_row *first_job;    /* that names it; NULL if only a list does */
    const job_row *dropped_by;   /* NULL while it exists */
    const job_row *last_suspect; /* its last cancelled job that may have left tables behind */
    int64_t least_batch_id;      /* the lowest table id on such jobs */
    uint32_t lost_count;
    uint8_t origin;
    bool has_blind_suspect; /* one whose query is not known */
    bool has_unjudged;      /* a listed table whose create job may lie before the export */
    bool is_in_backup;
} tracked_database;

typedef struct {
    const char *name; /* NULL if unknown */
    int64_t id;       /* 0 if unknown */
    uint32_t db;
    uint32_t home; /* its database in the drainer's eyes, which a rename of several tables does not change */
    uint32_t job;  /* the row of the last job that made, moved or dropped it; or NO_ROW */
    unsigned origin : 8;
    bool is_dropped : 1;
    bool is_renewed : 1;   /* it goes on in a later row, under a new id */
    bool is_displaced : 1; /* another table has taken its name */
    bool is_seen : 1;      /* a list, the backup or a cancelled row shows that it exists */
} tracked_table;

/* A zeroed catalog is empty. Names match in any case, and find the latest to have had them. */
typedef struct {
    VEC(tracked_database) databases;
    VEC(tracked_table) tables;
    id_map database_ids, database_names;
    hash_index table_ids, table_names;
    buf scratch;
} catalog;

/* The same for a name in any case, and without the spaces around it, which rows lose. */
uint64_t catalog_name_key(catalog *known, uint32_t db, const char *name);

uint32_t catalog_add_database(catalog *known, tracked_database db);
void catalog_rename_database(catalog *known, uint32_t db, const char *name);

/* By id, or by name where the id is 0. Each look-up gives NO_ROW for none. */
uint32_t catalog_find_database(catalog *known, int64_t id, const char *name);
uint32_t catalog_table_by_id(const catalog *known, int64_t id);
uint32_t catalog_table_by_name(catalog *known, uint32_t db, const char *name);

uint32_t catalog_add_table(catalog *known, tracked_table table);
void catalog_set_id(catalog *known, uint32_t table, int64_t id);
void catalog_set_name(catalog *known, uint32_t table, uint32_t db, const char *name);

void catalog_free(catalog *known);
