/* Bounds what one file may unpack to, over all its levels, so that a decompression bomb ends. */
#pragma once

#include "formats/io/stream.h"

/* Zeroed for each file. */
typedef struct {
    _Atomic uint64_t stored, unpacked;
} expansion;

/* Stages that count what passes, as stored bytes or as unpacked ones. Both borrow their arguments. */
stream *stream_count_stored(stream *inner, expansion *total);
stream *stream_count_unpacked(stream *inner, expansion *total);
