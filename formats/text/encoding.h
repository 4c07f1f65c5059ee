/* Stream stages that turn text as Windows, spreadsheets and terminals save it into plain UTF-8. */
#pragma once

#include "formats/io/stream.h"

/* Whether text that begins so is UTF-16: by its byte-order mark, or by the zero bytes of its first characters. */
bool encoding_is_utf16(slice start);

/* Each stage borrows `in`, which must outlive it. */
stream *encoding_from_utf16(stream *in);

/*
 * Drops byte-order marks and colour codes, decodes GBK, makes no-break spaces plain, and reads CR as a line end in a
 * text that has no LF.
 * Bytes of any other encoding pass unchanged, so that whoever keeps a name can see that it is not UTF-8.
 */
stream *encoding_to_plain(stream *in);
