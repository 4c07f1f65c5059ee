/* Splits pasted shell text into words, as a POSIX shell would. Nothing is expanded or run. */
#pragma once

#include "formats/base/arena.h"
#include "formats/base/vec.h"

typedef struct {
    const char *text;   /* NULL between two commands: for ; | & and a line's end */
    bool has_expansion; /* it holds $name, $(...) or `...`, left as written */
} shell_word;

typedef VEC(shell_word) shell_words;

/*
 * Appends to *words, less comments and redirections. It forgives what pasting does: spaces after a backslash,
 * a continuation whose line break was lost, and a lost backslash before a line that starts with a flag.
 * An error never quotes the text, which may hold a key.
 */
MUST_USE status shell_split(slice text, arena *memory, shell_words *words, error *err);
