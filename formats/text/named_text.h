/* A small text file that an option names, in whichever encoding it was saved. */
#pragma once

#include "formats/base/buf.h"

/* Appends it as plain UTF-8. The path "-" is standard input. An error names the path. */
MUST_USE status named_text_read(const char *path, size_t most, buf *out, error *err);
