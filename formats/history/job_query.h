/* What the SQL text of a DDL job names. It reads tokens, so a name inside a string or a comment does not count. */
#pragma once

#include "formats/base/buf.h"

#define BR_QUERY_MARK "/*from(br)*/"

typedef enum {
    QUERY_CREATES,      /* a table, view or sequence */
    QUERY_RENAMES_FROM, /* each is followed by its RENAMES_TO */
    QUERY_RENAMES_TO,
    QUERY_EXCHANGES_PARTITION_OF, /* followed by its EXCHANGES_WITH */
    QUERY_EXCHANGES_WITH,
} query_role;

typedef struct {
    query_role role;
    slice db; /* empty if the name is not qualified */
    slice name;
} query_name;

typedef struct {
    uint32_t statement_count;
    bool is_cut; /* it ends inside a quote, a comment or brackets */
} query_summary;

/* Calls `found` for each name, in the order of the text. The slices last for that call. */
query_summary job_query_scan(slice query, void (*found)(void *context, const query_name *name), void *context);

/* Equal for one statement in every form of export: white space at its ends and carriage returns do not count. */
uint64_t job_query_hash(slice query);

/* What the first words of one statement show. */
typedef struct {
    const char *db, *table; /* NULL if it names none */
    bool adds_index;        /* and does nothing else */
    bool index_is_unnamed;  /* so running it again adds another */
} query_shape;

query_shape job_query_shape(slice statement, arena *memory);
