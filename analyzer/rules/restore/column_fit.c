#include "analyzer/rules/restore/column_fit.h"

#include "formats/schema/table_info.h"

#include <inttypes.h>

/* TiDB's evaluation types. */
typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_INTEGER,
    HOLDS_REAL,
    HOLDS_DECIMAL,
    HOLDS_TEXT,
    HOLDS_DATE,
    HOLDS_TIMESTAMP,
    HOLDS_DURATION,
    HOLDS_JSON
} value_class;

typedef struct {
    const char *name;
    uint32_t code;
    value_class holds;
    int64_t length; /* where none is given; 0 where the length follows from the rest of the type */
} sql_type;

static const sql_type types[] = {
    {"tinyint", TYPE_TINYINT, HOLDS_INTEGER, 4},
    {"smallint", TYPE_SMALLINT, HOLDS_INTEGER, 6},
    {"mediumint", TYPE_MEDIUMINT, HOLDS_INTEGER, 9},
    {"int", TYPE_INT, HOLDS_INTEGER, 11},
    {"bigint", TYPE_BIGINT, HOLDS_INTEGER, 20},
    {"bit", TYPE_BIT, HOLDS_INTEGER, 1},
    {"year", TYPE_YEAR, HOLDS_INTEGER, 4},
    {"float", TYPE_FLOAT, HOLDS_REAL, 12},
    {"double", TYPE_DOUBLE, HOLDS_REAL, 22},
    {"decimal", TYPE_DECIMAL, HOLDS_DECIMAL, 10},
    {"char", TYPE_CHAR, HOLDS_TEXT, 1},
    {"binary", TYPE_CHAR, HOLDS_TEXT, 1},
    {"varchar", TYPE_VARCHAR, HOLDS_TEXT, 5},
    {"varbinary", TYPE_VARCHAR, HOLDS_TEXT, 5},
    {"tinytext", TYPE_TINYTEXT, HOLDS_TEXT, 255},
    {"tinyblob", TYPE_TINYTEXT, HOLDS_TEXT, 255},
    {"text", TYPE_TEXT, HOLDS_TEXT, 65535},
    {"blob", TYPE_TEXT, HOLDS_TEXT, 65535},
    {"mediumtext", TYPE_MEDIUMTEXT, HOLDS_TEXT, 16777215},
    {"mediumblob", TYPE_MEDIUMTEXT, HOLDS_TEXT, 16777215},
    {"longtext", TYPE_LONGTEXT, HOLDS_TEXT, 4294967295},
    {"longblob", TYPE_LONGTEXT, HOLDS_TEXT, 4294967295},
    {"enum", TYPE_ENUM, HOLDS_TEXT, 0},
    {"set", TYPE_SET, HOLDS_TEXT, 0},
    {"date", TYPE_DATE, HOLDS_DATE, 0},
    {"datetime", TYPE_DATETIME, HOLDS_DATE, 0},
    {"timestamp", TYPE_TIMESTAMP, HOLDS_TIMESTAMP, 0},
    {"time", TYPE_TIME, HOLDS_DURATION, 0},
    {"json", TYPE_JSON, HOLDS_JSON, 0},
    {"an unknown type"},
};

typedef struct {
    const sql_type *type;
    int64_t length, decimals;
    bool is_unsigned;
} column_shape;

static const sql_type *find_type(slice name, uint32_t code)
{
    const sql_type *type = types;
    while (type->holds && (name.len ? !slice_is_nocase(name, type->name) : type->code != code))
        type++;
    return type;
}

static column_shape shape_in_backup(const backup_column_row *source)
{
    const sql_type *type = find_type(SLICE(""), source->type);
    return (column_shape){type, source->length < 0 ? type->length : source->length, MAX_OF(source->decimals, 0),
                          source->flags & FLAG_UNSIGNED};
}

static column_shape shape_in_target(slice text)
{
    size_t letters = 0;
    while (letters < text.len && ascii_is_letter(text.ptr[letters]))
        letters++;
    column_shape shape = {.type = find_type(slice_head(text, letters), TYPE_UNSPECIFIED)};
    shape.length = shape.type->length;
    text = slice_from(text, letters);
    shape.is_unsigned = shape.length && slice_find_nocase(text, "unsigned") != NOT_FOUND;

    /* A time type's one number is its decimals. */
    int64_t number = 0;
    if (slice_take(&text, "(") && slice_to_i64(slice_take_digits(&text), &number))
        *(shape.length ? &shape.length : &shape.decimals) = number;
    if (slice_take(&text, ",") && slice_to_i64(slice_take_digits(&text), &number))
        shape.decimals = number;
    return shape;
}

/* The first member that the type's text lacks; NULL if it has all. */
static const char *missing_member(const char *members, const char *type_text, arena *memory)
{
    slice member;
    for (slice rest = slice_of(members); slice_split(&rest, BACKUP_MEMBER_END, &member);) {
        const char *quoted = arena_printf(memory, "'%.*s'", SLICE_ARG(member));
        if (!strstr(type_text, quoted))
            return quoted;
    }
    return NULL;
}

static const char *differs(arena *memory, const char *in_backup, const char *in_target)
{
    return arena_printf(memory, "is %s in the backup and %s in the target", in_backup, in_target);
}

const char *column_misfit(const backup_column_row *source, const system_column_row *target, bool ignores_collation,
                          arena *memory)
{
    column_shape from = shape_in_backup(source);
    column_shape to = shape_in_target(slice_of(target->type));
    bool is_nullable = !(source->flags & FLAG_NOT_NULL);
    if (is_nullable != target->is_nullable)
        return differs(memory, is_nullable ? "nullable" : "NOT NULL", is_nullable ? "NOT NULL" : "nullable");
    if (from.type->holds != to.type->holds)
        return differs(memory, from.type->name, target->type);
    if (from.type->length && from.is_unsigned != to.is_unsigned)
        return differs(memory, from.is_unsigned ? "unsigned" : "signed", target->type);
    if ((to.length && from.length > to.length) || (from.type->holds != HOLDS_REAL && from.decimals > to.decimals))
        return differs(memory,
                       arena_printf(memory, "%s(%" PRId64 ")", from.type->name,
                                    from.decimals > to.decimals ? from.decimals : from.length),
                       target->type);

    const char *member = missing_member(source->members, target->type, memory);
    if (member)
        return arena_printf(memory, "lacks the member %s in the target", member);
    const char *collation = target->collation ? target->collation : "binary";
    if (from.type->holds == HOLDS_TEXT && !ignores_collation &&
        !slice_is_nocase(slice_of(source->collation), collation))
        return differs(memory, source->collation, collation);
    return NULL;
}
