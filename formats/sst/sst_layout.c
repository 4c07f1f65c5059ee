#include "formats/sst/sst_layout.h"

#include "formats/base/human.h"

#include <inttypes.h>

enum {
    SMALL_FILE_BYTES = 1 << 20,
    FIRST_TAIL_BYTES = 64 << 10, /* holds the index of most files */
    OLDEST_FORMAT_VERSION = 2,
    NEWEST_FORMAT_VERSION = 5,
};

enum { INDEX_PARTITIONED = 2, INDEX_WITH_FIRST_KEY = 3 };

typedef VEC(sst_handle) handle_list;

typedef struct {
    const sst_file *file;
    sst_unpacker *unpacker;
    sst_layout *layout;
    slice tail; /* the end of the file, as far back as was needed */
    buf tail_storage, key;
    sst_handle metaindex, index, properties;
    uint64_t index_type;
    bool index_is_delta_coded;
} layout_reader;

status sst_block_failed(sst_handle at, status st, error *err)
{
    return error_wrap(err, st, "the block at byte %" PRIu64, at.offset);
}

static status malformed(sst_handle at, error *err)
{
    return sst_block_failed(at, error_set(err, ST_CORRUPT, "an entry is malformed"), err);
}

static status read_tail(layout_reader *r, uint64_t length, error *err)
{
    const sst_file *file = r->file;
    status st = ST_OK;
    if (file->size <= SMALL_FILE_BYTES || !file->read_tail) {
        length = file->size;
        st = stream_peek(file->content, length, &r->tail, err);
    } else {
        r->tail_storage.len = 0;
        st = file->read_tail(file->context, file->size - length, &r->tail_storage, err);
        r->tail = buf_slice(&r->tail_storage);
    }
    if (st == ST_OK && r->tail.len != length)
        return error_set(err, ST_CORRUPT, "the file does not have its recorded size");
    return st;
}

static status check_place(const layout_reader *r, sst_handle at, error *err)
{
    uint64_t end = r->file->size - SST_FOOTER_BYTES;
    if (at.offset > end || at.size > end || at.offset + at.size + SST_TRAILER_BYTES > end)
        return sst_block_failed(at, error_set(err, ST_CORRUPT, "it lies outside the file"), err);
    if (at.size > LARGEST_SST_BLOCK)
        return sst_block_failed(
            at, error_set(err, ST_LIMIT, "larger than the limit of %s", human_bytes(LARGEST_SST_BLOCK).text), err);
    return ST_OK;
}

static status add_block(layout_reader *r, sst_handle at, bool holds_rows, error *err)
{
    if (r->layout->blocks.count > r->file->size / SST_TRAILER_BYTES)
        return error_set(err, ST_CORRUPT, "the index names more blocks than the file can hold");
    *vec_push(&r->layout->blocks) = (sst_block_place){at, holds_rows};
    return check_place(r, at, err);
}

/* The entries are valid until the next call. */
static status read_block(layout_reader *r, sst_handle at, slice *entries, error *err)
{
    status st = check_place(r, at, err);
    if (st == ST_OK && r->file->size - at.offset > r->tail.len)
        st = read_tail(r, r->file->size - at.offset, err);
    if (st != ST_OK)
        return st;
    slice stored =
        slice_head(slice_from(r->tail, r->tail.len - (r->file->size - at.offset)), at.size + SST_TRAILER_BYTES);
    r->key.len = 0;
    st = sst_block_check(r->layout->checksum, stored, err);
    if (st == ST_OK)
        st = sst_block_unpack(r->unpacker, stored, entries, err);
    return st == ST_OK ? st : sst_block_failed(at, st, err);
}

static status refuse_magic(uint64_t magic, error *err)
{
    static const uint64_t other_tables[] = {0xdb4775248b80fb57, 0x8242229663bf9564, 0x4f3418eb7a8f13b8,
                                            0x926789d0c5f17873};
    for (size_t i = 0; i < COUNT_OF(other_tables); i++)
        if (magic == other_tables[i])
            return error_set(err, ST_UNSUPPORTED, "one of RocksDB's legacy, plain or cuckoo table formats");
    return error_set(err, ST_CORRUPT, "it does not end as an SST does");
}

static status read_footer(layout_reader *r, error *err)
{
    if (r->file->size < SST_FOOTER_BYTES)
        return error_set(err, ST_CORRUPT, "it is too short to be an SST");
    status st = read_tail(r, FIRST_TAIL_BYTES, err);
    if (st != ST_OK)
        return st;
    const char *footer = r->tail.ptr + r->tail.len - SST_FOOTER_BYTES;
    uint64_t version = sst_fixed(footer + SST_FOOTER_VERSION_AT, 4);
    uint64_t magic = sst_fixed(footer + SST_FOOTER_VERSION_AT + 4, 8);
    uint8_t checksum = (uint8_t)footer[0];
    if (magic != SST_MAGIC)
        return refuse_magic(magic, err);
    if (version < OLDEST_FORMAT_VERSION || version > NEWEST_FORMAT_VERSION)
        return error_set(err, ST_UNSUPPORTED, "SST format version %" PRIu64, version);
    if (checksum > SST_XXH3)
        return error_set(err, ST_UNSUPPORTED, "block checksum type %u", checksum);
    r->layout->checksum = (sst_checksum_type)checksum;
    slice handles = {footer + 1, SST_FOOTER_VERSION_AT - 1};
    if (!sst_take_handle(&handles, &r->metaindex) || !sst_take_handle(&handles, &r->index))
        return error_set(err, ST_CORRUPT, "its footer is malformed");
    return ST_OK;
}

static status read_metaindex(layout_reader *r, error *err)
{
    slice entries = {0}, value;
    status st = read_block(r, r->metaindex, &entries, err);
    while (st == ST_OK && entries.len) {
        sst_handle at;
        if (!sst_take_entry(&entries, &r->key, &value) || !sst_take_handle(&value, &at))
            return malformed(r->metaindex, err);
        slice name = buf_slice(&r->key);
        if (slice_is(name, "rocksdb.compression_dict"))
            return error_set(err, ST_UNSUPPORTED, "a compression dictionary");
        if (slice_is(name, "rocksdb.range_del"))
            return error_set(err, ST_UNSUPPORTED, "range deletions");
        if (slice_is(name, SST_PROPERTIES_BLOCK))
            r->properties = at;
        st = add_block(r, at, false, err);
    }
    return st;
}

static status read_properties(layout_reader *r, error *err)
{
    slice entries = {0}, value;
    status st = r->properties.size ? read_block(r, r->properties, &entries, err) : ST_OK;
    while (st == ST_OK && entries.len) {
        if (!sst_take_entry(&entries, &r->key, &value))
            return malformed(r->properties, err);
        slice name = buf_slice(&r->key);
        if (slice_is(name, SST_ENTRY_COUNT_PROPERTY))
            r->layout->has_entry_count = sst_take_varint(&value, &r->layout->entry_count);
        else if (slice_is(name, "rocksdb.index.value.is.delta.encoded"))
            r->index_is_delta_coded = slice_is(value, "\1");
        else if (slice_is(name, "rocksdb.block.based.table.index.type") && value.len == 4)
            r->index_type = sst_fixed(value.ptr, 4);
    }
    if (st == ST_OK && r->index_type > INDEX_WITH_FIRST_KEY)
        return error_set(err, ST_UNSUPPORTED, "index type %" PRIu64, r->index_type);
    return st;
}

/*
 * From format version 4 an index entry has no value length. If it shares a part of its key, its block follows
 * the one in *at, and only the zigzag-coded change in size is stored.
 */
static bool take_delta_coded_entry(const layout_reader *r, slice *entries, sst_handle *at)
{
    uint64_t shared = 0, length = 0, change = 0;
    slice skipped;
    if (!sst_take_varint(entries, &shared) || !sst_take_varint(entries, &length) ||
        !sst_take_bytes(entries, length, &skipped) ||
        !(shared ? sst_take_varint(entries, &change) : sst_take_handle(entries, at)))
        return false;
    if (shared)
        *at = (sst_handle){at->offset + at->size + SST_TRAILER_BYTES, at->size + ((change >> 1) ^ -(change & 1))};
    return r->index_type != INDEX_WITH_FIRST_KEY ||
           (sst_take_varint(entries, &length) && sst_take_bytes(entries, length, &skipped));
}

static status read_index_block(layout_reader *r, sst_handle index, bool leads_to_rows, error *err)
{
    slice entries = {0}, value;
    status st = read_block(r, index, &entries, err);
    for (sst_handle at = {0}; st == ST_OK && entries.len;) {
        bool is_read = r->index_is_delta_coded
                           ? take_delta_coded_entry(r, &entries, &at)
                           : sst_take_entry(&entries, &r->key, &value) && sst_take_handle(&value, &at);
        st = is_read ? add_block(r, at, leads_to_rows, err) : malformed(index, err);
    }
    return st;
}

static int compare_places(const void *a, const void *b)
{
    return COMPARE(((const sst_block_place *)a)->at.offset, ((const sst_block_place *)b)->at.offset);
}

static status sort_blocks(sst_layout *layout, error *err)
{
    uint64_t end = 0;
    vec_sort(&layout->blocks, compare_places);
    FOR_EACH(block, layout->blocks) {
        if (block->at.offset < end)
            return sst_block_failed(block->at, error_set(err, ST_CORRUPT, "it overlaps another"), err);
        end = block->at.offset + block->at.size + SST_TRAILER_BYTES;
    }
    return ST_OK;
}

static status read_index(layout_reader *r, error *err)
{
    sst_layout *layout = r->layout;
    bool is_partitioned = r->index_type == INDEX_PARTITIONED;
    size_t first = layout->blocks.count;
    status st = read_index_block(r, r->index, !is_partitioned, err);

    handle_list partitions = {0};
    for (size_t i = first; is_partitioned && i < layout->blocks.count; i++)
        *vec_push(&partitions) = layout->blocks.items[i].at;
    /* Ruling out overlaps first keeps one partition from being unpacked many times. */
    if (st == ST_OK && is_partitioned)
        st = sort_blocks(layout, err);
    for (size_t i = 0; i < partitions.count && st == ST_OK; i++)
        st = read_index_block(r, partitions.items[i], true, err);
    vec_free(&partitions);
    return st == ST_OK ? sort_blocks(layout, err) : st;
}

status sst_layout_read(const sst_file *file, sst_unpacker *u, sst_layout *out, error *err)
{
    *out = (sst_layout){0};
    layout_reader r = {.file = file, .unpacker = u, .layout = out};
    status st = read_footer(&r, err);
    if (st == ST_OK)
        st = read_metaindex(&r, err);
    if (st == ST_OK)
        st = read_properties(&r, err);
    if (st == ST_OK)
        st = read_index(&r, err);
    buf_free(&r.tail_storage);
    buf_free(&r.key);
    return st;
}
