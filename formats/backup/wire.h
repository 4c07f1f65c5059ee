/*
 * Protobuf framing, so that a message of any size is read one field at a time.
 *
 * A field is a varint tag (number << 3 | type) and then a varint, 8 or 4 bytes, or a varint length and that many
 * bytes. Nothing marks the end of a message, so one that is cut between two fields still reads well.
 */
#pragma once

#include "formats/io/stream.h"

#include <protobuf-c/protobuf-c.h>

/* One table with its statistics inline, or the DDL jobs of a v1 incremental backup. */
#define LARGEST_META_RECORD ((size_t)1 << 30)

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } wire_type;

typedef struct {
    uint32_t number;
    wire_type type;
    uint64_t offset; /* of the tag in the stream */
    slice whole;     /* with the tag */
    slice payload;   /* of WIRE_BYTES */
} wire_field;

/* The slices are valid until the stream is read again. ST_END after the last field. */
MUST_USE status wire_next(stream *s, wire_field *field, error *err);

/* False if *bytes ends inside the varint, or it is longer than ten bytes. */
bool wire_take_varint(slice *bytes, uint64_t *value);

/* Unpacks a message into the arena; NULL if it is malformed. */
void *wire_unpack(const ProtobufCMessageDescriptor *type, slice bytes, arena *memory);

static inline slice wire_bytes(ProtobufCBinaryData data)
{
    return data.data ? (slice){(const char *)data.data, data.len} : SLICE("");
}

/* A terminated copy of a file's name. A zero byte becomes a space, so that no other file is opened in its place. */
const char *wire_name(ProtobufCBinaryData data, arena *memory);

void wire_put_varint(buf *out, uint64_t value);
void wire_put_number(buf *out, uint32_t field_number, uint64_t value);
void wire_put_bytes(buf *out, uint32_t field_number, slice payload);
