/* The scanner: skipping and building a tree must agree, and what it decodes must be UTF-8. */
#include "formats/base/redact.h"
#include "formats/base/utf8.h"
#include "formats/text/json_tree.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

static void check_text(const json_value *value)
{
    assert(utf8_is_valid(slice_of(value->key)) && utf8_is_valid(slice_of(value->text)));
    JSON_EACH(child, value)
        check_text(child);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice text = {(const char *)data, size};
    error err;
    arena memory = {0};
    const json_value *tree = NULL;
    status built = json_parse(text, &memory, &tree, &err);
    check_text(tree);
    arena_free(&memory);

    json_reader r = json_open(text);
    json_skip(&r);
    status skipped = json_finish(&r, &err);
    assert(skipped == built);

    buf redacted = {0};
    redact_put(&redacted, text);
    buf_free(&redacted);
    return 0;
}
