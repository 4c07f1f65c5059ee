/* GBK, which Windows uses for Chinese. The table is built in, since a static binary has no iconv modules. */
#pragma once

#include "formats/base/buf.h"

/* Whether all of `text` is GBK, and mostly the common characters: accented Latin-1 can pass for the rare ones. */
bool gbk_is_likely(slice text);

/* Appends UTF-8. A byte that is not GBK passes unchanged. */
void gbk_put_decoded(buf *out, slice text);
