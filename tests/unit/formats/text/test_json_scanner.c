/* Our scanner, with json-c as the oracle. */
#include "formats/base/random.h"
#include "formats/text/json_tree.h"
#include "tests/support/support.h"

/* json-c has a type of the same name. */
#define json_type json_c_type
#include <json_tokener.h>
#undef json_type

static void put_random_value(buf *out, random_source *dice, unsigned depth)
{
    static const char *const spaces[] = {"", "", " ", "\n\t  ", "\r\n"};
    static const char *const scalars[] = {
        "null", "true", "false", "0", "-17", "440689413714870273", "-9223372036854775807", "1.5", "2e10", "-0.25E-3"};
    static const char *const pieces[] = {
        "a",       "sixteen bytes and some", "\\n",  "\\\"", "\\\\", "\\/", "\\b\\f\\r\\t", "\\u003c",
        "\\u8ba2", "\\ud83d\\ude00",         "订单", "😀",    "]}"};
    buf_put_text(out, spaces[random_below(dice, COUNT_OF(spaces))]);
    uint32_t kind = random_below(dice, depth < 5 ? 4 : 2);
    if (kind == 0) {
        buf_put_text(out, scalars[random_below(dice, COUNT_OF(scalars))]);
        return;
    }
    buf_put_byte(out, " \"[{"[kind]);
    for (uint32_t i = 0, count = random_below(dice, 6); i < count; i++) {
        const char *piece = pieces[random_below(dice, COUNT_OF(pieces))];
        buf_put_text(out, kind == 1 ? piece : i ? "," : "");
        if (kind == 3)
            buf_printf(out, "\"%u%s\" :", i, piece);
        if (kind > 1)
            put_random_value(out, dice, depth + 1);
    }
    buf_put_byte(out, " \"]}"[kind]);
}

static void assert_same(const json_value *ours, struct json_object *theirs)
{
    size_t count = 0;
    JSON_EACH(child, ours) {
        struct json_object *other = NULL;
        if (child->key)
            assert_true(json_object_object_get_ex(theirs, child->key, &other));
        assert_same(child, child->key ? other : json_object_array_get_idx(theirs, count));
        count++;
    }
    if (ours->type == JSON_OBJECT)
        assert_int_equal(count, json_object_object_length(theirs));
    else if (ours->type == JSON_ARRAY)
        assert_int_equal(count, json_object_array_length(theirs));
    else
        assert_true(text_equal(ours->text, json_object_get_string(theirs)));
}

TEST(random_documents_read_as_json_c_reads_them)
{
    random_source dice = {1};
    for (int round = 0; round < 3000; round++) {
        buf text = {0};
        arena memory = {0};
        buf_put_byte(&text, '[');
        put_random_value(&text, &dice, 0);
        buf_put_byte(&text, ']');

        error err;
        const json_value *ours = NULL;
        struct json_object *theirs = json_tokener_parse(buf_text(&text));
        assert_ok(json_parse(buf_slice(&text), &memory, &ours, &err), &err);
        assert_same(ours, theirs);

        json_reader cut = json_open(slice_head(buf_slice(&text), random_below(&dice, (uint32_t)text.len)));
        json_skip(&cut);
        assert_true(json_was_cut(&cut));
        json_object_put(theirs);
        arena_free(&memory);
        buf_free(&text);
    }
}

TEST(what_the_grammar_forbids_is_refused)
{
    static const char *const malformed[] = {"[1,]",          "[,1]",       "{\"a\":1,}", "{a:1}", "{\"a\" 1}",
                                            "[01]",          "[1.]",       "[+1]",       "[tru]", "[\"\\x\"]",
                                            "[\"\\u12g4\"]", "[\"a\nb\"]", "[1}",        "[1] 2", "[[] []]"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        error err;
        json_reader r = json_open(slice_of(malformed[i]));
        json_skip(&r);
        assert_int_equal(json_finish(&r, &err), ST_CORRUPT);
        assert_false(json_was_cut(&r));
    }
}

TEST(nesting_has_a_limit)
{
    for (size_t depth = JSON_DEEPEST; depth <= JSON_DEEPEST + 1; depth++) {
        buf text = {0};
        for (size_t i = 0; i < 2 * depth; i++)
            buf_put_byte(&text, i < depth ? '[' : ']');
        error err;
        json_reader r = json_open(buf_slice(&text));
        json_skip(&r);
        assert_int_equal(json_finish(&r, &err), depth > JSON_DEEPEST ? ST_CORRUPT : ST_OK);
        buf_free(&text);
    }
}

TEST(null_reads_as_zero_and_bad_text_as_replacement_characters)
{
    buf scratch = {0};
    json_reader r = json_open(SLICE("[null, 18446744073709551615, \"\\ud800x\xff\", 1.5]"));
    assert_true(json_enter_array(&r) && json_next_item(&r) && json_read_i64(&r) == 0);
    assert_true(json_next_item(&r) && json_read_u64(&r) == UINT64_MAX && json_next_item(&r));
    assert_slice_is(json_read_text(&r, &scratch), "\xef\xbf\xbdx\xef\xbf\xbd");
    assert_true(json_next_item(&r) && json_read_i64(&r) == 0 && r.problem);
    buf_free(&scratch);
}

RUN_TESTS(cmocka_unit_test(random_documents_read_as_json_c_reads_them),
          cmocka_unit_test(what_the_grammar_forbids_is_refused), cmocka_unit_test(nesting_has_a_limit),
          cmocka_unit_test(null_reads_as_zero_and_bad_text_as_replacement_characters))
