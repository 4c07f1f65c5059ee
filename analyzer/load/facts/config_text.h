/* Recognising and reading the small text files that describe a cluster. */
#pragma once

#include "formats/io/stream.h"

/* Whether a line starts with one of the NULL-ended `keys`, and then `mark`. Indentation and spaces do not count. */
bool config_has_key(slice text, const char *const *keys, char mark);

/* Appends the content as plain UTF-8, less Markdown's code fences; ST_LIMIT if that is more than `most` bytes. */
MUST_USE status config_read(stream *content, size_t most, buf *text, error *err);
