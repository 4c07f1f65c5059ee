#include "formats/schema/show_partition.h"

#include "formats/base/utf8.h"
#include "formats/schema/printable.h"

static const char *const method_names[] = {"NONE", "RANGE", "HASH", "LIST", "KEY", "SYSTEM_TIME"};

/* TiDB spells the bell as \b. */
static const char *const control_escapes[] = {
    [0] = "\\0", ['\a'] = "\\b", ['\t'] = "\\t", ['\n'] = "\\n", ['\r'] = "\\r", [0x1a] = "\\Z",
};

void show_policy(sql_writer *w, const policy_ref *policy)
{
    if (policy)
        sql_put_name(w, " /*T![placement] PLACEMENT POLICY=", policy->name, " */");
}

static void put_text_setting(sql_writer *w, const char *name, slice value)
{
    if (!value.len)
        return;
    sql_put_text(w, name, SLICE("\""), "");
    sql_put_raw(w, value);
    sql_put_raw(w, SLICE("\""));
}

static void put_count_setting(sql_writer *w, const char *name, uint64_t value)
{
    if (value)
        sql_put_unsigned(w, name, value, "");
}

void show_direct_placement(sql_writer *w, const placement_settings *placement)
{
    if (!placement)
        return;
    WHERE_BR(w, SCHEMA_DIRECT_PLACEMENT) {
        sql_put(w, " /*T![placement]");
        put_text_setting(w, " PRIMARY_REGION=", placement->primary_region);
        put_text_setting(w, " REGIONS=", placement->regions);
        put_count_setting(w, " LEARNERS=", placement->learners);
        put_count_setting(w, " FOLLOWERS=", placement->followers);
        put_count_setting(w, " VOTERS=", placement->voters);
        put_text_setting(w, " SCHEDULE=", placement->schedule);
        put_text_setting(w, " CONSTRAINTS=", placement->constraints);
        put_text_setting(w, " LEADER_CONSTRAINTS=", placement->leader_constraints);
        put_text_setting(w, " LEARNER_CONSTRAINTS=", placement->learner_constraints);
        put_text_setting(w, " FOLLOWER_CONSTRAINTS=", placement->follower_constraints);
        put_text_setting(w, " VOTER_CONSTRAINTS=", placement->voter_constraints);
        sql_put(w, " */");
    }
}

typedef enum { SPELT_PLAINLY, SPELT_WITH_ESCAPES, SPELT_IN_HEX } value_spelling;

static value_spelling spelling_of(slice value, unicode_version version)
{
    value_spelling spelling = SPELT_PLAINLY;
    while (value.len) {
        uint32_t character = utf8_take(&value);
        if (is_printable_in(version, character))
            continue;
        if (!WORD_FOR(control_escapes, character, NULL))
            return SPELT_IN_HEX;
        spelling = SPELT_WITH_ESCAPES;
    }
    return spelling;
}

static void put_with_escapes(sql_writer *w, slice value)
{
    while (value.len) {
        slice start = value;
        uint32_t character = utf8_take(&value);
        const char *escape = WORD_FOR(control_escapes, character, NULL);
        sql_put_raw(w, escape ? slice_of(escape) : slice_head(start, start.len - value.len));
    }
}

/* The bytes of the string that a quoted value stands for. */
static void put_in_hex(sql_writer *w, slice value)
{
    static const char digits[] = "0123456789abcdef";
    bool quoted = value.len >= 2 && value.ptr[0] == '\'' && value.ptr[value.len - 1] == '\'';
    if (quoted)
        value = (slice){value.ptr + 1, value.len - 2};

    sql_put(w, "0x");
    for (size_t i = 0; i < value.len; i++) {
        unsigned char byte = (unsigned char)value.ptr[i];
        sql_put(w, (char[]){digits[byte >> 4], digits[byte & 15], '\0'});
        if (quoted && (byte == '\'' || byte == '\\') && i + 1 < value.len && value.ptr[i + 1] == value.ptr[i])
            i++;
    }
}

static void put_spelt(sql_writer *w, slice value, value_spelling spelling)
{
    if (spelling == SPELT_PLAINLY) {
        sql_put_raw(w, value);
        return;
    }
    UNLESS_BR(w, SHOW_ESCAPES_PARTITION_VALUES)
        sql_put_raw(w, value);
    WHERE_BR(w, SHOW_ESCAPES_PARTITION_VALUES)
        (spelling == SPELT_IN_HEX ? put_in_hex : put_with_escapes)(w, value);
}

static void put_value(sql_writer *w, slice value)
{
    value_spelling older = spelling_of(value, UNICODE_13);
    value_spelling newer = older == SPELT_IN_HEX ? spelling_of(value, UNICODE_15) : older;
    dialect differs = older == newer ? 0 : DOES(SHOW_KNOWS_UNICODE_15);
    WHERE(w, 0, differs)
        put_spelt(w, value, older);
    if (differs)
        WHERE(w, differs, 0)
            put_spelt(w, value, newer);
}

static void put_values(sql_writer *w, const char *before, string_list values, const char *after)
{
    sql_put(w, before);
    for (size_t i = 0; i < values.count; i++) {
        sql_put(w, i ? "," : "");
        put_value(w, values.items[i]);
    }
    sql_put(w, after);
}

static void put_list_values(sql_writer *w, const partition_definition *definition)
{
    const string_list *rows = definition->in_values.items;
    size_t count = definition->in_values.count;
    bool is_default = !count || (count == 1 && rows[0].count == 1 && slice_is_nocase(rows[0].items[0], "DEFAULT"));

    if (is_default)
        WHERE_BR(w, SHOW_DEFAULT_LIST_PARTITION)
            sql_put(w, " DEFAULT");
    WHERE(w, 0, is_default ? DOES(SHOW_DEFAULT_LIST_PARTITION) : 0) {
        sql_put(w, " VALUES IN (");
        for (size_t i = 0; i < count; i++) {
            sql_put(w, i ? "," : "");
            put_values(w, rows[i].count > 1 ? "(" : "", rows[i], rows[i].count > 1 ? ")" : "");
        }
        sql_put(w, ")");
    }
}

static void put_definitions(sql_writer *w, const partition_info *partition)
{
    sql_put_newline(w);
    sql_put(w, "(");
    FOR_EACH(definition, partition->definitions) {
        if (definition != partition->definitions.items) {
            sql_put(w, ",");
            sql_put_newline(w);
            sql_put(w, " ");
        }
        sql_put_name(w, "PARTITION ", definition->name, "");
        if (partition->type == PARTITION_RANGE)
            put_values(w, " VALUES LESS THAN (", definition->less_than, ")");
        else if (partition->type == PARTITION_LIST)
            put_list_values(w, definition);
        if (definition->comment.len) {
            sql_put(w, " COMMENT '");
            sql_put_keeping_backslashes(w, definition->comment);
            sql_put(w, "'");
        }
        show_direct_placement(w, definition->placement);
        show_policy(w, definition->policy);
    }
    sql_put(w, ")");
}

static void put_columns(sql_writer *w, const char *before, const partition_info *partition)
{
    sql_put(w, before);
    WHERE(w, 0, partition->columns_are_implied ? DOES(SCHEMA_IMPLIED_KEY_COLUMNS) : 0)
        sql_put_names(w, partition->columns);
    sql_put(w, ")");
}

static void put_columns_or_expression(sql_writer *w, const partition_info *partition)
{
    if (partition->columns.count) {
        put_columns(w, " COLUMNS(", partition);
        return;
    }
    dialect skips_empty_list = partition->columns.items ? DOES(SHOW_SKIPS_EMPTY_PARTITION_COLUMNS) : 0;
    WHERE(w, skips_empty_list, 0)
        sql_put_text(w, " (", partition->expression, ")");
    if (skips_empty_list)
        WHERE(w, 0, skips_empty_list)
            sql_put(w, " COLUMNS()");
}

static bool is_numbered(slice name, size_t position)
{
    uint64_t number;
    return slice_take(&name, "p") && slice_to_u64(name, &number) && number == position &&
           name.len == (size_t)unsigned_digits(number);
}

/* Partitions p0, p1 and so on with nothing to say of them are written as a count. */
static void put_count_or_definitions(sql_writer *w, const partition_info *partition)
{
    dialect placed = 0;
    for (size_t i = 0; i < partition->definitions.count; i++) {
        const partition_definition *definition = &partition->definitions.items[i];
        if (!is_numbered(definition->name.original, i) || definition->comment.len || definition->policy) {
            put_definitions(w, partition);
            return;
        }
        if (definition->placement)
            placed = DOES(SCHEMA_DIRECT_PLACEMENT);
    }
    WHERE(w, 0, placed)
        sql_put_unsigned(w, " PARTITIONS ", partition->number, "");
    if (placed)
        WHERE(w, placed, 0)
            put_definitions(w, partition);
}

void show_partitioning(sql_writer *w, const partition_info *partition)
{
    if (!partition)
        return;
    sql_put_newline(w);
    sql_put(w, "PARTITION BY ");
    sql_put(w, WORD_FOR(method_names, partition->type, ""));

    dialect by_key = partition->type == PARTITION_KEY ? DOES(SHOW_KEY_PARTITIONS) : 0;
    if (by_key)
        WHERE(w, by_key, 0) {
            put_columns(w, " (", partition);
            put_count_or_definitions(w, partition);
        }
    WHERE(w, 0, by_key) {
        put_columns_or_expression(w, partition);
        (partition->type == PARTITION_HASH ? put_count_or_definitions : put_definitions)(w, partition);
    }
}
