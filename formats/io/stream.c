#include "formats/io/stream.h"

#include "formats/base/human.h"
#include "formats/base/memory.h"
#include "formats/base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Small enough to stay in the second-level cache between the read and its use. */
enum { READ_BYTES = 128 * 1024 };

struct stream {
    const stream_kind *kind; /* NULL for memory */
    void *state;
    buf storage;
    slice window;
    uint64_t offset;
    status ending; /* ST_OK while there may be more */
    error failure;
};

stream *stream_new(const stream_kind *kind, void *state)
{
    stream *s = NEW(stream);
    s->kind = kind;
    s->state = state;
    s->window = SLICE("");
    return s;
}

stream *stream_from_memory(slice bytes)
{
    stream *s = stream_new(NULL, NULL);
    s->window = bytes;
    s->ending = ST_END;
    return s;
}

static status read_descriptor(void *state, char *into, size_t room, size_t *got, error *err)
{
    ssize_t count = 0;
    do
        count = read(*(int *)state, into, room);
    while (count < 0 && errno == EINTR);
    if (count < 0)
        return error_from_errno(err, errno, "cannot read");
    *got = (size_t)count;
    progress_advance(*got);
    return ST_OK;
}

static void close_descriptor(void *state)
{
    close(*(int *)state);
    free(state);
}

stream *stream_from_descriptor(int descriptor)
{
    static const stream_kind kind = {read_descriptor, close_descriptor};
    int *state = NEW(int);
    *state = descriptor;
    return stream_new(&kind, state);
}

status stream_open_file(const char *path, stream **out, error *err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(err, errno, path);
    *out = stream_from_descriptor(descriptor);
    return ST_OK;
}

status stream_open_argument(const char *path, stream **out, error *err)
{
    if (!text_equal(path, "-"))
        return stream_open_file(path, out, err);
    *out = stream_from_descriptor(dup(STDIN_FILENO));
    return ST_OK;
}

static size_t read_more(stream *s, char *into, size_t room)
{
    size_t got = 0;
    s->ending = s->kind->read(s->state, into, room, &got, &s->failure);
    if (s->ending != ST_OK)
        return 0;
    if (got == 0)
        s->ending = ST_END;
    return got;
}

static status failure_if_any(const stream *s, error *err)
{
    if (s->ending == ST_OK || s->ending == ST_END)
        return ST_OK;
    *err = s->failure;
    return s->ending;
}

/* The buffer grows with what arrives, not with `wanted`, so a false length in a file costs nothing. */
static void fill(stream *s, size_t wanted)
{
    if (s->window.len == 0 && s->kind->lend && (s->window = s->kind->lend(s->state)).len >= wanted)
        return;
    /* A window that was not lent fits already, so this does not move it. */
    s->storage.len = 0;
    if (s->window.len && s->window.ptr != s->storage.ptr)
        memmove(buf_reserve(&s->storage, s->window.len), s->window.ptr, s->window.len);
    s->storage.len = s->window.len;
    while (s->storage.len < wanted && s->ending == ST_OK)
        s->storage.len += read_more(s, buf_reserve(&s->storage, READ_BYTES), READ_BYTES);
    s->window = buf_slice(&s->storage);
}

status stream_peek(stream *s, size_t wanted, slice *window, error *err)
{
    if (s->window.len < wanted && s->ending == ST_OK)
        fill(s, wanted);
    *window = s->window;
    return s->window.len < wanted ? failure_if_any(s, err) : ST_OK;
}

void stream_consume(stream *s, size_t count)
{
    s->offset += MIN_OF(count, s->window.len);
    s->window = slice_from(s->window, count);
}

status stream_next(stream *s, slice *piece, error *err)
{
    status st = stream_peek(s, 1, piece, err);
    stream_consume(s, piece->len);
    return st == ST_OK && piece->len == 0 ? ST_END : st;
}

status stream_read(stream *s, char *into, size_t room, size_t *got, error *err)
{
    *got = MIN_OF(room, s->window.len);
    if (*got) {
        memcpy(into, s->window.ptr, *got);
        stream_consume(s, *got);
    } else if (s->ending == ST_OK && room) {
        *got = read_more(s, into, room);
        s->offset += *got;
    }
    return *got ? ST_OK : failure_if_any(s, err);
}

status stream_next_line(stream *s, size_t longest, slice *line, error *err)
{
    for (size_t searched = 0;; searched = line->len) {
        status st = stream_peek(s, searched + 1, line, err);
        if (st != ST_OK)
            return st;
        size_t newline = slice_find_byte(slice_from(*line, searched), '\n');
        bool is_whole = newline != NOT_FOUND || line->len == searched;
        if (newline != NOT_FOUND)
            line->len = searched + newline + 1;
        if (line->len > longest)
            return error_set(err, ST_LIMIT, "a line is longer than the limit of %s", human_bytes(longest).text);
        if (is_whole) {
            stream_consume(s, line->len);
            return line->len ? ST_OK : ST_END;
        }
    }
}

status stream_read_all(stream *s, size_t most, buf *out, error *err)
{
    for (size_t total = 0;;) {
        size_t got = 0;
        status st = stream_read(s, buf_reserve(out, READ_BYTES), READ_BYTES, &got, err);
        if (st != ST_OK || got == 0)
            return st;
        out->len += got;
        total += got;
        if (total > most)
            return error_set(err, ST_LIMIT, "larger than the limit of %s", human_bytes(most).text);
    }
}

status stream_drain(stream *s, error *err)
{
    slice piece;
    status st = ST_OK;
    while (st == ST_OK)
        st = stream_next(s, &piece, err);
    return st == ST_END ? ST_OK : st;
}

uint64_t stream_offset(const stream *s)
{
    return s->offset;
}

void stream_close(stream *s)
{
    if (!s)
        return;
    if (s->kind && s->kind->close)
        s->kind->close(s->state);
    buf_free(&s->storage);
    free(s);
}
