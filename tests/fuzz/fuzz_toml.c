/* Any bytes are refused with a line number, or give a tree whose lines lie in the text. */
#include "formats/config/toml.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

static void check_lines(const toml_value *value, size_t line_count)
{
    assert(value->line >= 1 && value->line <= line_count);
    TOML_FOR_EACH(item, value)
        check_lines(item, line_count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice text = {(const char *)data, size};
    arena memory = {0};
    const toml_value *root = NULL;
    error err;
    if (toml_parse(text, &memory, &root, &err) == ST_OK)
        check_lines(root, slice_count_byte(text, '\n') + 1);
    else
        assert(slice_starts_with(slice_of(err.text), "line "));
    arena_free(&memory);
    return 0;
}
