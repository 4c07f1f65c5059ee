#include "formats/schema/show_create.h"

#include "formats/schema/show_column.h"
#include "formats/schema/show_partition.h"

enum { INDEX_HYPOTHETICAL = 4, CACHE_ENABLED = 1 };

static const char *const table_openings[] = {"CREATE TABLE ", [TEMPORARY_GLOBAL] = "CREATE GLOBAL TEMPORARY TABLE ",
                                             [TEMPORARY_LOCAL] = "CREATE TEMPORARY TABLE "};
static const char *const reference_actions[] = {"", "RESTRICT", "CASCADE", "SET NULL", "NO ACTION", "SET DEFAULT"};
static const char *const view_algorithms[] = {"UNDEFINED", "MERGE", "TEMPTABLE"};
static const char *const view_securities[] = {"DEFINER", "INVOKER"};
static const char *const time_units[] = {
    "",
    "MICROSECOND",
    "SECOND",
    "MINUTE",
    "HOUR",
    "DAY",
    "WEEK",
    "MONTH",
    "QUARTER",
    "YEAR",
    "SECOND_MICROSECOND",
    "MINUTE_MICROSECOND",
    "MINUTE_SECOND",
    "HOUR_MICROSECOND",
    "HOUR_SECOND",
    "HOUR_MINUTE",
    "DAY_MICROSECOND",
    "DAY_SECOND",
    "DAY_MINUTE",
    "DAY_HOUR",
    "YEAR_MONTH",
};

static void put_next_line(sql_writer *w)
{
    sql_put(w, ",");
    sql_put_newline(w);
}

static void put_columns(sql_writer *w, const column_context *context)
{
    const column_info *handle = NULL;
    bool first = true;
    for (size_t i = 0; i < context->table->columns.count; i++) {
        const column_info *column = context->table->public_columns[i];
        if (!column || column->hidden)
            continue;
        if (!first)
            put_next_line(w);
        first = false;
        show_column(w, context, column);
        if (context->table->pk_is_handle && (column->type.flags & FLAG_PRIMARY_KEY))
            handle = column;
    }
    if (handle) {
        put_next_line(w);
        sql_put_name(w, "  PRIMARY KEY (", handle->name, ") /*T![clustered_index] CLUSTERED */");
    }
}

static void put_index_parts(sql_writer *w, const table_info *table, const index_info *index)
{
    sql_put(w, "(");
    FOR_EACH(part, index->parts) {
        const column_info *column = &table->columns.items[part->offset];
        if (part != index->parts.items)
            sql_put(w, ",");
        if (column->hidden) {
            sql_put_text(w, "(", column->generated_as, ")");
            continue;
        }
        sql_put_name(w, "", part->name, "");
        if (part->length != LENGTH_UNSET)
            sql_put_signed(w, "(", part->length, ")");
    }
    sql_put(w, ")");
}

static void put_ordinary_index(sql_writer *w, const table_info *table, const index_info *index)
{
    if (index->primary)
        sql_put(w, "  PRIMARY KEY ");
    else
        sql_put_name(w, index->unique ? "  UNIQUE KEY " : "  KEY ", index->name, " ");
    put_index_parts(w, table, index);
}

static void put_columnar_index(sql_writer *w, const table_info *table, const index_info *index)
{
    if (index->distance_metric) {
        sql_put_name(w, "  VECTOR INDEX ", index->name, "((");
        sql_put(w, slice_is(*index->distance_metric, "COSINE") ? "VEC_COSINE_DISTANCE" : "");
        sql_put(w, slice_is(*index->distance_metric, "L2") ? "VEC_L2_DISTANCE" : "");
        put_index_parts(w, table, index);
        sql_put(w, "))");
    } else if (index->full_text_parser) {
        bool standard = slice_is(*index->full_text_parser, "STANDARD_V1");
        const char *other = slice_is(*index->full_text_parser, "MULTILINGUAL_V1") ? "MULTILINGUAL" : "INVALID";
        sql_put_name(w, "  FULLTEXT INDEX ", index->name, "");
        put_index_parts(w, table, index);
        sql_put(w, " WITH PARSER ");
        sql_put(w, standard ? "STANDARD" : other);
    } else {
        sql_put_name(w, "  COLUMNAR INDEX ", index->name, "");
        put_index_parts(w, table, index);
        sql_put(w, " USING INVERTED");
    }
}

static void put_index(sql_writer *w, const table_info *table, const index_info *index)
{
    /* A BR that predates an index's kind sees an ordinary index. */
    dialect columnar = index->full_text_parser || index->inverted ? DOES(SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES) : 0;
    if (index->distance_metric)
        columnar = DOES(SCHEMA_VECTOR_INDEX);
    if (columnar)
        WHERE(w, columnar, 0)
            put_columnar_index(w, table, index);
    WHERE(w, 0, columnar)
        put_ordinary_index(w, table, index);

    if (index->condition.len)
        WHERE_BR(w, SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES)
            sql_put_text(w, " WHERE ", index->condition, "");
    if (index->invisible)
        sql_put(w, " /*!80000 INVISIBLE */");
    sql_put_comment(w, " COMMENT ", index->comment);
    if (index->type == INDEX_HYPOTHETICAL)
        WHERE_BR(w, SHOW_HYPOTHETICAL_INDEX)
            sql_put(w, " /* HYPO INDEX */");
    if (index->primary)
        sql_put(w, table->pk_is_handle || table->is_common_handle ? " /*T![clustered_index] CLUSTERED */"
                                                                  : " /*T![clustered_index] NONCLUSTERED */");
    if (index->global)
        WHERE_BR(w, SHOW_GLOBAL_INDEX)
            sql_put(w, " /*T![global_index] GLOBAL */");
}

static void put_reference_action(sql_writer *w, const char *event, int64_t action)
{
    if (!action)
        return;
    sql_put(w, event);
    sql_put(w, WORD_FOR(reference_actions, action, ""));
}

static void put_foreign_key(sql_writer *w, const foreign_key_info *key)
{
    put_next_line(w);
    sql_put_name(w, "  CONSTRAINT ", key->name, " FOREIGN KEY (");
    sql_put_names(w, key->columns);
    sql_put(w, ") REFERENCES ");
    if (key->parent_db.lower.len)
        WHERE_BR(w, SHOW_PARENT_DATABASE)
            sql_put_name(w, "", key->parent_db, ".");
    sql_put_name(w, "", key->parent_table, " (");
    sql_put_names(w, key->parent_columns);
    sql_put(w, ")");
    put_reference_action(w, " ON DELETE ", key->on_delete);
    put_reference_action(w, " ON UPDATE ", key->on_update);
    if (key->version >= FOREIGN_KEY_ENFORCED)
        return;
    WHERE_BR(w, SHOW_INVALID_FOREIGN_KEY_AS_FEATURE)
        sql_put(w, " /*T![FOREIGN KEY] INVALID */");
    WHERE_BR(w, SHOW_INVALID_FOREIGN_KEY_AS_COMMENT)
        sql_put(w, " /* FOREIGN KEY INVALID */");
}

static void put_check(sql_writer *w, const constraint_info *check)
{
    WHERE_BR(w, SHOW_CHECK_CONSTRAINTS) {
        put_next_line(w);
        WHERE_BR(w, SHOW_INDENTS_CHECK_CONSTRAINTS)
            sql_put(w, "  ");
        sql_put_name(w, "CONSTRAINT ", check->name, " CHECK ");
        sql_put_text(w, "((", check->expression, check->enforced ? "))" : ")) /*!80016 NOT ENFORCED */");
    }
}

/* BR passes no allocators, so there is never an AUTO_INCREMENT= or AUTO_RANDOM_BASE=. */
static void put_options(sql_writer *w, const column_context *context)
{
    const table_info *table = context->table;
    sql_put_text(w, " ENGINE=InnoDB DEFAULT CHARSET=", context->charset, "");
    if (!slice_is(context->collation, "binary"))
        sql_put_text(w, " COLLATE=", context->collation, "");
    if (table->compression.len)
        sql_put_text(w, " COMPRESSION='", table->compression, "'");
    if (table->auto_id_cache)
        sql_put_signed(w, " /*T![auto_id_cache] AUTO_ID_CACHE=", table->auto_id_cache, " */");
    if (table->shard_row_id_bits) {
        sql_put_unsigned(w, " /*T! SHARD_ROW_ID_BITS=", table->shard_row_id_bits, " ");
        if (table->pre_split_regions)
            sql_put_unsigned(w, "PRE_SPLIT_REGIONS=", table->pre_split_regions, " ");
        sql_put(w, "*/");
    }
    if (table->auto_random_bits && table->pre_split_regions)
        WHERE_BR(w, SHOW_AUTO_RANDOM_PRE_SPLIT)
            sql_put_unsigned(w, " /*T! PRE_SPLIT_REGIONS=", table->pre_split_regions, " */");
    sql_put_comment(w, " COMMENT=", table->comment);
    if (table->temporary == TEMPORARY_GLOBAL)
        sql_put(w, " ON COMMIT DELETE ROWS");
    show_policy(w, table->policy);
    if (table->cache_status == CACHE_ENABLED)
        sql_put(w, " /* CACHED ON */");
    show_direct_placement(w, table->placement);
}

static void put_ttl(sql_writer *w, const ttl_info *ttl)
{
    sql_put(w, " /*T![ttl] TTL=");
    sql_put_quoted(w, '`', ttl->column.lower);
    sql_put_text(w, " + INTERVAL ", ttl->interval, " ");
    sql_put(w, WORD_FOR(time_units, ttl->unit, ""));
    sql_put(w, " */ /*T![ttl] TTL_ENABLE=");
    WHERE_BR(w, RESTORE_SWITCHES_TTL_OFF)
        sql_put(w, "'OFF' */");
    UNLESS_BR(w, RESTORE_SWITCHES_TTL_OFF)
        sql_put(w, ttl->enabled ? "'ON' */" : "'OFF' */");

    WHERE_BR(w, SCHEMA_TTL_JOB_INTERVAL) {
        dialect defaulted = ttl->job_interval.len ? 0 : DOES(SHOW_DEFAULT_TTL_JOB_INTERVAL);
        sql_put(w, " /*T![ttl] TTL_JOB_INTERVAL=");
        WHERE(w, 0, defaulted)
            sql_put_quoted(w, '\'', ttl->job_interval);
        if (defaulted)
            WHERE(w, defaulted, 0)
                sql_put(w, "'1h'");
        sql_put(w, " */");
    }
}

static void put_lifetime_options(sql_writer *w, const table_info *table)
{
    if (table->ttl)
        WHERE_BR(w, SCHEMA_TTL)
            put_ttl(w, table->ttl);
    if (table->affinity)
        WHERE_BR(w, SCHEMA_AFFINITY)
            sql_put_text(w, " /*T![affinity] AFFINITY='", *table->affinity, "' */");
}

static void put_table(sql_writer *w, const table_info *table)
{
    column_context context = column_context_of(table);
    sql_put_name(w, WORD_FOR(table_openings, table->temporary, table_openings[0]), table->name, " (");
    sql_put_newline(w);
    put_columns(w, &context);
    FOR_EACH(index, table->indexes)
        if (index->state == STATE_PUBLIC) {
            put_next_line(w);
            put_index(w, table, index);
        }
    FOR_EACH(key, table->foreign_keys)
        put_foreign_key(w, key);
    FOR_EACH(check, table->constraints)
        if (check->state == STATE_PUBLIC)
            put_check(w, check);
    sql_put_newline(w);
    sql_put(w, ")");
    put_options(w, &context);

    WHERE_BR(w, SHOW_PARTITIONS_LAST)
        put_lifetime_options(w, table);
    show_partitioning(w, table->partition);
    UNLESS_BR(w, SHOW_PARTITIONS_LAST)
        put_lifetime_options(w, table);
}

static void put_view(sql_writer *w, const table_info *table)
{
    const view_info *view = table->view;
    view_definer definer = view->definer ? *view->definer : (view_definer){0};
    bool matched = definer.matched_user.len && definer.matched_host.len;

    sql_put(w, "CREATE ALGORITHM=");
    sql_put(w, WORD_FOR(view_algorithms, view->algorithm, view_algorithms[0]));
    sql_put(w, " DEFINER=");
    sql_put_quoted(w, '`', matched ? definer.matched_user : definer.user);
    sql_put(w, "@");
    sql_put_quoted(w, '`', matched ? definer.matched_host : definer.host);
    sql_put(w, " SQL SECURITY ");
    sql_put(w, WORD_FOR(view_securities, view->security, view_securities[0]));
    sql_put_name(w, " VIEW ", table->name, " (");
    FOR_EACH(column, table->columns)
        sql_put_name(w, column == table->columns.items ? "" : ", ", column->name, "");
    sql_put_text(w, ") AS ", view->select, "");
}

static void put_sequence(sql_writer *w, const table_info *table)
{
    const sequence_info *sequence = table->sequence;
    sql_put_name(w, "CREATE SEQUENCE ", table->name, "");
    sql_put_signed(w, " start with ", sequence->start, "");
    sql_put_signed(w, " minvalue ", sequence->min_value, "");
    sql_put_signed(w, " maxvalue ", sequence->max_value, "");
    sql_put_signed(w, " increment by ", sequence->increment, "");
    if (sequence->cache)
        sql_put_signed(w, " cache ", sequence->cache_size, "");
    else
        sql_put(w, " nocache");
    sql_put(w, sequence->cycle ? " cycle ENGINE=InnoDB" : " nocycle ENGINE=InnoDB");
    sql_put_comment(w, " COMMENT=", sequence->comment);
}

static void put_statement(sql_writer *w, const table_info *table)
{
    if (table->view)
        put_view(w, table);
    else if (table->sequence)
        put_sequence(w, table);
    else
        put_table(w, table);
}

void show_create(const table_info *table, dialect br, moment (*to_local)(moment utc), buf *out)
{
    put_statement(&(sql_writer){.text = out, .br = br, .to_local = to_local}, table);
}

void show_create_tally(const table_info *table, tally *size)
{
    put_statement(&(sql_writer){.size = size}, table);
}
