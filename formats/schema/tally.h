/* A count of bytes for every release at once: a base, and terms that count under a condition. */
#pragma once

#include "formats/base/buf.h"
#include "formats/base/vec.h"
#include "formats/schema/dialect.h"

typedef struct {
    condition when;
    int64_t bytes;
} tally_term;

/* A zeroed tally is empty. */
typedef struct tally {
    int64_t base;
    VEC(tally_term) terms;
} tally;

void tally_add_term(tally *t, condition when, int64_t bytes);

static inline void tally_add(tally *t, condition when, int64_t bytes)
{
    if (!(when.br_has | when.br_lacks | when.writer_has))
        t->base += bytes;
    else if (bytes)
        tally_add_term(t, when, bytes);
}

static inline void tally_clear(tally *t)
{
    t->base = 0;
    t->terms.count = 0;
}

/*
 * Appends each term as a word such as "jAB!C@D=-12 ": the tally's label, a letter for each bit that BR has,
 * after ! for each that it lacks and after @ for each that the writer has, then the bytes.
 */
void tally_put_terms(const tally *t, char label, buf *out);

/* Removes one such word from the front of *text. False at the end, or at a malformed word. */
bool tally_take_term(const char **text, char *label, tally_term *out);
