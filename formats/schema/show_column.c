#include "formats/schema/show_column.h"

#include "formats/schema/charset.h"

#include <stdio.h>

typedef enum { SUFFIX_NONE, SUFFIX_WIDTH, SUFFIX_LENGTH, SUFFIX_FRACTION, SUFFIX_FLOAT, SUFFIX_OTHER } type_suffix;

typedef struct {
    const char *name, *binary_name;
    type_suffix suffix;
    int default_length;
} type_spelling;

static const type_spelling spellings[256] = {
    [TYPE_UNSPECIFIED] = {"unspecified", NULL, SUFFIX_NONE, 0},
    [TYPE_TINYINT] = {"tinyint", NULL, SUFFIX_WIDTH, 4},
    [TYPE_SMALLINT] = {"smallint", NULL, SUFFIX_WIDTH, 6},
    [TYPE_MEDIUMINT] = {"mediumint", NULL, SUFFIX_WIDTH, 9},
    [TYPE_INT] = {"int", NULL, SUFFIX_WIDTH, 11},
    [TYPE_BIGINT] = {"bigint", NULL, SUFFIX_WIDTH, 20},
    [TYPE_FLOAT] = {"float", NULL, SUFFIX_FLOAT, 12},
    [TYPE_DOUBLE] = {"double", NULL, SUFFIX_FLOAT, 22},
    [TYPE_DECIMAL] = {"decimal", NULL, SUFFIX_OTHER, 10},
    [TYPE_BIT] = {"bit", NULL, SUFFIX_LENGTH, 1},
    [TYPE_DATE] = {"date", NULL, SUFFIX_NONE, 0},
    [TYPE_TIME] = {"time", NULL, SUFFIX_FRACTION, 0},
    [TYPE_DATETIME] = {"datetime", NULL, SUFFIX_FRACTION, 0},
    [TYPE_TIMESTAMP] = {"timestamp", NULL, SUFFIX_FRACTION, 0},
    [TYPE_YEAR] = {"year", NULL, SUFFIX_LENGTH, LENGTH_UNSET},
    [TYPE_CHAR] = {"char", "binary", SUFFIX_LENGTH, 1},
    [TYPE_VARCHAR] = {"varchar", "varbinary", SUFFIX_LENGTH, 5},
    [TYPE_VAR_STRING] = {"var_string", NULL, SUFFIX_LENGTH, 5},
    [TYPE_TINYTEXT] = {"tinytext", "tinyblob", SUFFIX_NONE, 0},
    [TYPE_TEXT] = {"text", "blob", SUFFIX_NONE, 0},
    [TYPE_MEDIUMTEXT] = {"mediumtext", "mediumblob", SUFFIX_NONE, 0},
    [TYPE_LONGTEXT] = {"longtext", "longblob", SUFFIX_NONE, 0},
    [TYPE_ENUM] = {"enum", NULL, SUFFIX_OTHER, 0},
    [TYPE_SET] = {"set", NULL, SUFFIX_OTHER, 0},
    [TYPE_JSON] = {"json", NULL, SUFFIX_NONE, 0},
    [TYPE_GEOMETRY] = {"geometry", NULL, SUFFIX_NONE, 0},
    [TYPE_VECTOR] = {NULL, NULL, SUFFIX_OTHER, LENGTH_UNSET},
    [TYPE_NULL] = {NULL, NULL, SUFFIX_OTHER, 0},
};

static bool is_binary(const field_type *type)
{
    return slice_is(type->charset, "binary");
}

static void put_length_and_scale(sql_writer *w, int64_t length, int64_t scale)
{
    sql_put_signed(w, "(", length, ",");
    sql_put_signed(w, "", scale, ")");
}

static void put_irregular_type(sql_writer *w, const field_type *type, int64_t length)
{
    if (type->code == TYPE_DECIMAL) {
        put_length_and_scale(w, length, type->decimals == LENGTH_UNSET ? 0 : type->decimals);
    } else if (type->code == TYPE_VECTOR) {
        WHERE_BR(w, SHOW_VECTOR_TYPE) {
            sql_put(w, "vector");
            if (length != LENGTH_UNSET)
                sql_put_signed(w, "(", length, ")");
        }
    } else if (type->code == TYPE_NULL) {
        WHERE_BR(w, SHOW_NULL_TYPE_AS_BINARY)
            sql_put(w, is_binary(type) ? "binary(0)" : "null(0)");
        UNLESS_BR(w, SHOW_NULL_TYPE_AS_BINARY)
            sql_put(w, "null");
    } else {
        sql_put(w, "('");
        for (size_t i = 0; i < type->members.count; i++) {
            sql_put(w, i ? "','" : "");
            sql_put_keeping_backslashes(w, type->members.items[i]);
        }
        sql_put(w, "')");
    }
}

static void put_type(sql_writer *w, const field_type *type)
{
    const type_spelling *spelling = &spellings[type->code];
    int64_t length = type->length == LENGTH_UNSET ? spelling->default_length : type->length;
    bool has_decimals = type->decimals != 0 && type->decimals != LENGTH_UNSET;
    bool width_matters = (type->flags & FLAG_ZEROFILL) || (type->code == TYPE_TINYINT && length == 1);

    if (spelling->name)
        sql_put(w, spelling->binary_name && is_binary(type) ? spelling->binary_name : spelling->name);
    if (spelling->suffix == SUFFIX_WIDTH)
        WHERE(w, 0, width_matters ? 0 : DOES(SHOW_HIDES_INTEGER_WIDTHS))
            sql_put_signed(w, "(", length, ")");
    else if (spelling->suffix == SUFFIX_LENGTH)
        sql_put_signed(w, "(", length, ")");
    else if (spelling->suffix == SUFFIX_FRACTION && has_decimals)
        sql_put_signed(w, "(", type->decimals, ")");
    else if (spelling->suffix == SUFFIX_FLOAT && has_decimals)
        put_length_and_scale(w, length, type->decimals);
    else if (spelling->suffix == SUFFIX_OTHER)
        put_irregular_type(w, type, length);

    if ((type->flags & FLAG_UNSIGNED) && type->code != TYPE_BIT && type->code != TYPE_YEAR)
        sql_put(w, " unsigned");
    if ((type->flags & FLAG_ZEROFILL) && type->code != TYPE_YEAR)
        sql_put(w, " zerofill");
}

static void put_collation_unless(sql_writer *w, slice collation, slice implied, dialect has, dialect lacks)
{
    if (!slice_equal(collation, implied))
        WHERE(w, has, lacks)
            sql_put_text(w, " COLLATE ", collation, "");
}

/* The collation is left out only where it is both the table's and the charset's default. */
static void put_charset_clauses(sql_writer *w, const column_context *context, const field_type *type)
{
    if (!slice_equal(type->charset, context->charset))
        sql_put_text(w, " CHARACTER SET ", type->charset, "");
    if (!slice_equal(type->collation, context->collation)) {
        sql_put_text(w, " COLLATE ", type->collation, "");
        return;
    }

    const charset_facts *charset = charset_find(type->charset);
    if (!charset)
        return;
    dialect old = charset->old_default_collation.len ? DIALECT_OLD_COLLATIONS : 0;
    put_collation_unless(w, type->collation, charset->default_collation, charset->needs, old);
    if (old)
        put_collation_unless(w, type->collation, charset->old_default_collation, charset->needs | old, 0);
}

static void put_charset(sql_writer *w, const column_context *context, const field_type *type)
{
    bool by_name = !is_binary(type);
    bool by_type = type->code == TYPE_ENUM || type->code == TYPE_SET ||
                   (type_is_string(type->code) && !(type->flags & FLAG_BINARY));
    if (by_name || by_type)
        WHERE(w, by_name ? 0 : DOES(SHOW_CHARSET_BY_TYPE), by_type ? 0 : DOES(SHOW_CHARSET_BY_TYPE))
            put_charset_clauses(w, context, type);
}

static void put_bit_default(sql_writer *w, const column_info *column)
{
    bool is_base64 = column->default_bits.ptr != NULL;
    slice digits = is_base64 ? column->default_bits : column->default_value;
    while (is_base64 && digits.len && digits.ptr[digits.len - 1] == '=')
        digits.len--;
    size_t digit_bits = is_base64 ? 6 : 8;
    size_t bit_count = digits.len * digit_bits / 8 * 8;
    bool started = false;

    sql_put(w, "b'");
    for (size_t i = 0; i < bit_count; i++) {
        char digit = digits.ptr[i / digit_bits];
        unsigned value = is_base64 ? (unsigned)base64_value(digit) : (unsigned char)digit;
        bool set = value >> (digit_bits - 1 - i % digit_bits) & 1;
        started |= set || i + 1 == bit_count;
        if (started)
            sql_put(w, set ? "1" : "0");
    }
    sql_put(w, "'");
}

static slice cut_to_precision(const char *time, const field_type *type)
{
    int64_t fraction = type->decimals > 0 ? 1 + MIN_OF(type->decimals, 6) : 0;
    return slice_head(slice_of(time), strlen("2006-01-02 15:04:05") + (size_t)fraction);
}

/* From column version 1 the default is stored in UTC, and shown in the session's zone. */
static void put_timestamp_default(sql_writer *w, const column_info *column)
{
    slice rest = column->default_value;
    zoned_moment stored;
    if (!moment_take(&rest, &stored) || rest.len || stored.has_zone || stored.when <= 0 || stored.when >> 52) {
        sql_put_escaped(w, column->default_value);
        return;
    }

    civil_time t = moment_to_civil(column->version && w->to_local ? w->to_local(stored.when) : stored.when);
    short_text shown;
    snprintf(shown.text, sizeof shown.text, "%04d-%02d-%02d %02d:%02d:%02d.%06d", t.year, t.month, t.day, t.hour,
             t.minute, t.second, t.microsecond);
    sql_put_raw(w, cut_to_precision(shown.text, &column->type));
}

static void put_default_parenthesis(sql_writer *w, const char *parenthesis)
{
    WHERE_BR(w, SHOW_DEFAULT_IN_PARENTHESES)
        sql_put(w, parenthesis);
}

static void put_default_expression(sql_writer *w, slice expression)
{
    put_default_parenthesis(w, "(");
    WHERE_BR(w, SHOW_DEFAULT_UNESCAPED)
        sql_put_raw(w, expression);
    UNLESS_BR(w, SHOW_DEFAULT_UNESCAPED)
        sql_put_escaped(w, expression);
    put_default_parenthesis(w, ")");
}

static void put_default_value(sql_writer *w, const column_info *column)
{
    if (column->type.code == TYPE_BIT) {
        dialect as_expression = column->default_is_expression ? DOES(SHOW_BIT_DEFAULT_EXPRESSION) : 0;
        WHERE(w, 0, as_expression)
            put_bit_default(w, column);
        if (as_expression)
            WHERE(w, as_expression, 0)
                put_default_expression(w, column->default_value);
    } else if (column->default_is_expression && column->type.code == TYPE_TIMESTAMP && !w->text) {
        /* BR writes the expression's value at that moment, of which only the length can be known. */
        put_default_expression(w, cut_to_precision("2006-01-02 15:04:05.000000", &column->type));
    } else if (column->default_is_expression) {
        put_default_expression(w, column->default_value);
    } else {
        sql_put(w, "'");
        if (column->type.code == TYPE_TIMESTAMP)
            put_timestamp_default(w, column);
        else
            sql_put_escaped(w, column->default_value);
        sql_put(w, "'");
    }
}

static void put_current_time(sql_writer *w, const column_info *column)
{
    sql_put_raw(w, column->default_value);
    if (column->type.decimals > 0)
        sql_put_signed(w, "(", column->type.decimals, ")");
}

static void put_default(sql_writer *w, const column_info *column)
{
    if (!column->default_value.ptr) {
        if (column->type.code == TYPE_BIT && column->default_bits.ptr) {
            sql_put(w, " DEFAULT ");
            put_bit_default(w, column);
        } else if (!(column->type.flags & FLAG_NOT_NULL)) {
            sql_put(w, column->type.code == TYPE_TIMESTAMP ? " NULL DEFAULT NULL" : " DEFAULT NULL");
        }
        return;
    }

    sql_put(w, " DEFAULT ");
    if (slice_is(column->default_value, "CURRENT_TIMESTAMP")) {
        put_current_time(w, column);
    } else if (slice_is(column->default_value, "CURRENT_DATE")) {
        WHERE_BR(w, SHOW_CURRENT_DATE) {
            put_default_parenthesis(w, "(");
            put_current_time(w, column);
            put_default_parenthesis(w, ")");
        }
        UNLESS_BR(w, SHOW_CURRENT_DATE)
            put_default_value(w, column);
    } else {
        put_default_value(w, column);
    }
}

static void put_value_clauses(sql_writer *w, const column_info *column)
{
    uint64_t flags = column->type.flags;
    if (column->generated_as.len)
        sql_put_text(w, " GENERATED ALWAYS AS (", column->generated_as, column->stored ? ") STORED" : ") VIRTUAL");
    if (flags & FLAG_AUTO_INCREMENT) {
        sql_put(w, " NOT NULL AUTO_INCREMENT");
        return;
    }
    if (flags & FLAG_NOT_NULL)
        sql_put(w, " NOT NULL");
    if (!(flags & FLAG_NO_DEFAULT) && !column->generated_as.len)
        put_default(w, column);
    if (flags & FLAG_ON_UPDATE_NOW) {
        sql_put(w, " ON UPDATE CURRENT_TIMESTAMP");
        if (column->type.decimals)
            sql_put_signed(w, "(", column->type.decimals, ")");
    }
}

static void put_auto_random(sql_writer *w, const table_info *table)
{
    WHERE(w, table->pk_is_handle ? 0 : DOES(SHOW_AUTO_RANDOM_IN_COMPOSITE_KEY), 0) {
        sql_put_unsigned(w, " /*T![auto_rand] AUTO_RANDOM(", table->auto_random_bits, "");
        if (table_has_auto_random_range(table))
            WHERE_BR(w, SCHEMA_AUTO_RANDOM_RANGE)
                sql_put_unsigned(w, ", ", table->auto_random_range_bits, "");
        sql_put(w, ") */");
    }
}

static const column_info *first_handle_column(const table_info *table)
{
    if (table->pk_is_handle) {
        FOR_EACH(column, table->columns)
            if (column->type.flags & FLAG_PRIMARY_KEY)
                return column;
    } else if (table->is_common_handle) {
        FOR_EACH(index, table->indexes)
            if (index->primary && index->state == STATE_PUBLIC && index->parts.count)
                return &table->columns.items[index->parts.items[0].offset];
    }
    return NULL;
}

column_context column_context_of(const table_info *table)
{
    column_context context = {table, table->charset.len ? table->charset : SLICE("utf8mb4"), table->collation,
                              table->auto_random_bits ? first_handle_column(table) : NULL};
    if (!context.collation.len) {
        const charset_facts *charset = charset_find(context.charset);
        context.collation = charset ? charset->default_collation : SLICE("utf8mb4_bin");
    }
    return context;
}

void show_column(sql_writer *w, const column_context *context, const column_info *column)
{
    sql_put_name(w, "  ", column->name, " ");
    put_type(w, &column->type);
    put_charset(w, context, &column->type);
    put_value_clauses(w, column);
    if (column == context->auto_random)
        put_auto_random(w, context->table);
    sql_put_comment(w, " COMMENT ", column->comment);
}
