#include "formats/base/buf.h"

#include "formats/base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void buf_grow(buf *b, size_t extra)
{
    if (extra > SIZE_MAX / 4)
        memory_exhausted();
    b->capacity = MAX_OF(b->len + extra + 64, b->capacity + b->capacity / 2);
    b->ptr = memory_resize(b->ptr, b->capacity, 1);
}

void buf_vprintf(buf *b, const char *format, va_list arguments)
{
    for (size_t room = 128;;) {
        va_list attempt;
        va_copy(attempt, arguments);
        int length = vsnprintf(buf_reserve(b, room), room + 1, format, attempt);
        va_end(attempt);
        if (length < 0)
            memory_exhausted();
        if ((size_t)length <= room) {
            b->len += (size_t)length;
            return;
        }
        room = (size_t)length;
    }
}

void buf_printf(buf *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(b, format, arguments);
    va_end(arguments);
}

void buf_put_hex(buf *b, slice bytes)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.len; i++) {
        buf_put_byte(b, digits[(uint8_t)bytes.ptr[i] >> 4]);
        buf_put_byte(b, digits[bytes.ptr[i] & 15]);
    }
}

bool buf_put_from_hex(buf *b, slice digits)
{
    if (digits.len % 2)
        return false;
    for (size_t i = 0; i < digits.len; i += 2) {
        int high = ascii_hex_value(digits.ptr[i]);
        int low = ascii_hex_value(digits.ptr[i + 1]);
        if (high < 0 || low < 0)
            return false;
        buf_put_byte(b, (char)(high << 4 | low));
    }
    return true;
}

const char *buf_text(buf *b)
{
    *buf_reserve(b, 0) = '\0';
    return b->ptr;
}

const char *buf_finish(buf *b, arena *a)
{
    const char *text = arena_copy(a, buf_slice(b));
    buf_free(b);
    return text;
}

void buf_free(buf *b)
{
    free(b->ptr);
    *b = (buf){0};
}
