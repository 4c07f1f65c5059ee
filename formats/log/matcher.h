/*
 * Tells which of the wanted messages a record has. Only letters and digits are compared, ignoring case, so that
 * neither a release's capitals nor a paste's lost spaces matter. TiDB's "[ddl] " prefix is ignored too.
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

enum { LOG_UNWANTED = -1, LOG_MATCHER_CACHE_SIZE = 4096 };

typedef struct {
    slice text;
    log_match match;
    int id;
} log_pattern;

/* A zeroed matcher wants nothing. */
typedef struct {
    VEC(log_pattern) patterns, loose_patterns;
    uint64_t unwanted[LOG_MATCHER_CACHE_SIZE]; /* hashes of messages: a log repeats few */
    arena memory;
} log_matcher;

/* Add every pattern before the first search. `text` must outlive the matcher. */
void log_matcher_add(log_matcher *matcher, const char *text, log_match match, int id);

/* The id of the best pattern for a message as written: an exact one, else the longest. Or LOG_UNWANTED. */
int log_matcher_find(log_matcher *matcher, slice message);

/* The id of the first loose pattern added that `line` holds, or LOG_UNWANTED; and the least offset of any. */
int log_matcher_find_loose(const log_matcher *matcher, slice line, size_t *offset);

void log_matcher_free(log_matcher *matcher);
