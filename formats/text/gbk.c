#include "formats/text/gbk.h"

#include "formats/base/utf8.h"

enum { FIRST_LEAD = 0x81, FIRST_TRAIL = 0x40, LAST_BYTE = 0xfe, FIRST_COMMON = 0xa1 };

static const uint16_t code_points[LAST_BYTE - FIRST_LEAD + 1][LAST_BYTE - FIRST_TRAIL + 1] = {
#include "gbk_table.inc"
};

/* The character of the two bytes at `at`, or 0. */
static uint32_t pair_at(slice text, size_t at)
{
    unsigned lead = (unsigned char)text.ptr[at], trail = at + 1 < text.len ? (unsigned char)text.ptr[at + 1] : 0;
    bool is_pair = lead >= FIRST_LEAD && lead <= LAST_BYTE && trail >= FIRST_TRAIL && trail <= LAST_BYTE;
    return is_pair ? code_points[lead - FIRST_LEAD][trail - FIRST_TRAIL] : 0;
}

bool gbk_is_likely(slice text)
{
    size_t common = 0, rare = 0;
    for (size_t at = 0; at < text.len; at++) {
        if ((unsigned char)text.ptr[at] < 0x80)
            continue;
        if (!pair_at(text, at))
            return false;
        bool is_common = (unsigned char)text.ptr[at] >= FIRST_COMMON && (unsigned char)text.ptr[at + 1] >= FIRST_COMMON;
        common += is_common;
        rare += !is_common;
        at++;
    }
    return common > rare;
}

void gbk_put_decoded(buf *out, slice text)
{
    for (size_t at = 0; at < text.len; at++) {
        uint32_t code_point = pair_at(text, at);
        if (code_point)
            utf8_put(out, code_point);
        else
            buf_put_byte(out, text.ptr[at]);
        at += code_point != 0;
    }
}
