/*
 * What one table adds to a create job, for any BR and any DDL owner, without keeping its JSON.
 *
 * A measure is a few base sizes and a line of terms, each "so many bytes more where the release does this".
 * Tables of like shape have the same terms, so intern them.
 */
#pragma once

#include "formats/schema/table_info.h"
#include "formats/schema/tally.h"

/* X(type, name), for the struct and for the columns of the case file. */
#define TABLE_MEASURE_FIELDS(X) \
    X(int64_t, lowest_id) /* of the table and its partitions */ \
    X(int64_t, highest_id) \
    X(uint32_t, id_count)  /* 1 + partitions */ \
    X(uint32_t, id_digits) /* of those ids; part of every JSON size */ \
    X(uint32_t, base_json_bytes) \
    X(uint32_t, base_query_bytes) \
    X(uint32_t, base_shared_bytes) \
    X(uint32_t, name_bytes) /* the lower-case name in JSON, without quotes */

typedef struct {
#define X(type, name) type name;
    TABLE_MEASURE_FIELDS(X)
#undef X
    const char *terms;
} table_measure;

typedef struct {
    uint64_t submit_json; /* the TableInfo as BR submits it, with the backup's ids */
    uint64_t update_json; /* one copy, as the owner writes it back */
    uint64_t query;       /* the CREATE text in JSON: no quotes, comment or ';' */
    uint64_t shared;      /* involving_schema_info items for foreign key parents and the policy, each with a comma */
} table_sizes;

/* Make each dialect once, with dialect_of(). Terms that make no sense are passed over. */
table_sizes table_measure_sizes(const table_measure *measure, dialect br, dialect owner);

/* Scratch memory for measuring. A zeroed one is ready. */
typedef struct {
    tally json, query, shared;
    buf terms;
} table_measurer;

/* Parses a TableInfo and measures it. `measure->terms` lasts until the next call. */
MUST_USE status table_measure_json(table_measurer *scratch, slice json, arena *memory, table_info *table,
                                   table_measure *measure, error *err);
void table_measurer_free(table_measurer *scratch);
