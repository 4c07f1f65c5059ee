/* All that brlint keeps of a table, taken from its TableInfo JSON in one call. */
#pragma once

#include "formats/base/status.h"
#include "formats/base/vec.h"
#include "formats/schema/table_measure.h"

typedef enum { TABLE_KIND_TABLE, TABLE_KIND_VIEW, TABLE_KIND_SEQUENCE, TABLE_KIND_TEMPORARY } table_kind;

/* The case file stores these bits: only add to them. */
typedef enum {
    TRAIT_PK_IS_HANDLE = 1 << 0,
    TRAIT_COMMON_HANDLE = 1 << 1,
    TRAIT_AUTO_INCREMENT = 1 << 2,
    TRAIT_AUTO_ID_CACHE_1 = 1 << 3,
    TRAIT_AUTO_INC_ID_EXTRA = 1 << 4,
    TRAIT_AUTO_RANDOM_RANGE = 1 << 5, /* a range other than the default */
    TRAIT_TTL = 1 << 6,
    TRAIT_TTL_ENABLED = 1 << 7,
    TRAIT_FOREIGN_KEY = 1 << 8,
    TRAIT_CHECK_CONSTRAINT = 1 << 9,
    TRAIT_MULTI_VALUED_INDEX = 1 << 10,
    TRAIT_GLOBAL_INDEX = 1 << 11,
    TRAIT_KEY_PARTITION = 1 << 12,
    TRAIT_VECTOR_COLUMN = 1 << 13,
    TRAIT_VECTOR_INDEX = 1 << 14,
    TRAIT_FULL_TEXT_INDEX = 1 << 15,
    TRAIT_INVERTED_INDEX = 1 << 16,
    TRAIT_PARTIAL_INDEX = 1 << 17,
    TRAIT_AFFINITY = 1 << 18,
    TRAIT_TABLE_GBK = 1 << 19, /* TABLE: the table's default. COLUMN: any column. */
    TRAIT_COLUMN_GBK = 1 << 20,
    TRAIT_TABLE_GB18030 = 1 << 21,
    TRAIT_COLUMN_GB18030 = 1 << 22,
    TRAIT_TABLE_0900_COLLATION = 1 << 23,
    TRAIT_COLUMN_0900_COLLATION = 1 << 24,
} table_trait;

/* X(type, name). Counts stop at their type's maximum. */
#define TABLE_TRAITS_FIELDS(X) \
    X(int64_t, auto_inc_id) /* the bits of an unsigned number, where the column is unsigned */ \
    X(uint32_t, flags)      /* table_trait */ \
    X(uint16_t, column_count) \
    X(uint16_t, index_count) \
    X(uint16_t, longest_index_bytes) /* as max-index-length counts */ \
    X(uint16_t, tiflash_replicas) \
    X(uint8_t, version) \
    X(uint8_t, kind) /* table_kind */

typedef struct {
#define X(type, name) type name;
    TABLE_TRAITS_FIELDS(X)
#undef X
} table_traits;

/* The case file stores these numbers: only add to them. */
typedef enum {
    DETAIL_FOREIGN_KEY_PARENT, /* name: table; text: its database, empty for the table's own */
    DETAIL_VIEW_SOURCE,        /* the same */
    DETAIL_POLICY,             /* name: a placement policy of the table or of a partition */
    DETAIL_TIFLASH_LABEL,      /* name */
    DETAIL_AUTO_ID_HALF_USED,  /* name: the AUTO_INCREMENT column; number: its largest value */
} table_detail_kind;

/* What few tables have. Each is listed once. */
typedef struct {
    table_detail_kind kind;
    slice name, text;
    uint64_t number;
} table_detail;

typedef struct {
    int64_t id;
    slice name;
    table_measure measure;
    table_traits traits;
    VEC(int64_t) partition_ids;
    VEC(table_detail) details;
    const struct table_info *info; /* the whole definition, as for the columns of system tables: table_info.h */
} table_digest;

/* Holds scratch memory. Use one per thread. */
typedef struct table_digester table_digester;

table_digester *table_digester_new(void);
void table_digester_free(table_digester *digester); /* accepts NULL */

/* *out and all that it points to, `measure.terms` too, last until the next call and borrow from `json`. */
MUST_USE status table_digest_json(table_digester *digester, slice json, const table_digest **out, error *err);
