/* A small JSON document as a tree in an arena. What grows with the table count uses json.h instead. */
#pragma once

#include "formats/text/json.h"

typedef struct json_value json_value;

struct json_value {
    json_type type;
    const char *key;  /* in an object */
    const char *text; /* a string decoded; a number or boolean as spelt; else NULL */
    size_t offset;
    const json_value *first, *next; /* members or items */
};

/* Reads the next value. After a problem the tree holds what came before it. */
const json_value *json_read_tree(json_reader *r, arena *memory);
MUST_USE status json_parse(slice text, arena *memory, const json_value **out, error *err);

/* All of these accept NULL, so look-ups chain. A number may also be spelt as a string. */
const json_value *json_member(const json_value *object, const char *key);
const char *json_member_text(const json_value *object, const char *key);
bool json_member_i64(const json_value *object, const char *key, int64_t *out);
bool json_member_u64(const json_value *object, const char *key, uint64_t *out);

static inline const json_value *json_first(const json_value *container)
{
    return container ? container->first : NULL;
}

#define JSON_EACH(item, container) for (const json_value *item = json_first(container); item; (item) = (item)->next)
