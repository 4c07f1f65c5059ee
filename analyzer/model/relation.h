/*
 * A relation is an array of flat rows with named columns, and one table of the case file. relations/claims.{h,c}
 * is an example. Each relations/NAME.c ends with `NAME_relations`, a NULL-ended list of what it defines.
 *
 * Stored case files must keep opening. So add columns, enum names and flag bits freely, but never rename or
 * renumber one, and let zero mean "unknown": that is what an older file gives for a newer column.
 * The case file adds the column `row`, which references point to.
 */
#pragma once

#include "analyzer/model/case.h"

typedef enum {
    COLUMN_SIGNED,
    COLUMN_UNSIGNED,
    COLUMN_BIG,  /* a uint64_t TSO or checksum, saved as decimal text */
    COLUMN_TEXT, /* const char *, or NULL; interned on reload */
    COLUMN_ENUM, /* saved by name */
    COLUMN_RELEASE,
    COLUMN_REFERENCE, /* a uint32_t row of `target`, or NO_ROW; moved along when cases are combined */
} column_type;

typedef struct {
    const char *name; /* NULL ends the list */
    column_type type;
    size_t offset, size;
    const relation *target;
    const char *const *enum_names;
    size_t enum_count;
} column;

struct relation {
    const char *name;
    const char *summary; /* what one row is, for docs/case-file.md */
    size_t row_size;
    const column *columns;
};

/* In a column list, with ROW defined as the row's struct. `field` may be nested; bit-fields cannot be columns. */
#define COLUMN_OF(name_, field, type_) \
    .name = (name_), .type = (type_), .offset = offsetof(ROW, field), .size = sizeof(__typeof__(((ROW *)0)->field))
#define NUMBER_TYPE(field) \
    _Generic(((ROW *)0)->field, int8_t \
             : COLUMN_SIGNED, int16_t \
             : COLUMN_SIGNED, int32_t \
             : COLUMN_SIGNED, int64_t \
             : COLUMN_SIGNED, default \
             : COLUMN_UNSIGNED)
#define NUMBER_COLUMN(name, field) \
    { \
        COLUMN_OF(name, field, NUMBER_TYPE(field)) \
    }
#define BIG_COLUMN(name, field) \
    { \
        COLUMN_OF(name, field, COLUMN_BIG) \
    }
#define TEXT_COLUMN(name, field) \
    { \
        COLUMN_OF(name, field, COLUMN_TEXT) \
    }
#define RELEASE_COLUMN(name, field) \
    { \
        COLUMN_OF(name, field, COLUMN_RELEASE) \
    }
#define ENUM_COLUMN(name, field, names) \
    { \
        COLUMN_OF(name, field, COLUMN_ENUM), .enum_names = (names), .enum_count = COUNT_OF(names) \
    }
#define REFERENCE_COLUMN(name, field, relation_) \
    { \
        COLUMN_OF(name, field, COLUMN_REFERENCE), .target = &(relation_) \
    }

/* An empty store if the case has no such rows. */
const row_store *relation_rows(const case_model *c, const relation *kind);

/* Returns the new, zeroed row. Earlier rows may move. */
void *relation_add(case_model *c, const relation *kind);

/* Drops the rows from number `count` on, for a loader that takes back what it added. */
void relation_truncate(case_model *c, const relation *kind, size_t count);

/*
 * For `thing_row`, declares thing_relation and the type thing_list, and defines
 * thing_rows(c), thing_at(c, row), thing_edit(c, row) and thing_add(c).
 */
#define DECLARE_RELATION(thing) \
    extern const relation thing##_relation; \
    static inline thing##_row *thing##_add(case_model *c) \
    { \
        return relation_add(c, &thing##_relation); \
    } \
    static inline thing##_row *thing##_edit(case_model *c, size_t row) \
    { \
        return (thing##_row *)relation_rows(c, &thing##_relation)->items + row; \
    } \
    static inline const thing##_row *thing##_at(const case_model *c, size_t row) \
    { \
        return (const thing##_row *)relation_rows(c, &thing##_relation)->items + row; \
    } \
    struct thing##_list { \
        const thing##_row *items; \
        size_t count; \
    }; \
    static inline struct thing##_list thing##_rows(const case_model *c) \
    { \
        const row_store *store = relation_rows(c, &thing##_relation); \
        return (struct thing##_list){store->items, store->count}; \
    } \
    typedef struct thing##_list thing##_list

/* Every relation of the program, by number; NULL after the last. */
const relation *relation_by_number(size_t number);
