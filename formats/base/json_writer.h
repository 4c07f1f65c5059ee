/*
 * Writes JSON as it is produced. Each call takes the member's key, or NULL inside an array and at the top.
 * A zeroed writer collects compact text in `text`; one with `file` set streams indented text there.
 */
#pragma once

#include "formats/base/buf.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    buf text;
    unsigned depth;
    unsigned one_line_depth; /* the depth from which there are no line breaks; 0 for none */
    bool has_members;
} json_writer;

void json_begin_object(json_writer *w, const char *key);
void json_end_object(json_writer *w);
void json_begin_array(json_writer *w, const char *key);
void json_end_array(json_writer *w);

/* Keeps the container that was just begun on one line. */
void json_on_one_line(json_writer *w);

void json_put_null(json_writer *w, const char *key);
void json_put_bool(json_writer *w, const char *key, bool value);
void json_put_int(json_writer *w, const char *key, int64_t value);
void json_put_real(json_writer *w, const char *key, double value);
void json_put_text(json_writer *w, const char *key, const char *text); /* NULL gives null */
void json_put_slice(json_writer *w, const char *key, slice text);

/* null for 0, which is how ids, lines and counts say "unknown". */
void json_put_known_int(json_writer *w, const char *key, int64_t value);

/* A TSO or checksum, as a string: jq and JavaScript round large numbers. */
void json_put_big(json_writer *w, const char *key, uint64_t value);

/* `json` is a whole, valid value. */
void json_put_raw(json_writer *w, const char *key, slice json);

/* Ends the line in `file`, if there is one, and frees the writer. */
void json_writer_close(json_writer *w);
