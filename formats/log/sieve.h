/*
 * The hot path: tells the lines that nobody wants, without parsing them. A log repeats few headers, so each is judged
 * once, and from then on only compared.
 */
#pragma once

#include "formats/log/matcher.h"

enum { LOG_SIEVE_SLOTS = 2048, LOG_SIEVE_LONGEST_HEADER = 240 };

typedef struct {
    const char *unless_holding; /* the line is wanted after all if it holds this; may be NULL */
    size_t length;
    char text[LOG_SIEVE_LONGEST_HEADER]; /* all after the time that decides */
} unwanted_header;

/* Start with {matcher}, which is borrowed. */
typedef struct {
    const log_matcher *matcher;
    unwanted_header *known;
    bool saw_record;
} log_sieve;

/* True only for a line that is empty, or that holds one record with a whole message which no pattern wants. */
bool log_sieve_rejects(log_sieve *sieve, slice line);

/* Removes the leading lines of *text that are quickest to reject, and returns their number. */
uint64_t log_sieve_skim(log_sieve *sieve, slice *text);

void log_sieve_free(log_sieve *sieve);
