/*
 * One record of a PingCAP log, in any of its spellings:
 *
 *     [2023/05/09 16:20:49.123 +08:00] [INFO] [glue.go:218] ["some message"] [key=value] ["a key"="a value"]
 *     {"level":"INFO","time":"2023/05/09 16:20:49.123 +08:00","caller":"glue.go:218","message":"...","key":1}
 *     2019/01/24 18:08:52 server.go:248: [error] some message
 *
 * All before the message is optional, and the text may stop anywhere. An entry borrows the text it was parsed from.
 */
#pragma once

#include "formats/base/buf.h"
#include "formats/base/moment.h"

enum { LOG_MOST_FIELDS = 96 };

/* A message, key or value as it is written, less its quotes. */
typedef struct {
    slice raw;
    bool is_quoted;
    bool is_cut; /* its end is missing */
} log_atom;

typedef struct {
    log_atom key, value;
} log_pair;

typedef struct {
    slice time, level, caller; /* each may be empty */
    log_atom message;
} log_header;

typedef struct {
    log_header header;
    log_pair fields[LOG_MOST_FIELDS];
    size_t field_count;
    slice text;        /* the whole record, less any wrapper */
    uint64_t line;     /* where it begins, from 1 */
    bool is_shortened; /* it is so long that the middle of a field may be missing */
    bool is_loose;     /* no record, but a line of console output or a fragment; its message is all of it */
} log_entry;

/* The offset of the next "[YYYY/MM/DD ", or NOT_FOUND. */
size_t log_find_time(slice text);

/* The offset of what is left of a record whose time is missing, or NOT_FOUND. */
size_t log_find_headless(slice text);

/* The offset of the quote that closes the string which `text` is inside, or NOT_FOUND. */
size_t log_find_closing_quote(slice text);

/* Removes a text record's header and message from the front of *text. False if it ends before the message does. */
bool log_take_header(slice *text, log_header *out);

/* Each reads the record that `text` starts with, and sets `out->text` to the part that it used. */
bool log_parse_text(slice text, log_entry *out);
bool log_parse_json(slice text, log_entry *out);
bool log_parse_old(slice text, log_entry *out);

/* The first field with this key, or NULL. Case and spaces are ignored, as wrapping a line can lose a space. */
const log_atom *log_entry_field(const log_entry *entry, slice key);

/* The text that an atom stands for: its own bytes, or their decoding written over `scratch`. */
slice log_atom_text(const log_atom *atom, buf *scratch);
void log_put_unescaped(buf *out, slice escaped);

/* Removes the next item from a decoded array value, such as [a,"b c"]. Start with all of it in *list. */
bool log_list_next(slice *list, log_atom *item);
