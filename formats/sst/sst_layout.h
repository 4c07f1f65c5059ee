/* Where the blocks of an SST are, from its footer, metaindex, properties and index. */
#pragma once

#include "formats/base/vec.h"
#include "formats/io/stream.h"
#include "formats/sst/sst_block.h"

typedef struct {
    uint64_t size;
    stream *content; /* from the first byte */

    /* Fills the empty `out` with the bytes from `offset` on, if the file is too large to look at whole. May be NULL. */
    status (*read_tail)(void *context, uint64_t offset, buf *out, error *err);
    void *context;
} sst_file;

typedef struct {
    sst_handle at;
    bool holds_rows;
} sst_block_place;

typedef struct {
    sst_checksum_type checksum;
    bool has_entry_count;
    uint64_t entry_count;
    VEC(sst_block_place) blocks; /* data and meta blocks in the file's order; none overlap */
} sst_layout;

/* Consumes nothing of the content. The caller frees `blocks`, also after a failure. */
MUST_USE status sst_layout_read(const sst_file *file, sst_unpacker *u, sst_layout *out, error *err);

/* Names the block in which `st` was met. */
status sst_block_failed(sst_handle at, status st, error *err);
