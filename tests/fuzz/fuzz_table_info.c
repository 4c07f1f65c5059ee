/*
 * Any bytes either are refused, or render on every kind of release to exactly the measured size.
 * The seeds in table_info/ are tables of the recorded backup features-v8.5.3.
 */
#include "formats/schema/show_create.h"
#include "formats/schema/table_digest.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

static void check_rendering(const table_digest *table, dialect br)
{
    buf text = {0};
    tally size = {0};
    show_create(table->info, br, NULL, &text);
    go_json_tally_text(&size, (condition){0}, (condition){.br_has = DOES(JSON_SHORT_CONTROL_ESCAPES)},
                       buf_slice(&text));
    FOR_EACH(term, size.terms)
        size.base += condition_holds(term->when, br, br) ? term->bytes : 0;
    assert(table_measure_sizes(&table->measure, br, br).query == (uint64_t)size.base);
    vec_free(&size.terms);
    buf_free(&text);
}

/* White space keeps the reader off its fast paths, and must change no size. */
static void check_with_spaces(slice json, table_sizes expected, dialect br, dialect owner)
{
    buf spaced = {0};
    bool in_string = false;
    for (size_t i = 0; i < json.len; i++) {
        buf_put_byte(&spaced, json.ptr[i]);
        in_string ^= json.ptr[i] == '"';
        if (json.ptr[i] == '\\')
            buf_put_byte(&spaced, json.ptr[++i]);
        else if (!in_string && strchr("{[,:", json.ptr[i]))
            buf_put_byte(&spaced, ' ');
    }

    table_digester *digester = table_digester_new();
    const table_digest *table;
    error err;
    status st = table_digest_json(digester, buf_slice(&spaced), &table, &err);
    assert(st == ST_OK);
    table_sizes sizes = table_measure_sizes(&table->measure, br, owner);
    assert(sizes.submit_json == expected.submit_json && sizes.update_json == expected.update_json);
    table_digester_free(digester);
    buf_free(&spaced);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice json = {(const char *)data, size};
    table_digester *digester = table_digester_new();
    const table_digest *table;
    database_info database;
    policy_info policy;
    arena memory = {0};
    error err;

    if (table_digest_json(digester, json, &table, &err) == ST_OK) {
        dialect any = slice_hash(json);
        check_rendering(table, any);
        check_rendering(table, ~any);
        check_with_spaces(json, table_measure_sizes(&table->measure, any, ~any), any, ~any);
    }
    if (database_info_parse(json, &memory, &database, &err) == ST_OK)
        assert(!database.name.original.len || database.name.original.ptr);
    if (policy_info_parse(json, &memory, &policy, &err) == ST_OK)
        assert(!policy.name.original.len || policy.name.original.ptr);

    /* Terms come back from case files, which may hold anything. */
    table_measure saved = {.terms = arena_copy(&memory, json)};
    assert(table_measure_sizes(&saved, 0, 0).query <= UINT32_MAX);
    arena_free(&memory);
    table_digester_free(digester);
    return 0;
}
