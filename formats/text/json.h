/*
 * A pull scanner over JSON in memory. It allocates nothing, and keeps 64-bit integers exact.
 *
 *     json_reader r = json_open(text);
 *     slice key;
 *     for (bool more = json_enter_object(&r); more && json_next_key(&r, &key);)
 *         if (slice_is(key, "id"))
 *             id = json_read_i64(&r);
 *         else
 *             json_skip(&r);
 *     return json_finish(&r, err);
 *
 * The first problem sticks and ends every loop, so one check at the end is enough.
 * As in Go, null may stand for any value, and reads as zero, false or empty.
 */
#pragma once

#include "formats/base/buf.h"

enum { JSON_DEEPEST = 256 };

typedef enum { JSON_INVALID, JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } json_type;

typedef struct {
    const char *begin, *at, *end;
    const char *problem; /* NULL while all is well */
    size_t problem_offset;
    unsigned depth;
    bool is_first; /* nothing has been read from the container just entered */
} json_reader;

typedef struct {
    slice raw;     /* between the quotes */
    bool is_plain; /* ASCII with no escape, so `raw` is the text */
} json_string;

json_reader json_open(slice text);

/* Records a problem at the current place, for the caller's own objections too. `problem` is a literal. */
void json_fail(json_reader *r, const char *problem);

/* ST_CORRUPT, with the offset, after a problem. json_finish also refuses text after the value. */
MUST_USE status json_status(const json_reader *r, error *err);
MUST_USE status json_finish(json_reader *r, error *err);

/* Whether the problem was only that the text ended. */
bool json_was_cut(const json_reader *r);

json_type json_peek(json_reader *r);

/* False for null. */
bool json_enter_object(json_reader *r);
bool json_enter_array(json_reader *r);

/* False at the closing bracket; after true, read or skip exactly one value. The key's escapes are not decoded. */
bool json_next_key(json_reader *r, slice *key);
bool json_next_item(json_reader *r);

json_string json_read_string(json_reader *r);
bool json_read_bool(json_reader *r);
slice json_read_number(json_reader *r); /* as spelt */
int64_t json_read_i64(json_reader *r);
uint64_t json_read_u64(json_reader *r);

/* Checks the next value and returns its text. */
slice json_skip(json_reader *r);

/* Appends the text that `raw` spells. Bad UTF-8 and lone surrogates become U+FFFD. */
void json_decode(slice raw, buf *out);

/* The decoded string: in place where it is plain, else written over `scratch`. */
slice json_read_text(json_reader *r, buf *scratch);
