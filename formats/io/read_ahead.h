/* A stage that reads its stream on a thread of its own, so that reading or decompressing and parsing overlap. */
#pragma once

#include "formats/io/stream.h"

/* Borrows `inner`, which nobody else may touch until the result is closed. A short stream starts no thread. */
stream *stream_read_ahead(stream *inner);
