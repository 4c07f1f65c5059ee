/*
 * Bytes in order, from anywhere. Callers look at a window of the stream and then consume what they used,
 * so nothing is copied twice. A failure is sticky: it is returned once the bytes before it are used up.
 */
#pragma once

#include "formats/base/buf.h"

typedef struct stream stream;

/* What a kind of stream supplies. `read` gives 0 bytes only at the end. The others may be NULL. */
typedef struct {
    status (*read)(void *state, char *into, size_t room, size_t *got, error *err);
    void (*close)(void *state);

    /* Spares a copy where the next bytes lie in memory already. They stay until the next call. It may give none. */
    slice (*lend)(void *state);
} stream_kind;

stream *stream_new(const stream_kind *kind, void *state);

/* Borrows the bytes. */
stream *stream_from_memory(slice bytes);

/* Takes the descriptor over. */
stream *stream_from_descriptor(int descriptor);
MUST_USE status stream_open_file(const char *path, stream **out, error *err);
MUST_USE status stream_open_argument(const char *path, stream **out, error *err); /* "-" is standard input */

/*
 * Shows all that is buffered: at least `wanted` bytes, fewer only at the end. It fails if a failure kept it from
 * getting them, and *window then holds the bytes before the failure. Valid until the next call that reads.
 */
MUST_USE status stream_peek(stream *s, size_t wanted, slice *window, error *err);
void stream_consume(stream *s, size_t count);

/* Gives the next piece of any size and consumes it; ST_END after the last. */
MUST_USE status stream_next(stream *s, slice *piece, error *err);

/* Copies up to `room` bytes, and 0 only at the end. It bypasses the window when that is empty. */
MUST_USE status stream_read(stream *s, char *into, size_t room, size_t *got, error *err);

/* Gives the next line with its "\n", which only the last can lack; ST_END after it; ST_LIMIT past `longest`. */
MUST_USE status stream_next_line(stream *s, size_t longest, slice *line, error *err);

/* Appends the rest to `out`; ST_LIMIT if that is more than `most` bytes. */
MUST_USE status stream_read_all(stream *s, size_t most, buf *out, error *err);

/* Reads to the end, which is where a checksum is compared. */
MUST_USE status stream_drain(stream *s, error *err);

uint64_t stream_offset(const stream *s); /* bytes consumed */
void stream_close(stream *s);            /* accepts NULL */
