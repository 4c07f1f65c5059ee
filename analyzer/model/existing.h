/* The tables and databases of one cluster, with its lists merged. Names match in any case. Valid after STAGE_INDEX. */
#pragma once

#include "analyzer/model/history_view.h"
#include "analyzer/model/relations/table_lists.h"

typedef struct {
    const char *name;
    int64_t id;  /* 0 if unknown */
    location at; /* in a list of databases, else where its first table is listed */
    uint32_t table_count;
    bool has_all_tables; /* a sound list covers it */
} existing_database;

typedef struct {
    VEC(const listed_table_row *) tables; /* each once; of its rows the one that shows most wins */
    VEC(existing_database) databases;     /* those listed, and those that hold a listed table */
    bool has_lists;
    bool has_all_tables, has_all_databases; /* by a sound list of every database's tables; of the databases */
    hash_index table_index, database_index;
} existing_view;

/* Empty if the case has no list of that cluster. */
const existing_view *existing_of(const case_model *c, cluster_side side);

/* NULL if no list has it. A NULL `db` finds a table whose database is unknown. */
const listed_table_row *existing_find_table(const existing_view *view, const char *db, const char *name);
const existing_database *existing_find_database(const existing_view *view, const char *name);

/* Whether a table of `db` that no list has does not exist. */
bool existing_covers(const existing_view *view, const char *db);

/* Builds the views, after history_merge(): history tells the database of a list that does not. */
void existing_merge(case_model *c);
