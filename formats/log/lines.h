/* The lines of a log, out of their container runtime's wrapping, in bounded memory however long they are. */
#pragma once

#include "formats/io/stream.h"

/* Above the 6 MiB of query that BR can submit. Of a longer line, the head and both ends of each field are kept. */
enum { LOG_LONGEST_LINE = 8 << 20, LOG_KEPT_HEAD = 7 << 20 };

typedef struct {
    stream *in;
    slice window;      /* read, and not yet given out */
    char separator;    /* 0 until the first window is seen */
    buf long_line;     /* one that spans windows */
    buf unwrapped;     /* one that docker or CRI wrote */
    uint64_t count;    /* physical lines so far */
    uint64_t number;   /* of the line last given, from 1 */
    uint64_t overflow; /* the first line that was too long to keep all of its records; or 0 */
} log_lines;

/* Start with {.in = stream}. The line has no line end, and is valid until the next call. ST_END follows the last. */
MUST_USE status log_lines_next(log_lines *lines, slice *line, error *err);

/* Appends `part` to the line that `line` holds, and shortens that if it passes the limit. */
void log_lines_extend(log_lines *lines, buf *line, slice part);

void log_lines_free(log_lines *lines);
