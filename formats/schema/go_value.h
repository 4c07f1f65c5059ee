/* The leaves of go_struct.c: each reads one value, and counts the bytes that Go writes for it. */
#pragma once

#include "formats/schema/go_json.h"
#include "formats/text/json.h"

typedef struct {
    json_reader json;
    arena *memory;
    size_t memory_left;
    tally *size;
    condition when; /* the restores in which the value being read is written */
    int64_t bytes;  /* counted under `when`, and not yet in `size` */
} go_decoder;

/* In place if it has no escape and is valid, else in the arena. Counts nothing. */
slice go_decode_text(go_decoder *d, json_string string);
void go_tally_text(go_decoder *d, slice text);

/* False, with nothing read, for any other value. */
bool go_take_null(go_decoder *d);

/* See go_kind for what these return. */
bool go_read_bool(go_decoder *d);
slice go_read_bytes(go_decoder *d);
slice go_read_any(go_decoder *d);
bool go_read_opaque(go_decoder *d);

/* For the spellings that the two functions below do not handle themselves. */
slice go_read_any_string(go_decoder *d);
int64_t go_read_any_integer(go_decoder *d, bool is_signed);

static inline slice go_read_string(go_decoder *d)
{
    const char *quote = d->json.at;
    if (quote < d->json.end && *quote == '"') {
        const char *stop = go_json_skip_plain(quote + 1, d->json.end);
        if (stop < d->json.end && *stop == '"') {
            d->json.at = stop + 1;
            d->bytes += stop + 1 - quote;
            return (slice){quote + 1, (size_t)(stop - quote - 1)};
        }
    }
    return go_read_any_string(d);
}

static inline int64_t go_read_integer(go_decoder *d, bool is_signed)
{
    enum { SAFE_DIGITS = 18 };
    const char *start = d->json.at;
    if (d->json.end - start <= SAFE_DIGITS + 1)
        return go_read_any_integer(d, is_signed);

    const char *first = start + (is_signed && *start == '-');
    const char *at = first;
    int64_t number = 0;
    while (ascii_is_digit(*at) && at - first < SAFE_DIGITS)
        number = number * 10 + (*at++ - '0');
    if (at == first || *first == '0' || (*at != ',' && *at != '}'))
        return go_read_any_integer(d, is_signed);
    d->json.at = at;
    d->bytes += at - start;
    return first == start ? number : -number;
}
