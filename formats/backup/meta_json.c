/* `br debug decode` uses the schema's field names as keys, so the schema's own descriptors drive the translation. */
#include "formats/backup/meta_json.h"

#include "formats/base/memory.h"
#include "formats/text/json.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <stdlib.h>

enum { FIRST_WINDOW_BYTES = 16 * 1024 };

typedef struct {
    stream *json;
    const ProtobufCMessageDescriptor *type;
    bool *is_volume_snapshot;
    bool has_begun, has_ended;
    const ProtobufCFieldDescriptor *list; /* the top-level array that is being read item by item */
    buf wire, scratch;
    slice unread;
} translation;

static bool is_one_of(slice name, const char *const *names)
{
    while (*names && !slice_is(name, *names))
        names++;
    return *names;
}

#define IS_ONE_OF(name, ...) is_one_of(name, (const char *const[]){__VA_ARGS__, NULL})

bool meta_json_is_root(slice head)
{
    json_reader r = json_open(head);
    slice key;
    if (json_peek(&r) != JSON_OBJECT || !json_enter_object(&r) || !json_next_key(&r, &key))
        return false;
    if (slice_is(key, "cluster_info"))
        return slice_contains(head, "\"full_backup_type\"");
    return IS_ONE_OF(key, "files", "raw_ranges", "schemas", "ddls", "cluster_id", "br_version", "backup_size") &&
           (slice_contains(head, ".sst\"") || slice_contains(head, "\"db\"") || slice_contains(head, "\"table\"") ||
            slice_contains(head, "\"ddls\"") || slice_contains(head, "\"br_version\""));
}

static bool put_from_base64(buf *out, slice text)
{
    if (text.len % 4 || text.len > INT32_MAX)
        return false;
    int length =
        EVP_DecodeBlock((unsigned char *)buf_reserve(out, text.len), (const unsigned char *)text.ptr, (int)text.len);
    int padding = slice_ends_with(text, "=") + slice_ends_with(text, "==");
    if (length >= padding)
        out->len += (size_t)(length - padding);
    return length >= padding;
}

/* A tool that reformatted the file may have rounded a number up past 2^64, or written it with an exponent. */
static uint64_t read_number(translation *t, json_reader *r)
{
    slice digits = json_read_number(r);
    uint64_t value = 0;
    if (slice_to_u64(digits, &value))
        return value;
    t->scratch.len = 0;
    buf_put(&t->scratch, digits);
    double rounded = strtod(buf_text(&t->scratch), NULL);
    return rounded >= 0x1p64 ? UINT64_MAX : rounded > 0 ? (uint64_t)rounded : 0;
}

static void read_bytes(translation *t, json_reader *r, slice name, bool has_hex_keys, buf *out)
{
    if (IS_ONE_OF(name, "db", "table", "ddls") && json_peek(r) != JSON_STRING) {
        buf_put(out, json_skip(r));
        return;
    }
    slice text = json_read_text(r, &t->scratch);
    if (IS_ONE_OF(name, "name", "cf", "cluster_version", "br_version", "new_collations_enabled"))
        buf_put(out, text);
    else if (has_hex_keys && IS_ONE_OF(name, "sha256", "start_key", "end_key") ? !buf_put_from_hex(out, text)
                                                                               : !put_from_base64(out, text))
        json_fail(r, "a value is not the hex or base64 that its key calls for");
}

static const ProtobufCFieldDescriptor *field_named(translation *t, const ProtobufCMessageDescriptor *type, slice key)
{
    t->scratch.len = 0;
    buf_put(&t->scratch, key);
    return protobuf_c_message_descriptor_get_field_by_name(type, buf_text(&t->scratch));
}

static void put_field(translation *t, json_reader *r, const ProtobufCFieldDescriptor *field, bool has_hex_keys,
                      buf *out)
{
    if (!field || json_peek(r) == JSON_NULL) {
        json_skip(r);
    } else if (field->label == PROTOBUF_C_LABEL_REPEATED && json_peek(r) == JSON_ARRAY) {
        for (json_enter_array(r); json_next_item(r);)
            put_field(t, r, field, has_hex_keys, out);
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE || field->type == PROTOBUF_C_TYPE_BYTES) {
        buf payload = {0};
        slice key;
        if (field->type == PROTOBUF_C_TYPE_BYTES)
            read_bytes(t, r, slice_of(field->name), has_hex_keys, &payload);
        else
            for (bool more = json_enter_object(r); more && json_next_key(r, &key);)
                put_field(t, r, field_named(t, field->descriptor, key),
                          field == t->list && !text_equal(field->name, "meta_files"), &payload);
        wire_put_bytes(out, field->id, buf_slice(&payload));
        buf_free(&payload);
    } else {
        wire_put_number(out, field->id, field->type == PROTOBUF_C_TYPE_BOOL ? json_read_bool(r) : read_number(t, r));
    }
}

static void put_volume_cluster(translation *t, json_reader *r)
{
    slice key;
    for (bool more = json_enter_object(r); more && json_next_key(r, &key);) {
        *t->is_volume_snapshot |= slice_is(key, "full_backup_type");
        slice name = slice_is(key, "resolved_ts") ? SLICE("end_version") : key;
        put_field(t, r, field_named(t, t->type, name), false, &t->wire);
    }
}

static status malformed(const translation *t, const char *problem, error *err)
{
    return error_set(err, ST_CORRUPT, "the JSON from byte %" PRIu64 " on cannot be read: %s", stream_offset(t->json),
                     problem);
}

/* Passes over white space, commas and colons, and shows the byte after them. */
static status peek_token(translation *t, char *token, error *err)
{
    for (slice window;; stream_consume(t->json, 1)) {
        status st = stream_peek(t->json, 1, &window, err);
        if (st != ST_OK || !window.len)
            return st == ST_OK ? malformed(t, "it is cut", err) : st;
        *token = window.ptr[0];
        if (!ascii_is_space(*token) && *token != ',' && *token != ':')
            return ST_OK;
    }
}

/* Shows the next value whole. */
static status peek_value(translation *t, slice *value, error *err)
{
    for (size_t wanted = FIRST_WINDOW_BYTES;; wanted *= 2) {
        slice window;
        status st = stream_peek(t->json, wanted, &window, err);
        json_reader r = json_open(window);
        *value = json_skip(&r);
        if (st != ST_OK || (!r.problem && value->len < window.len))
            return st;
        if (window.len < wanted || wanted >= LARGEST_META_RECORD || (r.problem && !json_was_cut(&r)))
            return malformed(t, r.problem ? r.problem : "it is cut", err);
    }
}

static status translate_value(translation *t, const ProtobufCFieldDescriptor *field, bool is_cluster, error *err)
{
    slice value;
    status st = peek_value(t, &value, err);
    if (st != ST_OK)
        return st;
    json_reader r = json_open(value);
    if (is_cluster)
        put_volume_cluster(t, &r);
    else
        put_field(t, &r, field, false, &t->wire);
    if (r.problem)
        return malformed(t, r.problem, err);
    stream_consume(t->json, value.len);
    return ST_OK;
}

static status translate_member(translation *t, error *err)
{
    slice key;
    status st = peek_value(t, &key, err);
    if (st != ST_OK || key.ptr[0] != '"')
        return st == ST_OK ? malformed(t, "a key is expected", err) : st;
    const ProtobufCFieldDescriptor *field = field_named(t, t->type, (slice){key.ptr + 1, key.len - 2});
    bool is_cluster = slice_is(key, "\"cluster_info\"");
    stream_consume(t->json, key.len);

    char token = 0;
    if ((st = peek_token(t, &token, err)) != ST_OK)
        return st;
    if (token != '[' || !field || field->label != PROTOBUF_C_LABEL_REPEATED)
        return translate_value(t, field, is_cluster, err);
    t->list = field;
    stream_consume(t->json, 1);
    return ST_OK;
}

static status translate_next(translation *t, error *err)
{
    char token = 0;
    status st = peek_token(t, &token, err);
    if (st != ST_OK)
        return st;
    if (t->has_begun && token != (t->list ? ']' : '}'))
        return t->list ? translate_value(t, t->list, false, err) : translate_member(t, err);
    t->has_ended = t->has_begun && !t->list;
    t->has_begun = true;
    t->list = NULL;
    stream_consume(t->json, 1);
    return ST_OK;
}

static status read_translated(void *state, char *into, size_t room, size_t *got, error *err)
{
    translation *t = state;
    while (!t->unread.len && !t->has_ended) {
        t->wire.len = 0;
        status st = translate_next(t, err);
        if (st != ST_OK)
            return st;
        t->unread = buf_slice(&t->wire);
    }
    *got = MIN_OF(room, t->unread.len);
    memcpy(into, t->unread.ptr, *got);
    t->unread = slice_from(t->unread, *got);
    return ST_OK;
}

static void close_translation(void *state)
{
    translation *t = state;
    buf_free(&t->wire);
    buf_free(&t->scratch);
    free(t);
}

stream *stream_wire_from_json(stream *json, const ProtobufCMessageDescriptor *type, bool *is_volume_snapshot)
{
    static const stream_kind kind = {read_translated, close_translation};
    translation *t = NEW(translation);
    *t = (translation){.json = json, .type = type, .is_volume_snapshot = is_volume_snapshot, .unread = SLICE("")};
    return stream_new(&kind, t);
}
