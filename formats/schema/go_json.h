/* How Go's encoding/json spells strings and numbers. */
#pragma once

#include "formats/base/human.h"
#include "formats/schema/tally.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The bytes of `text` inside a JSON string, by Go 1.21. Later Go spells backspace and form feed shorter. */
size_t go_json_text_bytes(slice text);

/* Counts `text` where `when` holds, and what is saved on it where `short_escapes` holds too. */
void go_json_tally_text(tally *t, condition when, condition short_escapes, slice text);

/* A double as Go's JSON writes it, and as its %v prints it. */
short_text go_json_float(double number);
short_text go_printed_float(double number);

static inline int unsigned_digits(uint64_t number)
{
    int digits = 1;
    for (; number >= 10; number /= 10)
        digits++;
    return digits;
}

/* With the minus sign. */
static inline int signed_digits(int64_t number)
{
    return number < 0 ? 1 + unsigned_digits(0 - (uint64_t)number) : unsigned_digits((uint64_t)number);
}

/* The value of a base64 digit, as in Go's byte fields, or -1. */
static inline int base64_value(char c)
{
    if (ascii_is_letter(c))
        return c <= 'Z' ? c - 'A' : c - 'a' + 26;
    if (ascii_is_digit(c))
        return c - '0' + 52;
    if (c == '+' || c == '/')
        return c == '+' ? 62 : 63;
    return -1;
}

/* The first byte that Go escapes, or that is above ASCII; else `end`. */
static inline const char *go_json_skip_plain(const char *at, const char *end)
{
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
        /* " and & differ in one bit, as do < and >. */
        __m128i marks = _mm_or_si128(_mm_cmpeq_epi8(_mm_or_si128(bytes, _mm_set1_epi8('"' ^ '&')), _mm_set1_epi8('&')),
                                     _mm_cmpeq_epi8(_mm_or_si128(bytes, _mm_set1_epi8('<' ^ '>')), _mm_set1_epi8('>')));
        __m128i others =
            _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')), _mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')));
        unsigned found = (unsigned)_mm_movemask_epi8(_mm_or_si128(marks, others));
        if (found)
            return at + __builtin_ctz(found);
    }
#endif
    while (at < end && (int8_t)*at >= ' ' && *at != '"' && *at != '&' && *at != '<' && *at != '>' && *at != '\\')
        at++;
    return at;
}
