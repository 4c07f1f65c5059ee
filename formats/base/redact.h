/* Removes keys, tokens and passwords from text that is about to be kept or shown. */
#pragma once

#include "formats/base/buf.h"

#define REDACTED "<redacted>"

/*
 * Appends `text` less the value of every secret flag, URL parameter, log field, JSON key and environment
 * variable, the password of a URL or DSN, and the password of an SQL statement. Redact first, then clip.
 */
void redact_put(buf *out, slice text);
const char *redact(arena *a, const char *text);
