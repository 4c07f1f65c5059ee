/* Growable bytes. A zeroed buf is empty; set `len` to 0 to reuse one. */
#pragma once

#include "formats/base/arena.h"

typedef struct {
    char *ptr;
    size_t len, capacity;
} buf;

void buf_grow(buf *b, size_t extra);

/* Returns room for `extra` more bytes at the end, without changing `len`. */
static inline char *buf_reserve(buf *b, size_t extra)
{
    if (!b->ptr || b->capacity - b->len <= extra)
        buf_grow(b, extra);
    return b->ptr + b->len;
}

static inline void buf_put(buf *b, slice bytes)
{
    if (bytes.len)
        memcpy(buf_reserve(b, bytes.len), bytes.ptr, bytes.len);
    b->len += bytes.len;
}

static inline void buf_put_byte(buf *b, char byte)
{
    *buf_reserve(b, 1) = byte;
    b->len++;
}

static inline void buf_put_text(buf *b, const char *text)
{
    buf_put(b, slice_of(text));
}
static inline slice buf_slice(const buf *b)
{
    return (slice){b->ptr ? b->ptr : "", b->len};
}

void buf_printf(buf *b, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(buf *b, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void buf_put_hex(buf *b, slice bytes);

/* Appends the bytes that `digits` spell. False if they are not pairs of hex digits. */
bool buf_put_from_hex(buf *b, slice digits);

/* The contents as a terminated string, valid until the next change. */
const char *buf_text(buf *b);

/* Copies the contents into the arena and frees the buf. */
const char *buf_finish(buf *b, arena *a);
void buf_free(buf *b);
