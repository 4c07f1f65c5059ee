/*
 * TiDB's DBInfo, TableInfo and PolicyInfo, read from JSON as Go reads them. Fields that nothing here needs are
 * checked and measured, but not kept. Slices borrow from the JSON or the arena.
 */
#pragma once

#include "formats/base/arena.h"

/* `items` is NULL for null or a missing key, and not for []. */
#define INFO_LIST(type) \
    struct { \
        type *items; \
        size_t count; \
    }

typedef INFO_LIST(slice) string_list;

typedef struct {
    slice original, lower;
} sql_name;

typedef INFO_LIST(sql_name) name_list;

enum { STATE_PUBLIC = 5, LENGTH_UNSET = -1, FOREIGN_KEY_ENFORCED = 1 };
enum { TEMPORARY_GLOBAL = 1, TEMPORARY_LOCAL = 2 };

typedef enum {
    TYPE_UNSPECIFIED,
    TYPE_TINYINT,
    TYPE_SMALLINT,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_NULL,
    TYPE_TIMESTAMP,
    TYPE_BIGINT,
    TYPE_MEDIUMINT,
    TYPE_DATE,
    TYPE_TIME,
    TYPE_DATETIME,
    TYPE_YEAR,
    TYPE_VARCHAR = 15,
    TYPE_BIT,
    TYPE_VECTOR = 225,
    TYPE_JSON = 245,
    TYPE_DECIMAL,
    TYPE_ENUM,
    TYPE_SET,
    TYPE_TINYTEXT,
    TYPE_MEDIUMTEXT,
    TYPE_LONGTEXT,
    TYPE_TEXT,
    TYPE_VAR_STRING,
    TYPE_CHAR,
    TYPE_GEOMETRY,
} type_code;

enum {
    FLAG_NOT_NULL = 1,
    FLAG_PRIMARY_KEY = 2,
    FLAG_UNSIGNED = 32,
    FLAG_ZEROFILL = 64,
    FLAG_BINARY = 128,
    FLAG_AUTO_INCREMENT = 512,
    FLAG_NO_DEFAULT = 4096,
    FLAG_ON_UPDATE_NOW = 8192,
};

typedef struct {
    uint64_t code, flags; /* type_code and FLAG_ bits */
    int64_t length, decimals;
    slice charset, collation;
    string_list members; /* of an enum or set */
} field_type;

typedef struct {
    int64_t offset, state;
    uint64_t version;
    sql_name name;
    field_type type;
    slice default_value; /* `ptr` is NULL for null; a number is spelt as Go prints it */
    slice default_bits;  /* base64; the same */
    slice generated_as, comment;
    bool default_is_expression, stored, hidden;
} column_info;

typedef struct {
    sql_name name;
    int64_t offset, length;
} index_part;

typedef struct {
    sql_name name;
    INFO_LIST(index_part) parts;
    int64_t state, type;
    slice comment, condition;
    const slice *distance_metric;  /* NULL unless it is a vector index */
    const slice *full_text_parser; /* likewise */
    bool unique, primary, invisible, global, multi_valued, inverted;
} index_info;

typedef struct {
    int64_t id, on_delete, on_update, version;
    sql_name name, parent_db, parent_table;
    name_list columns, parent_columns;
} foreign_key_info;

typedef struct {
    sql_name name;
    slice expression;
    int64_t state;
    bool enforced;
} constraint_info;

typedef struct {
    int64_t id;
    sql_name name;
} policy_ref;

typedef struct {
    slice primary_region, regions, schedule, survival_preferences;
    slice constraints, leader_constraints, learner_constraints, follower_constraints, voter_constraints;
    uint64_t learners, followers, voters;
} placement_settings;

typedef struct {
    int64_t id;
    sql_name name;
    string_list less_than;
    INFO_LIST(string_list) in_values;
    const policy_ref *policy;
    const placement_settings *placement;
    slice comment;
} partition_definition;

typedef INFO_LIST(partition_definition) partition_list;

typedef enum { PARTITION_NONE, PARTITION_RANGE, PARTITION_HASH, PARTITION_LIST, PARTITION_KEY } partition_type;

typedef struct {
    int64_t type; /* partition_type */
    uint64_t number;
    slice expression;
    name_list columns;
    partition_list definitions, adding, dropping;
    bool columns_are_implied;
} partition_info;

typedef struct {
    slice user, host, matched_user, matched_host;
} view_definer;

typedef struct {
    int64_t algorithm, security;
    const view_definer *definer;
    slice select;
} view_info;

typedef struct {
    int64_t start, min_value, max_value, increment, cache_size;
    slice comment;
    bool cache, cycle;
} sequence_info;

typedef struct {
    sql_name column;
    slice interval, job_interval;
    int64_t unit;
    bool enabled;
} ttl_info;

typedef struct {
    uint64_t count;
    string_list labels;
} tiflash_replica;

typedef struct table_info {
    int64_t id, auto_inc_id, auto_inc_id_extra, auto_id_cache, max_foreign_key_id, temporary, cache_status;
    uint64_t updated, version, shard_row_id_bits, auto_random_bits, auto_random_range_bits, pre_split_regions;
    sql_name name;
    slice charset, collation, comment, compression;
    INFO_LIST(column_info) columns;
    const column_info **public_columns; /* by offset; NULL where a column is not public yet */
    INFO_LIST(index_info) indexes;
    INFO_LIST(constraint_info) constraints;
    INFO_LIST(foreign_key_info) foreign_keys;
    const partition_info *partition;
    const view_info *view;
    const sequence_info *sequence;
    const tiflash_replica *tiflash;
    const policy_ref *policy;
    const placement_settings *placement;
    const ttl_info *ttl;
    const slice *affinity;
    bool pk_is_handle, is_common_handle;
} table_info;

typedef struct {
    int64_t id;
    sql_name name;
    slice charset, collation;
    const policy_ref *policy;
} database_info;

typedef struct {
    placement_settings settings;
    int64_t id;
    sql_name name;
} policy_info;

static inline bool type_is_string(uint64_t code)
{
    return code == TYPE_VARCHAR || (code >= TYPE_TINYTEXT && code <= TYPE_CHAR);
}

static inline bool table_has_auto_random_range(const table_info *table)
{
    return table->auto_random_bits && table->auto_random_range_bits && table->auto_random_range_bits != 64;
}

struct tally;

/* `size`, unless NULL, is given the bytes that each release would write for the table. The offsets of what is public
 * are checked. */
MUST_USE status table_info_parse(slice json, arena *memory, struct tally *size, table_info *out, error *err);
MUST_USE status database_info_parse(slice json, arena *memory, database_info *out, error *err);
MUST_USE status policy_info_parse(slice json, arena *memory, policy_info *out, error *err);
