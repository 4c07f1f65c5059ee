/* Writing HTML and XML, with no way to forget the escaping. */
#pragma once

#include "formats/base/status.h"

#include <stdio.h>

/* Writes `format` as it is, and each %s escaped. It knows %s, %zu, %.2f and %%. */
void markup(FILE *file, const char *format, ...) PRINTF_LIKE(2, 3);
