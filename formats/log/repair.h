/* Undoes what terminals, chat and word processors do to a pasted log line. */
#pragma once

#include "formats/base/buf.h"

/* Carries over from a line to those that continue it. Start zeroed. */
typedef struct {
    bool in_string;
    bool opened_curly; /* so a curly quote may close it; in other strings it is just text */
    bool in_name;      /* between back quotes in a string, where every byte counts */
    bool after_backslash;
} log_repair;

/* Appends `line` less colour codes, NULs and Markdown's marks, and with plain spaces, quotes, dashes and brackets. */
void log_repair_put(log_repair *state, buf *out, slice line);
