/* Borrowed bytes. Not terminated; case is folded for ASCII only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *ptr;
    size_t len;
} slice;

#define SLICE(literal) ((slice){literal, sizeof(literal) - 1})
#define SLICE_ARG(s) (int)(s).len, (s).ptr ? (s).ptr : "" /* for "%.*s" */
#define NOT_FOUND SIZE_MAX

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}
static inline bool ascii_is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}
static inline bool ascii_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}
static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + 32 : c);
}

/* The value of a hex digit, or -1. */
static inline int ascii_hex_value(char c)
{
    char lower = ascii_lower(c);
    if (ascii_is_digit(c))
        return c - '0';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* NULL gives the empty slice. */
static inline slice slice_of(const char *text)
{
    return text ? (slice){text, strlen(text)} : SLICE("");
}

/* Both stop at the end of `s`. */
static inline slice slice_head(slice s, size_t count)
{
    return (slice){s.ptr, count < s.len ? count : s.len};
}
static inline slice slice_from(slice s, size_t start)
{
    size_t skipped = start < s.len ? start : s.len;
    return skipped ? (slice){s.ptr + skipped, s.len - skipped} : s;
}

static inline bool slice_equal(slice a, slice b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}
static inline bool slice_is(slice s, const char *text)
{
    return slice_equal(s, slice_of(text));
}
static inline bool slice_starts_with(slice s, const char *prefix)
{
    return slice_is(slice_head(s, strlen(prefix)), prefix);
}

bool slice_equal_nocase(slice a, slice b);
bool slice_is_nocase(slice s, const char *text);
bool slice_starts_with_nocase(slice s, const char *prefix);
bool slice_ends_with(slice s, const char *suffix);

/* An offset, or NOT_FOUND. */
size_t slice_find(slice s, const char *needle);
size_t slice_find_nocase(slice s, const char *needle);
size_t slice_find_byte(slice s, char byte);
size_t slice_find_last_byte(slice s, char byte);
static inline bool slice_contains(slice s, const char *needle)
{
    return slice_find(s, needle) != NOT_FOUND;
}

slice slice_trim(slice s);

/* Removes `prefix` from the front of *s if it is there. */
bool slice_take(slice *s, const char *prefix);

/* Removes and returns the leading digits. */
slice slice_take_digits(slice *s);

/* Moves the text before the next `separator` into *part and drops the separator. False once *rest is empty. */
bool slice_split(slice *rest, char separator, slice *part);

/* The whole slice must be a decimal number that fits. */
bool slice_to_u64(slice s, uint64_t *out);
bool slice_to_i64(slice s, int64_t *out);

size_t slice_count_byte(slice s, char byte);
bool slice_is_ascii(slice s);

uint64_t slice_hash(slice s);

/* For strings that may be NULL, which sorts first. */
int text_compare(const char *a, const char *b);
static inline bool text_equal(const char *a, const char *b)
{
    return text_compare(a, b) == 0;
}
