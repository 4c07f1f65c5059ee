/* Go's structs, key by key, in the order in which it writes them. */
#include "formats/schema/table_info.h"

#include "formats/schema/go_struct.h"

#include <inttypes.h>

#define ITEMS(c_type, fields) \
    (&(const go_field){.kind = GO_STRUCT, .type = &(const go_struct)GO_STRUCT_OF(c_type, fields)})
#define TARGET(c_type, fields) (&(const go_struct)GO_STRUCT_OF(c_type, fields))
#define KEEP(member) GO_MEMBER(OWNER, member)
#define SINCE(behaviour) .needs = DOES(behaviour)
#define OPTIONAL .omit_empty = true

static const go_field strings = {.kind = GO_STRING};
static const go_field string_lists = {.kind = GO_LIST, .item = &strings};
static const go_field names = {.kind = GO_NAME};
static const go_field opaque_items = {.kind = GO_OPAQUE};

#define OWNER policy_ref
static const go_field policy_ref_fields[] = {
    {GO_KEY("id", GO_INT), KEEP(id)},
    {GO_KEY("name", GO_NAME), KEEP(name)},
};
#undef OWNER

/* Shared by a policy and by v5.4's direct placement. */
#define SETTING(key, kind, member) \
    { \
        GO_KEY(key, kind), GO_MEMBER(placement_settings, member) \
    }
#define PLACEMENT_FIELDS \
    SETTING("primary_region", GO_STRING, primary_region), SETTING("regions", GO_STRING, regions), \
        SETTING("learners", GO_UINT, learners), SETTING("followers", GO_UINT, followers), \
        SETTING("voters", GO_UINT, voters), SETTING("schedule", GO_STRING, schedule), \
        SETTING("constraints", GO_STRING, constraints), SETTING("leader_constraints", GO_STRING, leader_constraints), \
        SETTING("learner_constraints", GO_STRING, learner_constraints), \
        SETTING("follower_constraints", GO_STRING, follower_constraints), \
        SETTING("voter_constraints", GO_STRING, voter_constraints)

static const go_field placement_fields[] = {PLACEMENT_FIELDS};

#define POLICY_REF \
    GO_KEY("policy_ref_info", GO_POINTER), KEEP(policy), .type = TARGET(policy_ref, policy_ref_fields), \
                                                         .kept_with = DIALECT_KEEP_PLACEMENT
#define DIRECT_PLACEMENT \
    GO_KEY("placement_settings", GO_POINTER), KEEP(placement), .type = TARGET(placement_settings, placement_fields), \
                                                               SINCE(SCHEMA_DIRECT_PLACEMENT)

#define OWNER field_type
static const go_field type_fields[] = {
    {GO_KEY("Tp", GO_UINT), KEEP(code)},
    {GO_KEY("Flag", GO_UINT), KEEP(flags)},
    {GO_KEY("Flen", GO_INT), KEEP(length)},
    {GO_KEY("Decimal", GO_INT), KEEP(decimals)},
    {GO_KEY("Charset", GO_STRING), KEEP(charset)},
    {GO_KEY("Collate", GO_STRING), KEEP(collation)},
    {GO_KEY("Elems", GO_LIST), KEEP(members), .item = &strings},
    {GO_KEY("ElemsIsBinaryLit", GO_OPAQUE), SINCE(SCHEMA_BINARY_MEMBERS)},
    {GO_KEY("Array", GO_BOOL), SINCE(SCHEMA_MULTI_VALUED_INDEX)},
};
#undef OWNER

#define OWNER column_info
static const go_field column_fields[] = {
    {GO_KEY("id", GO_INT)},
    {GO_KEY("name", GO_NAME), KEEP(name)},
    {GO_KEY("offset", GO_INT), KEEP(offset)},
    {GO_KEY("origin_default", GO_ANY)},
    {GO_KEY("origin_default_bit", GO_BYTES)},
    {GO_KEY("default", GO_ANY), KEEP(default_value)},
    {GO_KEY("default_bit", GO_BYTES), KEEP(default_bits)},
    {GO_KEY("default_is_expr", GO_BOOL), KEEP(default_is_expression)},
    {GO_KEY("generated_expr_string", GO_STRING), KEEP(generated_as)},
    {GO_KEY("generated_stored", GO_BOOL), KEEP(stored)},
    {GO_KEY("dependences", GO_OPAQUE)},
    {GO_KEY("type", GO_STRUCT), KEEP(type), .type = TARGET(field_type, type_fields)},
    {GO_KEY("changing_type", GO_OPAQUE), OPTIONAL, SINCE(SCHEMA_CHANGING_TYPE)},
    {GO_KEY("state", GO_INT), KEEP(state)},
    {GO_KEY("comment", GO_STRING), KEEP(comment)},
    {GO_KEY("hidden", GO_BOOL), KEEP(hidden)},
    {GO_KEY("change_state_info", GO_OPAQUE)},
    {GO_KEY("version", GO_UINT), KEEP(version)},
};
#undef OWNER

#define OWNER index_part
static const go_field index_part_fields[] = {
    {GO_KEY("name", GO_NAME), KEEP(name)},
    {GO_KEY("offset", GO_INT), KEEP(offset)},
    {GO_KEY("length", GO_INT), KEEP(length)},
    {GO_KEY("using_changing_type", GO_BOOL), OPTIONAL, SINCE(SCHEMA_CHANGING_TYPE)},
};
#undef OWNER

/* Of each of these structs one string is kept, as the whole C type. */
static const go_field vector_fields[] = {
    {GO_KEY("dimension", GO_UINT)},
    {GO_KEY("distance_metric", GO_STRING), .is_kept = true},
};
static const go_field full_text_fields[] = {{GO_KEY("parser_type", GO_STRING), .is_kept = true}};
static const go_field affinity_fields[] = {{GO_KEY("level", GO_STRING), .is_kept = true}};

#define OWNER index_info
static const go_field index_fields[] = {
    {GO_KEY("id", GO_INT)},
    {GO_KEY("idx_name", GO_NAME), KEEP(name)},
    {GO_KEY("tbl_name", GO_NAME)},
    {GO_KEY("idx_cols", GO_LIST), KEEP(parts), .item = ITEMS(index_part, index_part_fields)},
    {GO_KEY("state", GO_INT), KEEP(state)},
    {GO_KEY("backfill_state", GO_UINT), SINCE(SCHEMA_BACKFILL_STATE)},
    {GO_KEY("comment", GO_STRING), KEEP(comment)},
    {GO_KEY("index_type", GO_INT), KEEP(type)},
    {GO_KEY("is_unique", GO_BOOL), KEEP(unique)},
    {GO_KEY("is_primary", GO_BOOL), KEEP(primary)},
    {GO_KEY("is_invisible", GO_BOOL), KEEP(invisible)},
    {GO_KEY("is_global", GO_BOOL), KEEP(global)},
    {GO_KEY("mv_index", GO_BOOL), KEEP(multi_valued), SINCE(SCHEMA_MULTI_VALUED_INDEX)},
    {GO_KEY("vector_index", GO_POINTER), KEEP(distance_metric), .type = TARGET(slice, vector_fields),
     SINCE(SCHEMA_VECTOR_INDEX)},
    {GO_KEY("inverted_index", GO_OPAQUE), KEEP(inverted), SINCE(SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES)},
    {GO_KEY("full_text_index", GO_POINTER), KEEP(full_text_parser), .type = TARGET(slice, full_text_fields),
     SINCE(SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES)},
    {GO_KEY("condition_expr_string", GO_STRING), KEEP(condition), SINCE(SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES)},
    {GO_KEY("affect_column", GO_LIST), .item = ITEMS(index_part, index_part_fields), OPTIONAL,
     SINCE(SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES)},
};
#undef OWNER

#define OWNER constraint_info
static const go_field constraint_fields[] = {
    {GO_KEY("id", GO_INT)},
    {GO_KEY("constraint_name", GO_NAME), KEEP(name)},
    {GO_KEY("tbl_name", GO_NAME)},
    {GO_KEY("constraint_cols", GO_LIST), .item = &names},
    {GO_KEY("enforced", GO_BOOL), KEEP(enforced)},
    {GO_KEY("in_column", GO_BOOL)},
    {GO_KEY("expr_string", GO_STRING), KEEP(expression)},
    {GO_KEY("state", GO_INT), KEEP(state)},
};
#undef OWNER

#define OWNER foreign_key_info
static const go_field foreign_key_fields[] = {
    {GO_KEY("id", GO_INT), KEEP(id)},
    {GO_KEY("fk_name", GO_NAME), KEEP(name)},
    {GO_KEY("ref_schema", GO_NAME), KEEP(parent_db), SINCE(SCHEMA_FOREIGN_KEY_VERSION)},
    {GO_KEY("ref_table", GO_NAME), KEEP(parent_table)},
    {GO_KEY("ref_cols", GO_LIST), KEEP(parent_columns), .item = &names},
    {GO_KEY("cols", GO_LIST), KEEP(columns), .item = &names},
    {GO_KEY("on_delete", GO_INT), KEEP(on_delete)},
    {GO_KEY("on_update", GO_INT), KEEP(on_update)},
    {GO_KEY("state", GO_INT)},
    {GO_KEY("version", GO_INT), KEEP(version), SINCE(SCHEMA_FOREIGN_KEY_VERSION)},
};
#undef OWNER

#define OWNER partition_definition
static const go_field definition_fields[] = {
    {GO_KEY("id", GO_INT), KEEP(id)},
    {GO_KEY("name", GO_NAME), KEEP(name)},
    {GO_KEY("less_than", GO_LIST), KEEP(less_than), .item = &strings},
    {GO_KEY("in_values", GO_LIST), KEEP(in_values), .item = &string_lists},
    {POLICY_REF},
    {DIRECT_PLACEMENT},
    {GO_KEY("comment", GO_STRING), KEEP(comment), OPTIONAL},
};
#undef OWNER

#define OWNER partition_info
#define DEFINITIONS .item = ITEMS(partition_definition, definition_fields)
#define REPARTITIONING OPTIONAL, .omit_empty_with = DOES(JSON_OMITS_IDLE_REPARTITIONING), SINCE(SCHEMA_REPARTITIONING)
#define PROGRESS OPTIONAL, SINCE(SCHEMA_PARTITION_DDL_PROGRESS)
static const go_field partition_fields[] = {
    {GO_KEY("type", GO_INT), KEEP(type)},
    {GO_KEY("expr", GO_STRING), KEEP(expression)},
    {GO_KEY("columns", GO_LIST), KEEP(columns), .item = &names},
    {GO_KEY("enable", GO_BOOL)},
    {GO_KEY("is_empty_columns", GO_BOOL), KEEP(columns_are_implied), SINCE(SCHEMA_IMPLIED_KEY_COLUMNS)},
    {GO_KEY("definitions", GO_LIST), KEEP(definitions), DEFINITIONS},
    {GO_KEY("adding_definitions", GO_LIST), KEEP(adding), DEFINITIONS},
    {GO_KEY("dropping_definitions", GO_LIST), KEEP(dropping), DEFINITIONS},
    {GO_KEY("NewPartitionIDs", GO_OPAQUE), SINCE(SCHEMA_NEW_PARTITION_IDS)},
    {GO_KEY("new_partition_ids", GO_LIST), .item = &opaque_items, PROGRESS},
    {GO_KEY("original_partition_ids_order", GO_LIST), .item = &opaque_items, PROGRESS},
    {GO_KEY("states", GO_OPAQUE)},
    {GO_KEY("num", GO_UINT), KEEP(number)},
    {GO_KEY("ddl_action", GO_UINT), PROGRESS},
    {GO_KEY("ddl_state", GO_INT), SINCE(SCHEMA_PARTITION_DDL_STATE)},
    {GO_KEY("new_table_id", GO_INT), REPARTITIONING},
    {GO_KEY("ddl_type", GO_INT), REPARTITIONING},
    {GO_KEY("ddl_expr", GO_STRING), REPARTITIONING},
    {GO_KEY("ddl_columns", GO_LIST), .item = &names, REPARTITIONING},
    {GO_KEY("ddl_update_indexes", GO_LIST), .item = &opaque_items, PROGRESS},
    {GO_KEY("ddl_changed_index", GO_OPAQUE), PROGRESS},
};
#undef OWNER

#define OWNER view_definer
static const go_field definer_fields[] = {
    {GO_KEY("Username", GO_STRING), KEEP(user)},
    {GO_KEY("Hostname", GO_STRING), KEEP(host)},
    {GO_KEY("CurrentUser", GO_BOOL)},
    {GO_KEY("AuthUsername", GO_STRING), KEEP(matched_user)},
    {GO_KEY("AuthHostname", GO_STRING), KEEP(matched_host)},
    {GO_KEY("AuthPlugin", GO_STRING), SINCE(SCHEMA_AUTH_PLUGIN)},
};
#undef OWNER

#define OWNER view_info
static const go_field view_fields[] = {
    {GO_KEY("view_algorithm", GO_INT), KEEP(algorithm)},
    {GO_KEY("view_definer", GO_POINTER), KEEP(definer), .type = TARGET(view_definer, definer_fields)},
    {GO_KEY("view_security", GO_INT), KEEP(security)},
    {GO_KEY("view_select", GO_STRING), KEEP(select)},
    {GO_KEY("view_checkoption", GO_INT)},
    {GO_KEY("view_cols", GO_LIST), .item = &names},
};
#undef OWNER

#define OWNER sequence_info
static const go_field sequence_fields[] = {
    {GO_KEY("sequence_start", GO_INT), KEEP(start)},
    {GO_KEY("sequence_cache", GO_BOOL), KEEP(cache)},
    {GO_KEY("sequence_cycle", GO_BOOL), KEEP(cycle)},
    {GO_KEY("sequence_min_value", GO_INT), KEEP(min_value)},
    {GO_KEY("sequence_max_value", GO_INT), KEEP(max_value)},
    {GO_KEY("sequence_increment", GO_INT), KEEP(increment)},
    {GO_KEY("sequence_cache_value", GO_INT), KEEP(cache_size)},
    {GO_KEY("sequence_comment", GO_STRING), KEEP(comment)},
};
#undef OWNER

#define OWNER tiflash_replica
static const go_field tiflash_fields[] = {
    {GO_KEY("Count", GO_UINT), KEEP(count)},
    {GO_KEY("LocationLabels", GO_LIST), KEEP(labels), .item = &strings},
    {GO_KEY("Available", GO_BOOL), .cleared_with = DOES(RESTORE_RESETS_TIFLASH_PROGRESS)},
    {GO_KEY("AvailablePartitionIDs", GO_OPAQUE), .cleared_with = DOES(RESTORE_RESETS_TIFLASH_PROGRESS)},
};
#undef OWNER

#define OWNER ttl_info
static const go_field ttl_fields[] = {
    {GO_KEY("column", GO_NAME), KEEP(column)},
    {GO_KEY("interval_expr", GO_STRING), KEEP(interval)},
    {GO_KEY("interval_time_unit", GO_INT), KEEP(unit)},
    {GO_KEY("enable", GO_BOOL), KEEP(enabled), .cleared_with = DOES(RESTORE_SWITCHES_TTL_OFF)},
    {GO_KEY("job_interval", GO_STRING), KEEP(job_interval), SINCE(SCHEMA_TTL_JOB_INTERVAL)},
};
#undef OWNER

#define OWNER table_info
static const go_field table_fields[] = {
    {GO_KEY("id", GO_INT), KEEP(id)},
    {GO_KEY("name", GO_NAME), KEEP(name)},
    {GO_KEY("charset", GO_STRING), KEEP(charset)},
    {GO_KEY("collate", GO_STRING), KEEP(collation)},
    {GO_KEY("cols", GO_LIST), KEEP(columns), .item = ITEMS(column_info, column_fields)},
    {GO_KEY("index_info", GO_LIST), KEEP(indexes), .item = ITEMS(index_info, index_fields)},
    {GO_KEY("constraint_info", GO_LIST), KEEP(constraints), .item = ITEMS(constraint_info, constraint_fields)},
    {GO_KEY("fk_info", GO_LIST), KEEP(foreign_keys), .item = ITEMS(foreign_key_info, foreign_key_fields)},
    {GO_KEY("state", GO_INT)},
    {GO_KEY("pk_is_handle", GO_BOOL), KEEP(pk_is_handle)},
    {GO_KEY("is_common_handle", GO_BOOL), KEEP(is_common_handle)},
    {GO_KEY("common_handle_version", GO_UINT)},
    {GO_KEY("comment", GO_STRING), KEEP(comment)},
    {GO_KEY("auto_inc_id", GO_INT), KEEP(auto_inc_id)},
    {GO_KEY("auto_inc_id_extra", GO_INT), KEEP(auto_inc_id_extra), OPTIONAL, SINCE(SCHEMA_AUTO_INC_ID_EXTRA)},
    {GO_KEY("auto_id_cache", GO_INT), KEEP(auto_id_cache)},
    {GO_KEY("auto_rand_id", GO_INT)},
    {GO_KEY("max_col_id", GO_INT)},
    {GO_KEY("max_idx_id", GO_INT)},
    {GO_KEY("max_fk_id", GO_INT), KEEP(max_foreign_key_id), SINCE(SCHEMA_FOREIGN_KEY_VERSION)},
    {GO_KEY("max_cst_id", GO_INT)},
    {GO_KEY("update_timestamp", GO_UINT), KEEP(updated)},
    {GO_KEY("old_schema_id", GO_INT), OPTIONAL},
    {GO_KEY("ShardRowIDBits", GO_UINT), KEEP(shard_row_id_bits)},
    {GO_KEY("max_shard_row_id_bits", GO_UINT)},
    {GO_KEY("auto_random_bits", GO_UINT), KEEP(auto_random_bits)},
    {GO_KEY("auto_random_range_bits", GO_UINT), KEEP(auto_random_range_bits), SINCE(SCHEMA_AUTO_RANDOM_RANGE)},
    {GO_KEY("pre_split_regions", GO_UINT), KEEP(pre_split_regions)},
    {GO_KEY("partition", GO_POINTER), KEEP(partition), .type = TARGET(partition_info, partition_fields)},
    {GO_KEY("compression", GO_STRING), KEEP(compression)},
    {GO_KEY("view", GO_POINTER), KEEP(view), .type = TARGET(view_info, view_fields)},
    {GO_KEY("sequence", GO_POINTER), KEEP(sequence), .type = TARGET(sequence_info, sequence_fields)},
    {GO_KEY("Lock", GO_OPAQUE)},
    {GO_KEY("version", GO_UINT), KEEP(version)},
    {GO_KEY("tiflash_replica", GO_POINTER), KEEP(tiflash), .type = TARGET(tiflash_replica, tiflash_fields),
     .kept_with = DIALECT_KEEP_TIFLASH},
    {GO_KEY("tiflash_mode", GO_STRING), SINCE(SCHEMA_TIFLASH_MODE)},
    {GO_KEY("is_columnar", GO_BOOL)},
    {GO_KEY("temp_table_type", GO_INT), KEEP(temporary)},
    {GO_KEY("cache_table_status", GO_INT), KEEP(cache_status)},
    {POLICY_REF},
    {DIRECT_PLACEMENT},
    {GO_KEY("stats_options", GO_OPAQUE)},
    {GO_KEY("exchange_partition_info", GO_OPAQUE), SINCE(SCHEMA_EXCHANGE_PARTITION)},
    {GO_KEY("ttl_info", GO_POINTER), KEEP(ttl), .type = TARGET(ttl_info, ttl_fields), SINCE(SCHEMA_TTL)},
    {GO_KEY("is_active_active", GO_BOOL), OPTIONAL, SINCE(SCHEMA_TABLE_MODES)},
    {GO_KEY("softdelete_info", GO_OPAQUE), OPTIONAL, SINCE(SCHEMA_TABLE_MODES)},
    {GO_KEY("affinity", GO_POINTER), KEEP(affinity), .type = TARGET(slice, affinity_fields), OPTIONAL,
     SINCE(SCHEMA_AFFINITY)},
    {GO_KEY("revision", GO_UINT), SINCE(SCHEMA_REVISION)},
    {GO_KEY("mode", GO_UINT), OPTIONAL, SINCE(SCHEMA_TABLE_MODES)},
};
#undef OWNER

#define OWNER database_info
static const go_field database_fields[] = {
    {GO_KEY("id", GO_INT), KEEP(id)},
    {GO_KEY("db_name", GO_NAME), KEEP(name)},
    {GO_KEY("charset", GO_STRING), KEEP(charset)},
    {GO_KEY("collate", GO_STRING), KEEP(collation)},
    {GO_KEY("Deprecated", GO_OPAQUE)},
    {GO_KEY("state", GO_INT)},
    {POLICY_REF},
};
#undef OWNER

#define OWNER policy_info
_Static_assert(offsetof(policy_info, settings) == 0, "the settings' offsets serve a policy too");
static const go_field policy_fields[] = {
    PLACEMENT_FIELDS,
    SETTING("survival_preferences", GO_STRING, survival_preferences),
    {GO_KEY("id", GO_INT), KEEP(id)},
    {GO_KEY("name", GO_NAME), KEEP(name)},
};
#undef OWNER

/* BR would crash on a table that fails here. */
static status place_columns(table_info *table, arena *memory, error *err)
{
    table->public_columns = ARENA_ARRAY(memory, const column_info *, table->columns.count);
    FOR_EACH(column, table->columns) {
        if (column->type.code > TYPE_GEOMETRY)
            return error_set(err, ST_CORRUPT, "a column has type %" PRIu64 ", which is no byte", column->type.code);
        if (column->state != STATE_PUBLIC)
            continue;
        if ((uint64_t)column->offset >= table->columns.count)
            return error_set(err, ST_CORRUPT, "a column has offset %" PRId64 " among %zu", column->offset,
                             table->columns.count);
        table->public_columns[column->offset] = column;
    }
    FOR_EACH(index, table->indexes)
        FOR_EACH(part, index->parts)
            if (index->state == STATE_PUBLIC && (uint64_t)part->offset >= table->columns.count)
                return error_set(err, ST_CORRUPT, "an index uses column offset %" PRId64 " among %zu", part->offset,
                                 table->columns.count);
    return ST_OK;
}

status table_info_parse(slice json, arena *memory, tally *size, table_info *out, error *err)
{
    *out = (table_info){0};
    status st = go_struct_read(TARGET(table_info, table_fields), json, memory, size, out, err);
    return st == ST_OK ? place_columns(out, memory, err) : st;
}

status database_info_parse(slice json, arena *memory, database_info *out, error *err)
{
    *out = (database_info){0};
    return go_struct_read(TARGET(database_info, database_fields), json, memory, NULL, out, err);
}

status policy_info_parse(slice json, arena *memory, policy_info *out, error *err)
{
    *out = (policy_info){0};
    return go_struct_read(TARGET(policy_info, policy_fields), json, memory, NULL, out, err);
}
