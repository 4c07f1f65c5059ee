#include "formats/base/utf8.h"

uint32_t utf8_take(slice *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    slice whole = *text;
    uint8_t lead = (uint8_t)whole.ptr[0];
    *text = slice_from(whole, 1);
    if (lead < 0x80)
        return lead;

    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || whole.len < length)
        return UTF8_INVALID;
    uint32_t code_point = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((whole.ptr[i] & 0xc0) != 0x80)
            return UTF8_INVALID;
        code_point = code_point << 6 | (whole.ptr[i] & 0x3f);
    }
    if (code_point < smallest[length] || code_point > 0x10ffff || (code_point >= 0xd800 && code_point < 0xe000))
        return UTF8_INVALID;
    *text = slice_from(whole, length);
    return code_point;
}

void utf8_put(buf *out, uint32_t code_point)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned trailing = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    buf_put_byte(out, (char)(leads[trailing] | code_point >> (6 * trailing)));
    while (trailing--)
        buf_put_byte(out, (char)(0x80 | ((code_point >> (6 * trailing)) & 0x3f)));
}

bool utf8_is_valid(slice text)
{
    while (text.len)
        if (utf8_take(&text) == UTF8_INVALID)
            return false;
    return true;
}

slice utf8_clip(slice text, size_t limit)
{
    if (text.len <= limit)
        return text;
    size_t end = limit;
    while (end > 0 && limit - end < 3 && (text.ptr[end] & 0xc0) == 0x80)
        end--;
    return slice_head(text, end);
}

static size_t character_width(uint32_t code_point)
{
    static const struct {
        uint32_t first, last;
        size_t width;
    } ranges[] = {
        {0x300, 0x36f, 0},   {0x1100, 0x115f, 2}, {0x200b, 0x200f, 0},   {0x2e80, 0xa4cf, 2},
        {0xac00, 0xd7a3, 2}, {0xf900, 0xfaff, 2}, {0xfe00, 0xfe0f, 0},   {0xfe30, 0xfe6f, 2},
        {0xff00, 0xff60, 2}, {0xffe0, 0xffe6, 2}, {0x1f300, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && code_point >= ranges[i].first; i++)
        if (code_point <= ranges[i].last)
            return ranges[i].width;
    return 1;
}

size_t utf8_width(slice text)
{
    size_t width = 0;
    while (text.len)
        width += character_width(utf8_take(&text));
    return width;
}

uint32_t unicode_lower(uint32_t code_point)
{
    /* In each range every `step`th character is a capital, `offset` away from its small letter. */
    static const struct {
        uint32_t first, last, step;
        int32_t offset;
    } capitals[] = {
        {'A', 'Z', 1, 32},       {0xc0, 0xd6, 1, 32},    {0xd8, 0xde, 1, 32},     {0x100, 0x12e, 2, 1},
        {0x130, 0x130, 1, -199}, {0x132, 0x136, 2, 1},   {0x139, 0x147, 2, 1},    {0x14a, 0x176, 2, 1},
        {0x178, 0x178, 1, -121}, {0x179, 0x17d, 2, 1},   {0x1a0, 0x1a4, 2, 1},    {0x1af, 0x1af, 1, 1},
        {0x1cd, 0x1db, 2, 1},    {0x1de, 0x1ee, 2, 1},   {0x1f8, 0x21e, 2, 1},    {0x386, 0x386, 1, 38},
        {0x388, 0x38a, 1, 37},   {0x38c, 0x38c, 1, 64},  {0x38e, 0x38f, 1, 63},   {0x391, 0x3a1, 1, 32},
        {0x3a3, 0x3ab, 1, 32},   {0x400, 0x40f, 1, 80},  {0x410, 0x42f, 1, 32},   {0x460, 0x480, 2, 1},
        {0x48a, 0x4be, 2, 1},    {0x4c1, 0x4cd, 2, 1},   {0x4d0, 0x52e, 2, 1},    {0x531, 0x556, 1, 48},
        {0x1e00, 0x1e94, 2, 1},  {0x1ea0, 0x1efe, 2, 1}, {0x2160, 0x216f, 1, 16}, {0xff21, 0xff3a, 1, 32},
    };
    for (size_t i = 0; i < COUNT_OF(capitals) && code_point >= capitals[i].first; i++)
        if (code_point <= capitals[i].last && (code_point - capitals[i].first) % capitals[i].step == 0)
            return code_point + (uint32_t)capitals[i].offset;
    return code_point;
}

slice utf8_lower(slice text, buf *scratch)
{
    size_t plain = 0;
    while (plain < text.len && (uint8_t)text.ptr[plain] < 0x80 && ascii_lower(text.ptr[plain]) == text.ptr[plain])
        plain++;
    if (plain == text.len)
        return text;

    scratch->len = 0;
    while (text.len) {
        char first = text.ptr[0];
        uint32_t code_point = utf8_take(&text);
        if (code_point == UTF8_INVALID)
            buf_put_byte(scratch, first);
        else
            utf8_put(scratch, unicode_lower(code_point));
    }
    return buf_slice(scratch);
}
