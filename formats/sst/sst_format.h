/*
 * RocksDB's block-based table, as TiKV writes it for a backup. Fixed-width numbers are little-endian.
 *
 *     file     data blocks, meta blocks (filter, properties) and the index, the metaindex, the footer
 *     footer   checksum type, metaindex handle, index handle, padding to 41 bytes, u32 version, u64 magic
 *     handle   varint offset, varint size without the trailer
 *     trailer  compression byte, u32 checksum of the stored block and that byte
 *     block    entries, u32 offset of each restart, u32 restart count
 *     entry    varint shared, varint unshared, varint value length, key suffix, value
 *     data key user key, then 8 bytes: the entry's type and a sequence number
 */
#pragma once

#include "formats/base/slice.h"

#define SST_MAGIC UINT64_C(0x88e241b785f4cff7)
#define SST_PROPERTIES_BLOCK "rocksdb.properties"
#define SST_ENTRY_COUNT_PROPERTY "rocksdb.num.entries"

enum {
    SST_FOOTER_BYTES = 53,
    SST_FOOTER_VERSION_AT = 41,
    SST_TRAILER_BYTES = 5,
    SST_KEY_SUFFIX_BYTES = 8,
    SST_ENTRY_PUT = 1,
};

typedef enum {
    SST_UNCOMPRESSED = 0,
    SST_SNAPPY = 1,
    SST_LZ4 = 4,
    SST_LZ4_HIGH = 5,
    SST_ZSTD = 7,
} sst_compression;

typedef enum { SST_NO_CHECKSUM, SST_CRC32C, SST_XXHASH, SST_XXHASH64, SST_XXH3 } sst_checksum_type;

typedef struct {
    uint64_t offset, size;
} sst_handle;

/* `covered` is a stored block with its compression byte. */
uint32_t sst_checksum(sst_checksum_type type, slice covered);

static inline uint64_t sst_fixed(const char *bytes, unsigned width)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < width; i++)
        number |= (uint64_t)(uint8_t)bytes[i] << (8 * i);
    return number;
}

static inline bool sst_take_varint(slice *rest, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < rest->len && i < 10; i++) {
        *number |= (uint64_t)(rest->ptr[i] & 0x7f) << (7 * i);
        if (!(rest->ptr[i] & 0x80)) {
            *rest = (slice){rest->ptr + i + 1, rest->len - i - 1};
            return true;
        }
    }
    return false;
}

static inline bool sst_take_bytes(slice *rest, uint64_t count, slice *bytes)
{
    if (count > rest->len)
        return false;
    *bytes = (slice){rest->ptr, count};
    *rest = (slice){rest->ptr + count, rest->len - count};
    return true;
}

static inline bool sst_take_handle(slice *rest, sst_handle *handle)
{
    return sst_take_varint(rest, &handle->offset) && sst_take_varint(rest, &handle->size);
}
