/* The characters that Go calls printable, which depend on the Unicode version that it was built with. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { UNICODE_13, UNICODE_15 } unicode_version;

bool is_printable_in(unicode_version version, uint32_t code_point);
