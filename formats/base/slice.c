#include "formats/base/slice.h"

bool slice_equal_nocase(slice a, slice b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (ascii_lower(a.ptr[i]) != ascii_lower(b.ptr[i]))
            return false;
    return true;
}

bool slice_is_nocase(slice s, const char *text)
{
    return slice_equal_nocase(s, slice_of(text));
}

bool slice_starts_with_nocase(slice s, const char *prefix)
{
    return slice_is_nocase(slice_head(s, strlen(prefix)), prefix);
}

bool slice_ends_with(slice s, const char *suffix)
{
    size_t length = strlen(suffix);
    return length <= s.len && slice_is(slice_from(s, s.len - length), suffix);
}

static size_t offset_of(slice s, const char *found)
{
    return found ? (size_t)(found - s.ptr) : NOT_FOUND;
}

size_t slice_find(slice s, const char *needle)
{
    return s.len ? offset_of(s, memmem(s.ptr, s.len, needle, strlen(needle))) : NOT_FOUND;
}

size_t slice_find_nocase(slice s, const char *needle)
{
    slice wanted = slice_of(needle);
    for (size_t at = 0; at + wanted.len <= s.len; at++)
        if (slice_equal_nocase(slice_head(slice_from(s, at), wanted.len), wanted))
            return at;
    return NOT_FOUND;
}

size_t slice_find_byte(slice s, char byte)
{
    return s.len ? offset_of(s, memchr(s.ptr, byte, s.len)) : NOT_FOUND;
}

size_t slice_find_last_byte(slice s, char byte)
{
    return s.len ? offset_of(s, memrchr(s.ptr, byte, s.len)) : NOT_FOUND;
}

slice slice_trim(slice s)
{
    while (s.len && ascii_is_space(s.ptr[0]))
        s = slice_from(s, 1);
    while (s.len && ascii_is_space(s.ptr[s.len - 1]))
        s.len--;
    return s;
}

bool slice_take(slice *s, const char *prefix)
{
    if (!slice_starts_with(*s, prefix))
        return false;
    *s = slice_from(*s, strlen(prefix));
    return true;
}

slice slice_take_digits(slice *s)
{
    slice digits = {s->ptr, 0};
    while (digits.len < s->len && ascii_is_digit(s->ptr[digits.len]))
        digits.len++;
    *s = slice_from(*s, digits.len);
    return digits;
}

bool slice_split(slice *rest, char separator, slice *part)
{
    if (rest->len == 0)
        return false;
    *part = slice_head(*rest, slice_find_byte(*rest, separator));
    *rest = slice_from(*rest, part->len + 1);
    return true;
}

bool slice_to_u64(slice s, uint64_t *out)
{
    uint64_t value = 0;
    for (size_t i = 0; i < s.len; i++)
        if (!ascii_is_digit(s.ptr[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, s.ptr[i] - '0', &value))
            return false;
    if (s.len)
        *out = value;
    return s.len > 0;
}

bool slice_to_i64(slice s, int64_t *out)
{
    bool negative = slice_take(&s, "-");
    uint64_t magnitude = 0;
    if (!slice_to_u64(s, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *out = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

uint64_t slice_hash(slice s)
{
    uint64_t hash = mix(0x243f6a8885a308d3U, s.len);
    uint64_t word = 0;
    for (; s.len >= sizeof word; s = slice_from(s, sizeof word)) {
        memcpy(&word, s.ptr, sizeof word);
        hash = mix(hash, word);
    }
    word = 0;
    for (size_t i = 0; i < s.len; i++)
        word = word << 8 | (uint8_t)s.ptr[i];
    return mix(mix(hash, word), 0);
}

int text_compare(const char *a, const char *b)
{
    if (a == b)
        return 0;
    if (!a || !b)
        return a ? 1 : -1;
    return strcmp(a, b);
}

/* Blocks of a fixed size are what the compiler turns into vector code at -O2. */
enum { BLOCK_BYTES = 64 };

size_t slice_count_byte(slice s, char byte)
{
    size_t count = 0, at = 0;
    for (; at + BLOCK_BYTES <= s.len; at += BLOCK_BYTES) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK_BYTES; i++)
            in_block = (uint8_t)(in_block + (s.ptr[at + i] == byte));
        count += in_block;
    }
    for (; at < s.len; at++)
        count += s.ptr[at] == byte;
    return count;
}

bool slice_is_ascii(slice s)
{
    uint8_t all = 0;
    size_t at = 0;
    for (; at + BLOCK_BYTES <= s.len; at += BLOCK_BYTES)
        for (size_t i = 0; i < BLOCK_BYTES; i++)
            all |= (uint8_t)s.ptr[at + i];
    for (; at < s.len; at++)
        all |= (uint8_t)s.ptr[at];
    return all < 0x80;
}
