/* How one release writes tables, as a set of bits: its rows of behaviours/schema.def, and the restore's options. */
#pragma once

#include "formats/base/release.h"

typedef uint64_t dialect;

/* Saved measures name these by position: only append. */
#define DIALECT_BEHAVIOURS(X) \
    X(SCHEMA_DIRECT_PLACEMENT) \
    X(SCHEMA_TIFLASH_MODE) \
    X(SCHEMA_EXCHANGE_PARTITION) \
    X(SCHEMA_BINARY_MEMBERS) \
    X(SCHEMA_FOREIGN_KEY_VERSION) \
    X(SCHEMA_AUTO_RANDOM_RANGE) \
    X(SCHEMA_BACKFILL_STATE) \
    X(SCHEMA_TTL) \
    X(SCHEMA_AUTO_INC_ID_EXTRA) \
    X(SCHEMA_REVISION) \
    X(SCHEMA_MULTI_VALUED_INDEX) \
    X(SCHEMA_AUTH_PLUGIN) \
    X(SCHEMA_TTL_JOB_INTERVAL) \
    X(SCHEMA_PARTITION_DDL_STATE) \
    X(SCHEMA_NEW_PARTITION_IDS) \
    X(SCHEMA_REPARTITIONING) \
    X(SCHEMA_IMPLIED_KEY_COLUMNS) \
    X(SCHEMA_PARTITION_DDL_PROGRESS) \
    X(SCHEMA_VECTOR_INDEX) \
    X(SCHEMA_CHANGING_TYPE) \
    X(SCHEMA_AFFINITY) \
    X(SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES) \
    X(SCHEMA_TABLE_MODES) \
    X(JSON_OMITS_IDLE_REPARTITIONING) \
    X(JSON_SHORT_CONTROL_ESCAPES) \
    X(RESTORE_COPIES_PARTITION_LISTS) \
    X(RESTORE_KEEPS_NULL_LISTS) \
    X(RESTORE_SWITCHES_TTL_OFF) \
    X(RESTORE_RESETS_TIFLASH_PROGRESS) \
    X(SHOW_ESCAPES_BACKSLASH) \
    X(SHOW_CHARSET_BY_TYPE) \
    X(SHOW_NULL_TYPE_AS_BINARY) \
    X(SHOW_VECTOR_TYPE) \
    X(SHOW_GB18030) \
    X(SHOW_HIDES_INTEGER_WIDTHS) \
    X(SHOW_BIT_DEFAULT_EXPRESSION) \
    X(SHOW_CURRENT_DATE) \
    X(SHOW_DEFAULT_IN_PARENTHESES) \
    X(SHOW_DEFAULT_UNESCAPED) \
    X(SHOW_AUTO_RANDOM_IN_COMPOSITE_KEY) \
    X(SHOW_AUTO_RANDOM_PRE_SPLIT) \
    X(SHOW_HYPOTHETICAL_INDEX) \
    X(SHOW_GLOBAL_INDEX) \
    X(SHOW_PARENT_DATABASE) \
    X(SHOW_INVALID_FOREIGN_KEY_AS_FEATURE) \
    X(SHOW_INVALID_FOREIGN_KEY_AS_COMMENT) \
    X(SHOW_CHECK_CONSTRAINTS) \
    X(SHOW_INDENTS_CHECK_CONSTRAINTS) \
    X(SHOW_DEFAULT_TTL_JOB_INTERVAL) \
    X(SHOW_PARTITIONS_LAST) \
    X(SHOW_SKIPS_EMPTY_PARTITION_COLUMNS) \
    X(SHOW_ESCAPES_PARTITION_VALUES) \
    X(SHOW_KEY_PARTITIONS) \
    X(SHOW_DEFAULT_LIST_PARTITION) \
    X(SHOW_KNOWS_UNICODE_15)

enum {
    DIALECT_KEEP_TIFLASH = 1,   /* the target has TiFlash stores for the table's replicas */
    DIALECT_KEEP_PLACEMENT = 2, /* --with-tidb-placement-mode is not IGNORE */
    DIALECT_OLD_COLLATIONS = 4, /* new_collation_enabled is false */
    DIALECT_OWNER_WRITE = 8,    /* not an option: marks the owner's write of the finished job */
    DIALECT_INTEGER_WIDTHS = 16 /* int(11) on every release; has no bit of its own */
};

typedef enum {
    DIALECT_LAST_OPTION_BIT = 3,
#define X(name) DIALECT_BIT_##name,
    DIALECT_BEHAVIOURS(X)
#undef X
        DIALECT_BIT_COUNT
} dialect_bit;

#define DOES(behaviour) ((dialect)1 << DIALECT_BIT_##behaviour)

/* No release's: every backslash in a string is doubled, so that a server reads the text back as it was. */
#define DIALECT_FOR_SCRIPT ((dialect)1 << 63)

dialect dialect_of(release r, unsigned options);

/* A class of restores. All zero is every restore. */
typedef struct {
    dialect br_has, br_lacks;
    dialect writer_has; /* the process that encodes the JSON: BR at submit, the owner at update */
} condition;

static inline condition condition_and(condition a, condition b)
{
    return (condition){a.br_has | b.br_has, a.br_lacks | b.br_lacks, a.writer_has | b.writer_has};
}

static inline bool condition_holds(condition c, dialect br, dialect writer)
{
    return !((c.br_has & ~br) | (c.br_lacks & br) | (c.writer_has & ~writer));
}
