/* The sieve's inner loop: one pass for a line's end and for any record glued to it. */
#pragma once

#include "formats/base/slice.h"

/* The offset of the first "\n", if nothing like a date comes before it. NOT_FOUND may also mean "cannot tell". */
size_t log_find_plain_line_end(slice text);
