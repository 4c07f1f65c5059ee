/* Go's regular expressions, for names in BR's and the drainer's filters. Matching is linear in the text. */
#pragma once

#include "formats/base/slice.h"
#include "formats/base/status.h"

typedef struct regexp regexp;

enum { REGEXP_IGNORE_CASE = 1 };

/* ST_USAGE for a pattern that Go refuses; ST_UNSUPPORTED for a \p{...} class that brlint has no table of. */
MUST_USE status regexp_compile(slice pattern, unsigned flags, regexp **out, error *err);

/* Unanchored, as Go's MatchString. It uses scratch space in `re`, so one thread at a time. */
bool regexp_matches(regexp *re, slice text);

void regexp_free(regexp *re); /* accepts NULL */
