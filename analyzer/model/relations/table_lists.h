/* The tables and databases that a cluster was seen to have. existing.h merges the lists. */
#pragma once

#include "analyzer/model/relations/inputs.h"

typedef enum {
    LIST_OF_TABLES,    /* SHOW TABLES, information_schema.tables, /schema/<db> */
    LIST_OF_DATABASES, /* SHOW DATABASES, information_schema.schemata, /schema */
} list_subject;

/* One result set or JSON document. */
typedef struct {
    location at;
    const char *db;   /* the one database whose tables it lists, even if it has none; else NULL */
    uint32_t count;   /* with the tables of memory databases, which get no rows */
    uint8_t subject;  /* list_subject */
    bool spans_all;   /* it covers every database */
    bool is_filtered; /* a condition or a limit leaves out some of what it would cover */
    bool is_flawed;   /* cut, elided or damaged; an input problem says where and how */
} table_listing_row;
DECLARE_RELATION(table_listing);

typedef enum { LISTED_KIND_UNKNOWN, LISTED_TABLE, LISTED_VIEW, LISTED_SEQUENCE } listed_kind;

typedef enum {
    KEY_UNKNOWN,
    KEY_NONCLUSTERED,
    KEY_CLUSTERED,      /* by TIDB_PK_TYPE, which does not say which of the next two */
    KEY_INTEGER_HANDLE, /* pk_is_handle */
    KEY_COMMON_HANDLE,  /* is_common_handle */
} listed_key;

typedef struct {
    const char *db; /* NULL if neither the list nor the history tells it */
    const char *name;
    int64_t id; /* 0 if unknown */
    location at;
    uint32_t listing;
    uint8_t kind, key;
} listed_table_row;
DECLARE_RELATION(listed_table);

typedef struct {
    const char *name;
    int64_t id; /* 0 if unknown */
    location at;
    uint32_t listing;
} listed_database_row;
DECLARE_RELATION(listed_database);

/* INFORMATION_SCHEMA and the like, which TiDB keeps in memory and no job creates. Lists are read without them. */
bool database_is_in_memory(slice name);
