#include "formats/sst/sst_block.h"

#include "formats/base/human.h"
#include "formats/base/memory.h"

#include <lz4.h>
#include <snappy-c.h>
#include <zstd.h>

#define HAS_HASH_INDEX (UINT32_C(1) << 31) /* in the restart count */

status sst_block_check(sst_checksum_type type, slice stored, error *err)
{
    slice covered = slice_head(stored, stored.len - sizeof(uint32_t));
    if (type != SST_NO_CHECKSUM && sst_checksum(type, covered) != sst_fixed(covered.ptr + covered.len, 4))
        return error_set(err, ST_CORRUPT, "its checksum does not match");
    return ST_OK;
}

static bool decompress_into(sst_unpacker *u, sst_compression compression, slice whole, slice payload, size_t length)
{
    char *into = buf_reserve(&u->plain, length);
    if (compression == SST_SNAPPY) /* Snappy's own format begins with the length. */
        return snappy_uncompress(whole.ptr, whole.len, into, &length) == SNAPPY_OK;
    if (compression != SST_ZSTD)
        return LZ4_decompress_safe(payload.ptr, into, (int)payload.len, (int)length) == (int)length;
    if (!u->zstd)
        u->zstd = ZSTD_createDCtx();
    if (!u->zstd)
        memory_exhausted();
    return ZSTD_decompressDCtx(u->zstd, into, length, payload.ptr, payload.len) == length;
}

static status decompress(sst_unpacker *u, unsigned compression, slice *block, error *err)
{
    if (compression != SST_SNAPPY && compression != SST_LZ4 && compression != SST_LZ4_HIGH && compression != SST_ZSTD)
        return error_set(err, ST_UNSUPPORTED, "compression type %u, which is not zstd, lz4 or snappy", compression);
    slice payload = *block;
    uint64_t length = 0;
    bool has_length = sst_take_varint(&payload, &length);
    if (has_length && length > LARGEST_SST_BLOCK)
        return error_set(err, ST_LIMIT, "it unpacks to more than the limit of %s", human_bytes(LARGEST_SST_BLOCK).text);
    if (!has_length || !decompress_into(u, (sst_compression)compression, *block, payload, length))
        return error_set(err, ST_CORRUPT, "it does not decompress");
    *block = (slice){u->plain.ptr, length};
    return ST_OK;
}

static bool take_last_fixed(slice *block, unsigned width, uint64_t *number)
{
    if (block->len < width)
        return false;
    block->len -= width;
    *number = sst_fixed(block->ptr + block->len, width);
    return true;
}

static bool drop_restarts(slice *block)
{
    uint64_t restarts = 0, buckets = 0;
    if (!take_last_fixed(block, 4, &restarts) || ((restarts & HAS_HASH_INDEX) && !take_last_fixed(block, 2, &buckets)))
        return false;
    uint64_t length = (restarts & ~HAS_HASH_INDEX) * sizeof(uint32_t) + buckets;
    if (length > block->len)
        return false;
    block->len -= length;
    return true;
}

status sst_block_unpack(sst_unpacker *u, slice stored, slice *entries, error *err)
{
    *entries = slice_head(stored, stored.len - SST_TRAILER_BYTES);
    uint8_t compression = (uint8_t)stored.ptr[entries->len];
    status st = compression == SST_UNCOMPRESSED ? ST_OK : decompress(u, compression, entries, err);
    if (st == ST_OK && !drop_restarts(entries))
        return error_set(err, ST_CORRUPT, "its restart array does not fit");
    return st;
}

void sst_unpacker_free(sst_unpacker *u)
{
    buf_free(&u->plain);
    ZSTD_freeDCtx(u->zstd);
    u->zstd = NULL;
}
