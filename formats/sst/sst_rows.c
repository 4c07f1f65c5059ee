#include "formats/sst/sst_rows.h"

#include <inttypes.h>

enum { EXPIRY_BYTES = 8, FLAG_HAS_EXPIRY = 1 };

typedef struct {
    row_encoding encoding;
    uint64_t entries;
    buf stored_key, plain_key;
    pair_sum sum;
} row_reader;

static bool drop_last(slice *bytes, size_t count)
{
    if (count > bytes->len)
        return false;
    bytes->len -= count;
    return true;
}

/* Each group of 8 bytes is followed by 0xff less its padding, which only the last group has. */
static bool decode_groups(slice *key, buf *plain)
{
    char *into = buf_reserve(plain, key->len);
    size_t length = 0;
    for (size_t at = 0; at + KEY_GROUP_BYTES < key->len; at += KEY_GROUP_BYTES + 1) {
        size_t padding = 0xffU - (uint8_t)key->ptr[at + KEY_GROUP_BYTES];
        memcpy(into + length, key->ptr + at, KEY_GROUP_BYTES);
        length += KEY_GROUP_BYTES;
        if (padding) {
            bool is_last = at + KEY_GROUP_BYTES + 1 == key->len;
            *key = (slice){into, length};
            return is_last && padding <= KEY_GROUP_BYTES && drop_last(key, padding);
        }
    }
    return false;
}

static bool decode_key(row_reader *r, slice *key)
{
    if (!key->len || key->ptr[0] != DATA_KEY_PREFIX)
        return false;
    *key = slice_from(*key, 1);
    return r->encoding == ROWS_RAW || r->encoding == ROWS_RAW_TTL ||
           (drop_last(key, KEY_TIMESTAMP_BYTES) && decode_groups(key, &r->plain_key));
}

/* A pair counts in the file that holds its value, and a put without one has it in the default file. */
static bool decode_write_record(slice *value, bool *counts)
{
    slice rest = *value, type, length;
    uint64_t start = 0;
    if (!sst_take_bytes(&rest, 1, &type) || !sst_take_varint(&rest, &start))
        return false;
    if (rest.len && rest.ptr[0] == SHORT_VALUE_TAG)
        return sst_take_bytes(&rest, 2, &length) && sst_take_bytes(&rest, (uint8_t)length.ptr[1], value);
    value->len = 0;
    *counts = type.ptr[0] != 'P';
    return type.ptr[0] == 'P' || type.ptr[0] == 'D' || type.ptr[0] == 'L' || type.ptr[0] == 'R';
}

static bool decode_value(row_encoding encoding, slice *value, bool *counts)
{
    switch (encoding) {
    case ROWS_WRITE_CF:
        return decode_write_record(value, counts);
    case ROWS_RAW_TTL:
        return drop_last(value, EXPIRY_BYTES);
    case ROWS_RAW_V2:
        return drop_last(value, 1) && drop_last(value, value->ptr[value->len] & FLAG_HAS_EXPIRY ? EXPIRY_BYTES : 0);
    default:
        return true;
    }
}

static status sum_entries(row_reader *r, slice entries, error *err)
{
    for (r->stored_key.len = 0; entries.len; r->entries++) {
        slice value;
        if (!sst_take_entry(&entries, &r->stored_key, &value) || r->stored_key.len < SST_KEY_SUFFIX_BYTES)
            return error_set(err, ST_CORRUPT, "an entry is malformed");
        slice key = {r->stored_key.ptr, r->stored_key.len - SST_KEY_SUFFIX_BYTES};
        uint8_t type = (uint8_t)key.ptr[key.len];
        bool counts = true;
        /* The block's checksum held, so what is strange from here on was written that way. */
        if (type != SST_ENTRY_PUT)
            return error_set(err, ST_UNSUPPORTED, "an entry of RocksDB type %u, which is not a plain value", type);
        if (!decode_key(r, &key) || !decode_value(r->encoding, &value, &counts))
            return error_set(err, ST_UNSUPPORTED, "a key or value in an encoding that brlint does not know");
        if (counts)
            pair_sum_add(&r->sum, key, value);
    }
    return ST_OK;
}

/* Skips to the block, and leaves it at the front of the stream. */
static status peek_block(stream *content, sst_handle at, slice *stored, error *err)
{
    for (;;) {
        uint64_t gap = at.offset - stream_offset(content);
        size_t wanted = gap ? 1 : at.size + SST_TRAILER_BYTES;
        status st = stream_peek(content, wanted, stored, err);
        if (st != ST_OK)
            return st;
        if (stored->len < wanted)
            return error_set(err, ST_CORRUPT, "the file ends before it does");
        if (!gap) {
            stored->len = wanted;
            return ST_OK;
        }
        stream_consume(content, gap);
    }
}

static status read_blocks(row_reader *r, stream *content, const sst_layout *layout, sst_unpacker *u, error *err)
{
    FOR_EACH(block, layout->blocks) {
        slice stored, entries;
        status st = peek_block(content, block->at, &stored, err);
        if (st == ST_OK)
            st = sst_block_check(layout->checksum, stored, err);
        if (st == ST_OK && block->holds_rows && (st = sst_block_unpack(u, stored, &entries, err)) == ST_OK)
            st = sum_entries(r, entries, err);
        if (st != ST_OK)
            return st == ST_UNSUPPORTED ? st : sst_block_failed(block->at, st, err);
    }
    if (layout->has_entry_count && layout->entry_count != r->entries)
        return error_set(err, ST_CORRUPT, "its blocks hold %" PRIu64 " entries, but its properties say %" PRIu64,
                         r->entries, layout->entry_count);
    return ST_OK;
}

status sst_sum_rows(const sst_file *file, row_encoding encoding, sst_unpacker *u, kv_totals *out, error *err)
{
    sst_layout layout;
    row_reader r = {.encoding = encoding};
    status st = sst_layout_read(file, u, &layout, err);
    if (st == ST_OK)
        st = read_blocks(&r, file->content, &layout, u, err);
    *out = pair_sum_totals(&r.sum);
    vec_free(&layout.blocks);
    buf_free(&r.stored_key);
    buf_free(&r.plain_key);
    return st;
}
