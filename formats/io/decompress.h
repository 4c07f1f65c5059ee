/* gzip and zstd as a stage over another stream. Concatenated members are read through, and checksums compared. */
#pragma once

#include "formats/io/stream.h"

bool is_compressed(slice head);

/* `head` is the start of `compressed`, which is borrowed and must outlive the result. */
stream *stream_decompress(stream *compressed, slice head);
