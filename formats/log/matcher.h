/*
 * Tells which of the wanted messages a record has. Only the letters of its first 200 bytes are compared, ignoring case,
 * so that neither a release's capitals nor a paste's lost spaces matter. TiDB's "[ddl] " prefix is ignored too.
 */
#pragma once

#include "formats/base/arena.h"
#include "formats/base/vec.h"

typedef enum {
    LOG_EXACT,
    LOG_PREFIX,
    LOG_CONTAINS,
    LOG_LOOSE, /* contained, byte for byte, in a line that is no record: console output, or a fragment */
} log_match;

typedef struct {
    slice text;
    log_match match;
    size_t id;
    const char *only_with; /* a frequent message that seldom matters is wanted only if its record holds this */
} log_pattern;

typedef VEC(log_pattern) log_pattern_list;

/* A zeroed matcher wants nothing. */
typedef struct {
    log_pattern_list by_first_letter[26], contained, loose;

    arena memory;
} log_matcher;

/* Add every pattern before the first search. Its texts are terminated, and outlive the matcher. */
void log_matcher_add(log_matcher *matcher, log_pattern pattern);

/* What counts of a message. One with another tag, such as [TIME_COP_PROCESS], is known by that alone. */
slice log_compared_part(slice message);

/* The best pattern for a message as written: the longest, and of equals the exact one. Or NULL. */
const log_pattern *log_matcher_find(const log_matcher *matcher, slice message);

/* The first loose pattern added that `line` holds, or NULL; and the least offset of any. */
const log_pattern *log_matcher_find_loose(const log_matcher *matcher, slice line, size_t *offset);

void log_matcher_free(log_matcher *matcher);
