/* One block of an SST: its checksum, its compression and its entries. */
#pragma once

#include "formats/base/buf.h"
#include "formats/sst/sst_format.h"

/* Stored or decompressed. A block holds at least one whole row, and TiDB allows rows of 120 MiB. */
enum { LARGEST_SST_BLOCK = 256 << 20 };

/* Scratch space that is kept between blocks. A zeroed one is ready for use. */
typedef struct {
    buf plain;
    struct ZSTD_DCtx_s *zstd;
} sst_unpacker;

/* `stored` is a block with its trailer, here and below. */
MUST_USE status sst_block_check(sst_checksum_type type, slice stored, error *err);

/* Gives the entries without the restart array, valid while `stored` is and until the next call. */
MUST_USE status sst_block_unpack(sst_unpacker *u, slice stored, slice *entries, error *err);

void sst_unpacker_free(sst_unpacker *u);

/* Takes the next entry off *entries. `key` holds the previous key, and then this one. False if it is malformed. */
static inline bool sst_take_entry(slice *entries, buf *key, slice *value)
{
    uint64_t shared = 0, unshared = 0, value_length = 0;
    slice suffix;
    if (!sst_take_varint(entries, &shared) || !sst_take_varint(entries, &unshared) ||
        !sst_take_varint(entries, &value_length) || shared > key->len || !sst_take_bytes(entries, unshared, &suffix))
        return false;
    key->len = shared;
    buf_put(key, suffix);
    return sst_take_bytes(entries, value_length, value);
}
