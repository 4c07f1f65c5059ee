/* Numbers as people read them. The text lives until the end of the full expression: pass `.text` to a printf. */
#pragma once

#include "formats/base/slice.h"

typedef struct {
    char text[64];
} short_text;

short_text human_number(uint64_t number);                 /* 6,291,456 */
short_text human_bytes(uint64_t bytes);                   /* 6.0 MiB */
short_text human_duration(int64_t microseconds);          /* 2m05s */
short_text human_count(uint64_t count, const char *noun); /* 1 table, 1,200 tables, 2 batches */

static inline const char *plural(uint64_t count, const char *one, const char *many)
{
    return count == 1 ? one : many;
}

/* Reads 6291456, 12MiB or "1.5 GB". As in TiDB's settings, every unit is a power of 1024. */
bool human_parse_bytes(slice text, uint64_t *bytes);

/* Follows the candidate that is nearest to a misspelt word. Start with {.word = ...}. */
typedef struct {
    const char *word;
    const char *best; /* NULL while nothing is near */
    size_t distance;
} suggestion;

void suggestion_consider(suggestion *s, const char *candidate);
