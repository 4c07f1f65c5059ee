#include "formats/backup/wire.h"

#include "formats/base/human.h"

#include <inttypes.h>

enum { LONGEST_VARINT = 10, LARGEST_FIELD_NUMBER = (1 << 29) - 1 };

bool wire_take_varint(slice *bytes, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < bytes->len && i < LONGEST_VARINT; i++) {
        *value |= (uint64_t)(bytes->ptr[i] & 0x7f) << (7 * i);
        if (!(bytes->ptr[i] & 0x80)) {
            *bytes = slice_from(*bytes, i + 1);
            return true;
        }
    }
    return false;
}

/* Leaves in *length how many bytes follow what it took. */
static bool take_field_head(slice *rest, wire_field *field, uint64_t *length)
{
    uint64_t tag = 0;
    uint64_t value = 0;
    if (!wire_take_varint(rest, &tag) || tag >> 3 == 0 || tag >> 3 > LARGEST_FIELD_NUMBER)
        return false;
    field->number = (uint32_t)(tag >> 3);
    field->type = (wire_type)(tag & 7);
    *length = field->type == WIRE_FIXED64 ? 8 : field->type == WIRE_FIXED32 ? 4 : 0;
    if (field->type == WIRE_VARINT)
        return wire_take_varint(rest, &value);
    return field->type == WIRE_BYTES ? wire_take_varint(rest, length) : *length != 0;
}

status wire_next(stream *s, wire_field *field, error *err)
{
    slice window;
    status st = stream_peek(s, (size_t)2 * LONGEST_VARINT, &window, err);
    if (st != ST_OK || window.len == 0)
        return st == ST_OK ? ST_END : st;

    *field = (wire_field){.offset = stream_offset(s)};
    slice rest = window;
    uint64_t length = 0;
    if (!take_field_head(&rest, field, &length))
        return error_set(err, ST_CORRUPT, "the record at byte %" PRIu64 " is cut or malformed", field->offset);
    if (length > LARGEST_META_RECORD)
        return error_set(err, ST_CORRUPT, "the record at byte %" PRIu64 " claims %s, past the limit of %s",
                         field->offset, human_bytes(length).text, human_bytes(LARGEST_META_RECORD).text);

    size_t head = window.len - rest.len;
    st = stream_peek(s, head + length, &window, err);
    if (st != ST_OK)
        return st;
    if (window.len < head + length)
        return error_set(err, ST_CORRUPT, "it ends %s short of the end of the record at byte %" PRIu64,
                         human_count(head + length - window.len, "byte").text, field->offset);
    field->whole = slice_head(window, head + length);
    field->payload = slice_from(field->whole, head);
    stream_consume(s, field->whole.len);
    return ST_OK;
}

static void *take_from_arena(void *memory, size_t size)
{
    return arena_take(memory, size);
}

static void leave_in_arena(void *memory, void *block)
{
    (void)memory;
    (void)block;
}

void *wire_unpack(const ProtobufCMessageDescriptor *type, slice bytes, arena *memory)
{
    ProtobufCAllocator allocator = {take_from_arena, leave_in_arena, memory};
    return protobuf_c_message_unpack(type, &allocator, bytes.len, (const uint8_t *)bytes.ptr);
}

const char *wire_name(ProtobufCBinaryData data, arena *memory)
{
    char *name = arena_copy(memory, wire_bytes(data));
    for (size_t at = strlen(name); at < data.len; at += strlen(name + at))
        name[at] = ' ';
    return name;
}

void wire_put_varint(buf *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buf_put_byte(out, (char)(value | 0x80));
    buf_put_byte(out, (char)value);
}

void wire_put_number(buf *out, uint32_t field_number, uint64_t value)
{
    wire_put_varint(out, (uint64_t)field_number << 3 | WIRE_VARINT);
    wire_put_varint(out, value);
}

void wire_put_bytes(buf *out, uint32_t field_number, slice payload)
{
    wire_put_varint(out, (uint64_t)field_number << 3 | WIRE_BYTES);
    wire_put_varint(out, payload.len);
    buf_put(out, payload);
}
