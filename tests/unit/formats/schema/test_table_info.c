#include "tests/support/schema_support.h"

static arena memory;

static uint64_t submitted_bytes(const char *json)
{
    dialect br = dialect_of(RELEASE(8, 5, 3), 0);
    return table_measure_sizes(&digest_of(json)->measure, br, br).submit_json;
}

TEST(other_spellings_of_a_table_read_and_measure_alike)
{
    static const char *const spellings[] = {
        "{'id':7,'name':{'O':'É','L':'é'},'comment':'\\u003c/'}",
        " {\n 'comment' : '<\\/' , 'name' : { 'L' : 'é' , 'O' : '\\u00c9' } , 'id' : 7 }\n",
        "{'ID':7,'Name':{'o':'É','l':'é'},'\\u0063OMMENT':'</'}",
        "{'id':7,'name':'É','comment':'</'}",
        "{'id':7,'later':[{'id':8}],'name':'É','charset':null,'cols':null,'version':null,'comment':'</'}",
    };
    uint64_t bytes = submitted_bytes("{}") + strlen("Éé\\u003c/");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const table_info *table = digest_of(spellings[i])->info;
        assert_int_equal(table->id, 7);
        assert_slice_is(table->name.original, "É");
        assert_slice_is(table->name.lower, "é");
        assert_slice_is(table->comment, "</");
        assert_int_equal(submitted_bytes(spellings[i]), bytes);
    }
}

TEST(bad_text_becomes_the_replacement_character)
{
    assert_slice_is(digest_of("{'comment':'\xff\\ud800'}")->info->comment, "\ufffd\ufffd");
    assert_int_equal(submitted_bytes("{'comment':'\\ufffd'}"), submitted_bytes("{'comment':'abc'}"));
}

TEST(limits_that_br_debug_decode_rounded_are_read)
{
    const table_info *table = digest_of("{'update_timestamp':18446744073709552000,'sequence':{'sequence_max_value':"
                                        "9223372036854776000,'sequence_min_value':-9223372036854776000}}")
                                  ->info;
    assert_true(table->updated == UINT64_MAX);
    assert_true(table->sequence->max_value == INT64_MAX);
    assert_true(table->sequence->min_value == INT64_MIN);
}

TEST(what_br_could_not_use_is_refused)
{
    static const char *const cases[][2] = {
        {"null", "expected an object"},
        {"{'id':1} x", "more text follows"},
        {"{'id':'1'}", "expected a number"},
        {"{'id':1.5,'comment':'long enough for the fast path to be taken'}", "whole number"},
        {"{'id':01,'comment':'long enough for the fast path to be taken'}", "expected a comma"},
        {"{'version':-1}", "whole number"},
        {"{'id':1,'ID':2}", "a key comes twice"},
        {"{'cols':{}}", "expected an array"},
        {"{'cols':[{'default_bit':'A'}]}", "expected base64"},
        {"{'cols':[{'default':1e999}]}", "too large"},
        {"{'cols':[{'type':{'Tp':256}}]}", "type 256"},
        {"{'cols':[{'state':5,'offset':1}]}", "offset 1 among 1"},
        {"{'index_info':[{'state':5,'idx_cols':[{'offset':-1}]}]}", "offset -1 among 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!strstr(refusal_of(cases[i][0]), cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], refusal_of(cases[i][0]));
}

TEST(a_table_cut_anywhere_is_refused)
{
    slice row = read_test_file(RECORDED "restores/features-v8.5.3/submit-row.bin.zst", &memory);
    slice json = slice_from(row, slice_find(row, "{\"table_info\":") + strlen("{\"table_info\":"));
    json = slice_head(json, slice_find(json, "},{\"table_info\":"));
    table_info table;
    error err;

    assert_ok(table_info_parse(json, &memory, NULL, &table, &err), &err);
    for (size_t length = 1; length < json.len; length++) {
        char *cut = memcpy(test_malloc(length), json.ptr, length);
        assert_int_equal(table_info_parse((slice){cut, length}, &memory, NULL, &table, &err), ST_CORRUPT);
        test_free(cut);
    }
}

TEST(a_definition_may_not_swell_past_the_limit)
{
    buf json = {0};
    buf_put_text(&json, "{'cols':[");
    for (int i = 0; i < 1500000; i++)
        buf_put_text(&json, "{},");
    buf_put_text(&json, "{}]}");
    assert_non_null(strstr(refusal_of(buf_text(&json)), "limit of 256 MiB"));
    buf_free(&json);
}

TEST(databases_and_policies_are_read)
{
    database_info database;
    policy_info policy;
    error err;
    assert_ok(database_info_parse(SLICE("{\"id\":4,\"db_name\":\"Shop\",\"charset\":\"gbk\",\"Deprecated\":{},"
                                        "\"policy_ref_info\":{\"id\":1,\"name\":\"East\"}}"),
                                  &memory, &database, &err),
              &err);
    assert_int_equal(database.id, 4);
    assert_slice_is(database.name.lower, "shop");
    assert_slice_is(database.charset, "gbk");
    assert_slice_is(database.policy->name.original, "East");

    assert_ok(policy_info_parse(SLICE("{\"regions\":\"a,b\",\"followers\":2,\"id\":3,\"name\":\"East\",\"state\":5}"),
                                &memory, &policy, &err),
              &err);
    assert_slice_is(policy.settings.regions, "a,b");
    assert_int_equal(policy.settings.followers, 2);
    assert_slice_is(policy.name.lower, "east");
}

RUN_TESTS(cmocka_unit_test(other_spellings_of_a_table_read_and_measure_alike),
          cmocka_unit_test(bad_text_becomes_the_replacement_character),
          cmocka_unit_test(limits_that_br_debug_decode_rounded_are_read),
          cmocka_unit_test(what_br_could_not_use_is_refused), cmocka_unit_test(a_table_cut_anywhere_is_refused),
          cmocka_unit_test(a_definition_may_not_swell_past_the_limit),
          cmocka_unit_test(databases_and_policies_are_read))
