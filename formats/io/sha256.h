/* SHA-256 of bytes in memory, or of what passes through a stream. */
#pragma once

#include "formats/io/stream.h"

typedef struct {
    char bytes[32];
} sha256_digest;

sha256_digest sha256_of(slice bytes);

static inline bool sha256_is(const sha256_digest *digest, slice expected)
{
    return slice_equal((slice){digest->bytes, sizeof digest->bytes}, expected);
}

/* A stage over `inner`, which is borrowed. It fills *digest when it has been read to its end. */
stream *stream_sha256(stream *inner, sha256_digest *digest);
