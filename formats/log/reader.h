/*
 * Streams the wanted records of a log. Most lines are rejected on their message alone. The rest are repaired, joined
 * to the lines that a wrap made of them, and parted from records that were glued to them. Any prefix is passed over.
 */
#pragma once

#include "formats/log/entry.h"
#include "formats/log/lines.h"
#include "formats/log/sieve.h"

/* Start with {.lines.in = stream, .sieve.matcher = matcher}; both are borrowed. */
typedef struct {
    log_lines lines;
    log_sieve sieve;
    slice held; /* a line that was looked at, and is not part of the record before it */
    bool is_holding;
    buf joined; /* the repaired line, with those that continue it */
    uint64_t joined_line;
    slice unread; /* the part of `joined` that is yet to be parsed */
} log_reader;

/* Gives the next wanted entry, valid until the next call, and its pattern's id. ST_END follows the last. */
MUST_USE status log_reader_next(log_reader *reader, log_entry *entry, size_t *id, error *err);

void log_reader_free(log_reader *reader);
