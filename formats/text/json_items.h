/* Streams the items of a JSON array, or objects that follow each other. Memory follows the largest item. */
#pragma once

#include "formats/io/stream.h"
#include "formats/text/json.h"

#define JSON_LARGEST_ITEM ((size_t)512 << 20)

typedef struct {
    stream *in;
    uint64_t line;       /* of the front of `in`; after an item, of its start */
    const char *problem; /* why items are missing, or NULL */
    bool is_cut;

    bool has_started, is_array;
    size_t item_length;
} json_items;

/*
 * Calls `read` on the next item, again with more text if it ran out; so `read` must only fill `out`.
 * What it borrowed from the text lasts until the next call. ST_END after the last item, or with `problem` set.
 */
MUST_USE status json_items_next(json_items *items, void (*read)(json_reader *r, void *out), void *out, error *err);
