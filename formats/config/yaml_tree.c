#include "formats/config/yaml_tree.h"

#include "formats/base/memory.h"
#include "formats/base/vec.h"

#include <yaml.h>

typedef struct {
    const char *name;
    const json_value *value;
    size_t value_count;
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    arena *memory;
    VEC(anchor) anchors;
    size_t value_count;
    error *err;
} builder;

static status refuse(const builder *b, status st, const char *cause)
{
    return error_set(b->err, st, "line %zu: %s", b->event.start_mark.line + 1, cause);
}

static status advance(builder *b)
{
    yaml_event_delete(&b->event);
    if (yaml_parser_parse(&b->parser, &b->event))
        return ST_OK;
    return error_set(b->err, ST_CORRUPT, "line %zu: %s", b->parser.problem_mark.line + 1,
                     b->parser.problem ? b->parser.problem : "it is not YAML");
}

static status read_alias(builder *b, json_value *value)
{
    for (size_t i = b->anchors.count; i-- > 0;) {
        const anchor *known = &b->anchors.items[i];
        if (text_equal(known->name, (const char *)b->event.data.alias.anchor)) {
            value->type = known->value->type;
            value->text = known->value->text;
            value->first = known->value->first;
            b->value_count += known->value_count;
            return ST_OK;
        }
    }
    return refuse(b, ST_CORRUPT, "an alias has no anchor before it");
}

static void read_scalar(builder *b, json_value *value)
{
    slice text = {(const char *)b->event.data.scalar.value, b->event.data.scalar.length};
    bool is_null = b->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (!text.len || slice_is(text, "~") || slice_is_nocase(text, "null"));
    value->type = is_null ? JSON_NULL : JSON_STRING;
    value->text = is_null ? NULL : arena_copy(b->memory, text);
}

static const json_value **append_copies(builder *b, const json_value **tail, const json_value *mapping)
{
    JSON_EACH(member, mapping) {
        json_value *copy = ARENA_NEW(b->memory, json_value);
        *copy = *member;
        copy->next = NULL;
        *tail = copy;
        tail = &copy->next;
    }
    return tail;
}

/* Merged members go last, so that a look-up finds the mapping's own first. */
static void append_merged(builder *b, const json_value **tail, const json_value *merged)
{
    if (merged->type == JSON_OBJECT)
        append_copies(b, tail, merged);
    else
        JSON_EACH(mapping, merged)
            tail = mapping->type == JSON_OBJECT ? append_copies(b, tail, mapping) : tail;
}

static status read_value(builder *b, unsigned depth, json_value *value);

static status read_members(builder *b, unsigned depth, json_value *container)
{
    const json_value **tail = &container->first;
    const json_value *merged = NULL;
    status st = ST_OK;
    while ((st = advance(b)) == ST_OK && b->event.type != YAML_MAPPING_END_EVENT &&
           b->event.type != YAML_SEQUENCE_END_EVENT) {
        json_value *member = ARENA_NEW(b->memory, json_value);
        if (container->type == JSON_OBJECT) {
            json_value *key = ARENA_NEW(b->memory, json_value);
            if ((st = read_value(b, depth, key)) != ST_OK || (st = advance(b)) != ST_OK)
                return st;
            member->key = key->text ? key->text : "";
        }
        if ((st = read_value(b, depth, member)) != ST_OK)
            return st;
        if (text_equal(member->key, "<<")) {
            merged = member;
        } else {
            *tail = member;
            tail = &member->next;
        }
    }
    if (merged)
        append_merged(b, tail, merged);
    return st;
}

static const char *anchor_name(builder *b)
{
    const yaml_char_t *name = NULL;
    if (b->event.type == YAML_SCALAR_EVENT)
        name = b->event.data.scalar.anchor;
    else if (b->event.type == YAML_MAPPING_START_EVENT)
        name = b->event.data.mapping_start.anchor;
    else if (b->event.type == YAML_SEQUENCE_START_EVENT)
        name = b->event.data.sequence_start.anchor;
    return name ? arena_copy(b->memory, slice_of((const char *)name)) : NULL;
}

/* Reads the value that starts at the current event. */
static status read_value(builder *b, unsigned depth, json_value *value)
{
    const char *name = anchor_name(b);
    size_t count_before = b->value_count++;
    value->offset = b->event.start_mark.line + 1;
    status st = ST_OK;
    if (b->event.type == YAML_SCALAR_EVENT) {
        read_scalar(b, value);
    } else if (b->event.type == YAML_ALIAS_EVENT) {
        st = read_alias(b, value);
    } else if (depth == YAML_DEEPEST_NESTING) {
        return refuse(b, ST_LIMIT, "it is nested too deeply");
    } else {
        value->type = b->event.type == YAML_MAPPING_START_EVENT ? JSON_OBJECT : JSON_ARRAY;
        st = read_members(b, depth + 1, value);
    }

    if (name)
        *vec_push(&b->anchors) = (anchor){name, value, b->value_count - count_before};
    if (st == ST_OK && (b->value_count > YAML_MOST_VALUES || b->anchors.count > YAML_MOST_ANCHORS))
        return refuse(b, ST_LIMIT, "it has too many values or anchors");
    return st;
}

status yaml_tree_parse(slice text, arena *memory, const json_value **root, error *err)
{
    builder b = {.memory = memory, .err = err};
    if (!yaml_parser_initialize(&b.parser))
        memory_exhausted();
    yaml_parser_set_input_string(&b.parser, (const unsigned char *)(text.len ? text.ptr : ""), text.len);

    json_value *value = ARENA_NEW(memory, json_value);
    value->type = JSON_NULL;
    status st = advance(&b);
    while (st == ST_OK && (b.event.type == YAML_STREAM_START_EVENT || b.event.type == YAML_DOCUMENT_START_EVENT))
        st = advance(&b);
    if (st == ST_OK && b.event.type != YAML_STREAM_END_EVENT)
        st = read_value(&b, 0, value);

    *root = value;
    yaml_event_delete(&b.event);
    yaml_parser_delete(&b.parser);
    vec_free(&b.anchors);
    return st;
}
