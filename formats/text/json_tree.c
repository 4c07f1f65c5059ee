#include "formats/text/json_tree.h"

static const char *decoded(slice raw, arena *memory)
{
    buf text = {0};
    json_decode(raw, &text);
    return buf_finish(&text, memory);
}

static json_value *read_value(json_reader *r, arena *memory)
{
    json_value *value = ARENA_NEW(memory, json_value);
    value->type = json_peek(r);
    value->offset = (size_t)(r->at - r->begin);

    if (value->type == JSON_STRING) {
        value->text = decoded(json_read_string(r).raw, memory);
    } else if (value->type == JSON_OBJECT || value->type == JSON_ARRAY) {
        bool is_object = value->type == JSON_OBJECT;
        const json_value **link = &value->first;
        slice key;
        bool entered = is_object ? json_enter_object(r) : json_enter_array(r);
        while (entered && (is_object ? json_next_key(r, &key) : json_next_item(r))) {
            json_value *child = read_value(r, memory);
            child->key = is_object ? decoded(key, memory) : NULL;
            *link = child;
            link = &child->next;
        }
    } else {
        slice spelling = json_skip(r);
        value->text = value->type == JSON_NULL || r->problem ? NULL : arena_copy(memory, spelling);
    }
    return value;
}

const json_value *json_read_tree(json_reader *r, arena *memory)
{
    return read_value(r, memory);
}

status json_parse(slice text, arena *memory, const json_value **out, error *err)
{
    json_reader r = json_open(text);
    *out = read_value(&r, memory);
    return json_finish(&r, err);
}

const json_value *json_member(const json_value *object, const char *key)
{
    JSON_EACH(member, object)
        if (text_equal(member->key, key))
            return member;
    return NULL;
}

const char *json_member_text(const json_value *object, const char *key)
{
    const json_value *member = json_member(object, key);
    return member ? member->text : NULL;
}

bool json_member_i64(const json_value *object, const char *key, int64_t *out)
{
    return slice_to_i64(slice_of(json_member_text(object, key)), out);
}

bool json_member_u64(const json_value *object, const char *key, uint64_t *out)
{
    return slice_to_u64(slice_of(json_member_text(object, key)), out);
}
