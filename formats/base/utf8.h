/* UTF-8 with no dependence on the locale, which a static binary lacks. */
#pragma once

#include "formats/base/buf.h"

#define UTF8_REPLACEMENT "\xef\xbf\xbd"
#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"
#define UTF8_INVALID UINT32_MAX

/* Removes the first character of a non-empty *text. A bad byte is removed alone and gives UTF8_INVALID. */
uint32_t utf8_take(slice *text);
void utf8_put(buf *out, uint32_t code_point);
bool utf8_is_valid(slice text);

/* At most `limit` bytes, not ending inside a character. */
slice utf8_clip(slice text, size_t limit);

/* Columns on a terminal: East Asian wide characters take two, combining marks none. */
size_t utf8_width(slice text);

/* Covers Latin, Greek, Cyrillic, Armenian and the full-width letters. */
uint32_t unicode_lower(uint32_t code_point);

/* `text` itself if it is lower-case ASCII, else its lower-case form written over `scratch`. */
slice utf8_lower(slice text, buf *scratch);
