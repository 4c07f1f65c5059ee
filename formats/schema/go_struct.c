/*
 * A struct is first counted as if all its fields were zero (tally_zeroes), and then each field that is not adds
 * the difference. So the many zero fields of a TableInfo cost one comparison each, and missing keys need no care.
 */
#include "formats/schema/go_struct.h"

#include "formats/base/utf8.h"
#include "formats/schema/go_value.h"
#include "formats/schema/table_info.h"

typedef union {
    int64_t number;
    bool flag;
    slice text;
    sql_name name;
    void *pointer;
    INFO_LIST(char) list;
} any_value;

/* These return whether the value is other than empty, as omitempty sees it. */
static inline bool read_value(go_decoder *d, const go_field *field, void *out);

static void *take_memory(go_decoder *d, size_t size)
{
    if (size > d->memory_left)
        json_fail(&d->json, "the definition needs more than the limit of 256 MiB");
    else
        d->memory_left -= size;
    return d->json.problem ? NULL : arena_take(d->memory, size);
}

static void tally_zeroes(go_decoder *d, const go_struct *type, int64_t count)
{
    int64_t bytes = 1;
    for (const go_field *field = type->fields; field < type->fields + type->count; field++) {
        if (!field->needs && !field->omit_empty) {
            bytes += field->zero_end;
            if (field->kind == GO_STRUCT)
                tally_zeroes(d, field->type, count);
        } else if (!field->omit_empty || field->omit_empty_with) {
            condition when = d->when;
            when.writer_has |= field->needs;
            tally_add(d->size, when, count * field->zero_end);
            when.writer_has |= field->omit_empty_with;
            if (field->omit_empty)
                tally_add(d->size, when, -count * field->zero_end);
        }
    }
    d->bytes += count * bytes;
}

static inline bool take_literal(go_decoder *d, slice literal)
{
    bool found = (size_t)(d->json.end - d->json.at) >= literal.len && !memcmp(d->json.at, literal.ptr, literal.len);
    d->json.at += found ? literal.len : 0;
    return found;
}

/* How far the text at `at` equals the field's, whatever stands for the comma. Both have GO_FIELD_TEXT bytes. */
static inline size_t matching_length(const char *at, const go_field *field)
{
#ifdef __SSE2__
    _Static_assert(GO_FIELD_TEXT == 3 * sizeof(__m128i), "three vectors cover a field");
    uint64_t equal = 1;
    for (int i = 0; i < 3; i++) {
        __m128i actual = _mm_loadu_si128((const __m128i *)(const void *)at + i);
        __m128i wanted = _mm_loadu_si128((const __m128i *)(const void *)field->text + i);
        equal |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(actual, wanted)) << (16 * i);
    }
    return (size_t)__builtin_ctzll(~equal);
#else
    if (memcmp(at + 1, field->text + 1, field->key_end - 1u) != 0)
        return 0;
    return memcmp(at + 1, field->text + 1, field->zero_end - 1u) == 0 ? field->zero_end : field->key_end;
#endif
}

static void read_conditional_field(go_decoder *d, const go_field *field, void *out)
{
    condition outer = d->when;
    int64_t outer_bytes = d->bytes;
    d->when = condition_and(outer, (condition){field->needs | field->kept_with, field->cleared_with, field->needs});
    d->bytes = field->key_end - field->zero_end;

    bool is_set = read_value(d, field, out);
    if (!is_set)
        d->when.br_lacks |= field->omit_empty_with;
    tally_add(d->size, d->when, d->bytes);
    d->when.writer_has |= field->omit_empty_with;
    if (field->omit_empty)
        tally_add(d->size, d->when, is_set ? field->zero_end : -d->bytes);
    d->when = outer;
    d->bytes = outer_bytes;
}

static inline void read_field(go_decoder *d, const go_field *field, char *owner)
{
    any_value unkept;
    void *out = field->is_kept ? (void *)(owner + field->offset) : &unkept;
    if (field->needs | field->kept_with | field->cleared_with | field->omit_empty) {
        read_conditional_field(d, field, out);
    } else {
        d->bytes += field->key_end - field->zero_end;
        read_value(d, field, out);
    }
}

/* Reads keys for as long as they come as Go wrote them, and returns a bit for each. */
static inline uint64_t read_expected_fields(go_decoder *d, const go_struct *type, size_t next, char *out)
{
    json_reader *json = &d->json;
    uint64_t seen = 0;
    const char *at = json->at - json->is_first;
    char separator = json->is_first ? '{' : ',';

    for (; next < type->count && json->end - at > GO_FIELD_TEXT && *at == separator; next++) {
        const go_field *field = &type->fields[next];
        size_t matched = matching_length(at, field);
        if (matched < field->key_end)
            continue;
        seen |= (uint64_t)1 << next;
        separator = ',';
        if (matched >= field->zero_end && field->kind != GO_STRUCT) {
            at += field->zero_end;
            continue;
        }
        json->at = at + field->key_end;
        json->is_first = false;
        read_field(d, field, out);
        at = json->at;
    }
    if (seen) {
        json->at = at;
        json->is_first = false;
    }
    return seen;
}

static size_t find_field(const go_struct *type, slice key)
{
    for (size_t i = type->count; i-- > 0;) {
        slice name = {type->fields[i].text + 2, type->fields[i].key_end - 4u};
        if (name.len == key.len && slice_equal_nocase(name, key))
            return i;
    }
    return NOT_FOUND;
}

static void read_struct(go_decoder *d, const go_struct *type, void *out)
{
    if (!json_enter_object(&d->json))
        return;
    uint64_t seen = read_expected_fields(d, type, 0, out);
    for (slice key; json_next_key(&d->json, &key);) {
        size_t found = find_field(type, go_decode_text(d, (json_string){key, false}));
        uint64_t more = 0;
        if (found == NOT_FOUND) {
            json_skip(&d->json);
        } else {
            read_field(d, &type->fields[found], out);
            more = (uint64_t)1 << found | read_expected_fields(d, type, found + 1, out);
        }
        if (seen & more)
            json_fail(&d->json, "a key comes twice");
        seen |= more;
    }
}

static void read_any_name(go_decoder *d, sql_name *out)
{
    static const go_field fields[] = {
        {GO_KEY("O", GO_STRING), GO_MEMBER(sql_name, original)},
        {GO_KEY("L", GO_STRING), GO_MEMBER(sql_name, lower)},
    };
    *out = (sql_name){0};
    d->bytes += (int64_t)strlen(GO_NAME_ZERO);
    if (json_peek(&d->json) != JSON_STRING) {
        read_struct(d, &(go_struct)GO_STRUCT_OF(sql_name, fields), out);
        return;
    }

    buf scratch = {0};
    out->original = go_read_string(d);
    out->lower = utf8_lower(out->original, &scratch);
    if (scratch.ptr)
        out->lower.ptr = buf_finish(&scratch, d->memory);
    go_tally_text(d, out->lower);
    d->bytes -= 2 * (int64_t)strlen(GO_STRING_ZERO);
}

/* Takes the rest of a string with nothing to escape, and then `closing`, which starts with the quote. */
static inline bool take_plain_text(go_decoder *d, slice *out, slice closing)
{
    const char *start = d->json.at;
    d->json.at = go_json_skip_plain(start, d->json.end);
    *out = (slice){start, (size_t)(d->json.at - start)};
    return take_literal(d, closing);
}

static inline void read_name(go_decoder *d, sql_name *out)
{
    const char *start = d->json.at;
    if (take_literal(d, SLICE("{\"O\":\"")) && take_plain_text(d, &out->original, SLICE("\",\"L\":\"")) &&
        take_plain_text(d, &out->lower, SLICE("\"}"))) {
        d->bytes += d->json.at - start;
    } else {
        d->json.at = start;
        read_any_name(d, out);
    }
}

static void *read_pointer(go_decoder *d, const go_struct *type)
{
    void *target = go_take_null(d) ? NULL : take_memory(d, type->size);
    if (target) {
        read_struct(d, type, memset(target, 0, type->size));
        tally_zeroes(d, type, 1);
    }
    return target;
}

static size_t item_size(const go_field *item)
{
    if (item->kind == GO_STRUCT)
        return item->type->size;
    return item->kind == GO_NAME ? sizeof(sql_name) : sizeof(slice); /* a list is as large as a slice */
}

static bool read_list(go_decoder *d, const go_field *item, void *out)
{
    enum { FIRST_CAPACITY = 2, GROWTH = 4, MOST_GROWTH = 4096 };
    size_t size = item_size(item);
    size_t capacity = FIRST_CAPACITY;
    any_value value = {.list = {go_take_null(d) ? NULL : take_memory(d, capacity * size), 0}};

    for (bool more = value.list.items && json_enter_array(&d->json); more && json_next_item(&d->json);) {
        if (value.list.count == capacity) {
            capacity *= capacity < MOST_GROWTH ? GROWTH : 2;
            char *moved = take_memory(d, capacity * size);
            if (!moved)
                break;
            value.list.items = memcpy(moved, value.list.items, value.list.count * size);
        }
        read_value(d, item, memset(value.list.items + value.list.count++ * size, 0, size));
    }
    if (value.list.items)
        d->bytes += (int64_t)MAX_OF(value.list.count, 1) + 1;
    if (value.list.count && item->kind == GO_STRUCT)
        tally_zeroes(d, item->type, (int64_t)value.list.count);
    memcpy(out, &value.list, sizeof value.list);
    return value.list.count > 0;
}

static inline bool read_value(go_decoder *d, const go_field *field, void *out)
{
    switch ((go_kind)field->kind) {
    case GO_INT:
    case GO_UINT:
        return (*(int64_t *)out = go_read_integer(d, field->kind == GO_INT)) != 0;
    case GO_BOOL:
        return (*(bool *)out = go_read_bool(d));
    case GO_STRING:
        return (*(slice *)out = go_read_string(d)).len > 0;
    case GO_BYTES:
        return (*(slice *)out = go_read_bytes(d)).len > 0;
    case GO_ANY:
        return (*(slice *)out = go_read_any(d)).ptr != NULL;
    case GO_NAME:
        read_name(d, out);
        return true;
    case GO_STRUCT:
        read_struct(d, field->type, out);
        return true;
    case GO_POINTER: {
        void *target = read_pointer(d, field->type);
        memcpy(out, &target, sizeof target);
        return target != NULL;
    }
    case GO_LIST:
        return read_list(d, field->item, out);
    case GO_OPAQUE:
        return (*(bool *)out = go_read_opaque(d));
    }
    return false;
}

status go_struct_read(const go_struct *type, slice json, arena *memory, tally *size, void *out, error *err)
{
    tally unwanted = {0};
    go_decoder d = {json_open(json), memory, GO_MOST_DECODED_BYTES, size ? size : &unwanted, {0}, 0};
    if (json_peek(&d.json) == JSON_NULL)
        json_fail(&d.json, "expected an object");
    read_struct(&d, type, out);
    tally_zeroes(&d, type, 1);
    d.size->base += d.bytes;
    vec_free(&unwanted.terms);
    return json_finish(&d.json, err);
}
