#include "formats/schema/charset.h"

#include "formats/base/status.h"

#define TEXT(literal) \
    { \
        literal, sizeof(literal) - 1 \
    }

static const charset_facts charsets[] = {
    {TEXT("utf8mb4"), TEXT("utf8mb4_bin"), TEXT(""), 4, 0},
    {TEXT("utf8"), TEXT("utf8_bin"), TEXT(""), 3, 0},
    {TEXT("binary"), TEXT("binary"), TEXT(""), 1, 0},
    {TEXT("latin1"), TEXT("latin1_bin"), TEXT(""), 1, 0},
    {TEXT("ascii"), TEXT("ascii_bin"), TEXT(""), 1, 0},
    {TEXT("gbk"), TEXT("gbk_chinese_ci"), TEXT("gbk_bin"), 2, 0},
    {TEXT("gb18030"), TEXT("gb18030_chinese_ci"), TEXT("gb18030_bin"), 4, DOES(SHOW_GB18030)},
};

const charset_facts *charset_find(slice name)
{
    for (size_t i = 0; i < COUNT_OF(charsets); i++)
        if (name.len == charsets[i].name.len && slice_equal_nocase(name, charsets[i].name))
            return &charsets[i];
    return NULL;
}
