/* Each line is a rule, a regular expression, and a name to match against both. */
#include "formats/backup/table_filter.h"
#include "formats/text/regexp.h"
#include "tests/fuzz/fuzz.h"

enum { LONGEST_INPUT = 2048 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice input = slice_head((slice){(const char *)data, size}, LONGEST_INPUT);
    table_filter *filter = table_filter_new(size % 2);
    arena memory = {0};
    error err;
    slice line;
    for (slice rest = input; slice_split(&rest, '\n', &line);) {
        regexp *re = NULL;
        if (regexp_compile(line, size % 2, &re, &err) == ST_OK)
            regexp_matches(re, slice_head(rest, 64));
        regexp_free(re);
        /* @ would open the file that the input names. */
        if (slice_find_byte(line, '@') == NOT_FOUND &&
            table_filter_add(filter, arena_copy(&memory, line), &err) == ST_OK)
            table_filter_selects_table(filter, slice_head(line, 2), slice_head(rest, 64));
    }
    table_filter_selects_database(filter, slice_head(input, 64));
    table_filter_free(filter);
    arena_free(&memory);
    return 0;
}
