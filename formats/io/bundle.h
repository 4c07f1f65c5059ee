/* The members of a tar or zip archive, in one pass. Nothing is written to disk. */
#pragma once

#include "formats/io/stream.h"

typedef struct bundle bundle;

#define SIZE_UNKNOWN UINT64_MAX

typedef struct {
    const char *name; /* without a leading ./ or / */
    uint64_t size;    /* SIZE_UNKNOWN in a zip that was written to a pipe */
    stream *content;
} bundle_member;

/* Needs the first 512 bytes. */
bool is_bundle(slice head);
bool is_zip(slice head);

/* Borrows `archive`. */
MUST_USE status bundle_open(stream *archive, bundle **out, error *err);

/* Gives the next regular file, valid until the next call; ST_END after the last. */
MUST_USE status bundle_next(bundle *b, bundle_member *member, error *err);

void bundle_close(bundle *b); /* accepts NULL */
