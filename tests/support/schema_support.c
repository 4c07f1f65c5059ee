#include "tests/support/schema_support.h"

#include "formats/schema/show_create.h"

enum { MOST_MINORS = 7, MOST_PATCHES = 13 };

static arena memory;
static error last_error;

bool next_release(release *r)
{
    if (!release_is_known(*r))
        *r = RELEASE(5, 3, MOST_PATCHES);
    while (release_compare(*r, RELEASE_MASTER) < 0) {
        if (++r->patch >= MOST_PATCHES)
            *r = r->minor + 1 < MOST_MINORS ? RELEASE(r->major, r->minor + 1, 0) : RELEASE(r->major + 1, 0, 0);
        if (release_compare(release_nearest_studied(*r), *r) == 0)
            return true;
    }
    return false;
}

static status digest(slice json, const table_digest **out)
{
    static table_digester *digester;
    if (!digester)
        digester = table_digester_new();
    return table_digest_json(digester, json, out, &last_error);
}

static slice with_double_quotes(const char *json)
{
    char *text = arena_copy(&memory, slice_of(json));
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return slice_of(text);
}

const table_digest *digest_of_text(slice json)
{
    const table_digest *out = NULL;
    assert_ok(digest(json, &out), &last_error);
    return out;
}

const table_digest *digest_of(const char *json)
{
    return digest_of_text(with_double_quotes(json));
}

const table_digest *digest_of_file(const char *path)
{
    return digest_of_text(read_test_file(path, &memory));
}

const char *refusal_of(const char *json)
{
    const table_digest *out = NULL;
    assert_int_equal(digest(with_double_quotes(json), &out), ST_CORRUPT);
    return last_error.text;
}

void assert_measure_fits_text(const table_digest *table, release r)
{
    static const unsigned options[] = {0, DIALECT_KEEP_PLACEMENT | DIALECT_OLD_COLLATIONS | DIALECT_INTEGER_WIDTHS};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        dialect br = dialect_of(r, options[i]);
        buf text = {0};
        show_create(table->info, br, NULL, &text);
        size_t bytes = go_json_text_bytes(buf_slice(&text));
        for (size_t at = 0; at < text.len && release_has(r, JSON_SHORT_CONTROL_ESCAPES); at++)
            bytes -= text.ptr[at] == '\b' || text.ptr[at] == '\f' ? strlen("\\u0008") - strlen("\\b") : 0;
        buf_free(&text);
        assert_int_equal(table_measure_sizes(&table->measure, br, br).query, bytes);
    }
}
