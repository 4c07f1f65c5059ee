/* All of TOML 1.0, as a tree with line numbers. */
#pragma once

#include "formats/base/arena.h"

#define TOML_LARGEST_FILE ((size_t)16 << 20)
enum { TOML_DEEPEST_NESTING = 128 };

typedef enum { TOML_TABLE, TOML_ARRAY, TOML_STRING, TOML_INTEGER, TOML_FLOAT, TOML_BOOLEAN, TOML_DATE_TIME } toml_kind;

typedef struct toml_value toml_value;
struct toml_value {
    toml_kind kind;
    uint32_t line;
    slice key;  /* empty in an array; terminated, as is `text` */
    slice text; /* a string's value; any other scalar as written */
    int64_t integer;
    double real;
    bool boolean;
    toml_value *first, *next; /* members or items, in the order of the file */

    /* The parser's own. */
    toml_value *last;
    const toml_value *parent;
    enum { TOML_IMPLIED, TOML_BY_HEADER, TOML_BY_DOTTED_KEY, TOML_INLINE } origin;
};

/* Loops over a table or an array, which may be NULL. */
#define TOML_FOR_EACH(item, container) \
    for (const toml_value *item = (container) ? (container)->first : NULL; (item); (item) = (item)->next)

/* The tree lives in `memory`. An error reads "line 7: cause". A byte-order mark is accepted. */
MUST_USE status toml_parse(slice text, arena *memory, const toml_value **root, error *err);

/* Follows keys joined by dots, such as "syncer.db-type". NULL if there is none, or if `table` is NULL. */
const toml_value *toml_find(const toml_value *table, const char *path);

/* "a string", "an integer": for messages. */
const char *toml_kind_name(toml_kind kind);
