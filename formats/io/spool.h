/*
 * Gives random access to files that arrived in one pass, as an archive's members do. Their contents are compressed,
 * and move from memory to an unnamed file in $TMPDIR once they pass SPOOL_MEMORY_BYTES.
 */
#pragma once

#include "formats/io/source.h"

#define SPOOL_MEMORY_BYTES ((size_t)16 << 20)

typedef struct spool spool;

spool *spool_new(const char *name);

/* Keeps what is left of `content`. If that fails midway, the file holds the bytes before the failure. */
MUST_USE status spool_add(spool *s, const char *name, stream *content, error *err);

/* Lists a file without keeping it: opening it gives ST_UNSUPPORTED. */
void spool_add_name(spool *s, const char *name, uint64_t size);

/* Ends the adding; of two files with one name, the later stays. Closing the source frees the spool. */
source *spool_finish(spool *s);
