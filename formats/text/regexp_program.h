/* What the parts of the regexp module share: a pattern becomes a program for a non-deterministic automaton. */
#pragma once

#include "formats/base/vec.h"
#include "formats/text/regexp.h"

typedef struct {
    uint32_t first, last;
} char_range;

typedef VEC(char_range) char_set;

typedef enum {
    OP_SET,        /* takes a character in the `second` sorted ranges from number `first` */
    OP_FOLDED_SET, /* the same, for the character's lower-case form */
    OP_FORK,       /* goes on at both `first` and `second`; they are relative, so that code can be copied */
    OP_ASSERT,     /* goes on if the position is one of `first` */
    OP_MATCH,
} regexp_op;

enum {
    AT_TEXT_START = 1,
    AT_TEXT_END = 2,
    AT_LINE_START = 4,
    AT_LINE_END = 8,
    AT_WORD_EDGE = 16,
    AT_NO_WORD_EDGE = 32,
};

typedef struct {
    regexp_op op;
    int32_t first, second;
} regexp_step;

typedef struct {
    VEC(regexp_step) steps;
    char_set ranges;
} regexp_program;

MUST_USE status regexp_parse(slice pattern, unsigned flags, regexp_program *out, error *err);

/* Takes a literal, an escape or a [class] from the front of *rest, and leaves its sorted ranges in the empty *out. */
MUST_USE status char_set_take(slice *rest, bool ignore_case, char_set *out, error *err);

void char_set_add(char_set *set, uint32_t first, uint32_t last);

/* Sorts and merges. Ignoring case adds the lower-case forms, before any negation as in Go. */
void char_set_finish(char_set *set, bool ignore_case, bool negate);
