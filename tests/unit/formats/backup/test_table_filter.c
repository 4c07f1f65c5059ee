#include "formats/backup/table_filter.h"
#include "tests/support/support.h"

#define RULES(...) ((const char *const[]){__VA_ARGS__, NULL})

static table_filter *filter_of(bool is_case_sensitive, const char *const *rules)
{
    table_filter *f = table_filter_new(is_case_sensitive);
    for (error err; *rules; rules++)
        assert_ok(table_filter_add(f, *rules, &err), &err);
    return f;
}

static bool selects(const char *const *rules, const char *db, const char *table)
{
    table_filter *f = filter_of(false, rules);
    bool is_selected = table ? table_filter_selects_table(f, slice_of(db), slice_of(table))
                             : table_filter_selects_database(f, slice_of(db));
    table_filter_free(f);
    return is_selected;
}

TEST(each_form_of_a_name_takes_one_table_and_not_another)
{
    static const struct {
        const char *rule, *yes, *no;
    } cases[] = {
        {"db.t", "T", "t1"},
        {" db.t?\t", "t仓", "t"},
        {"db.*_x", "a\n_x", "a_xy"},
        {"db.[a-c]", "B", "d"},
        {"db.[!a-c]", "d", "b"},
        {"db.[^a]", "^", "b"},
        {"db.a\\-b", "a-b", "ab"},
        {"db.`a.``b`", "a.`b", "a.b"},
        {"db.\"a\"\"*\"", "a\"*", "a\"b"},
        {"db./^t\\d+/", "T12x", "xt1"},
        {"db./a\\/b/", "xa/by", "ab"},
        {"db.Ä$", "ä$", "ä"},
        {"db.a*$", "ab", "b$"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!selects(RULES(cases[i].rule), "DB", cases[i].yes) || selects(RULES(cases[i].rule), "db", cases[i].no))
            fail_msg("%s", cases[i].rule);
}

TEST(the_last_matching_rule_wins_and_no_match_excludes)
{
    assert_false(selects(RULES("!a.*"), "b", "t"));
    assert_false(selects(RULES("*.*", "!a.t"), "a", "t"));
    assert_true(selects(RULES("!a.t", "", "# a comment", "*.*"), "a", "t"));
}

TEST(only_a_rule_for_every_table_excludes_a_database)
{
    assert_true(selects(RULES("*.*", "!a.t*"), "a", NULL));
    assert_false(selects(RULES("*.*", "!a.*"), "a", NULL));
    assert_true(selects(RULES("!a.*", "a.t"), "a", NULL));
}

TEST(case_counts_when_asked_for)
{
    table_filter *f = filter_of(true, RULES("Db.T*"));
    assert_true(table_filter_selects_table(f, SLICE("Db"), SLICE("T1")));
    assert_false(table_filter_selects_table(f, SLICE("Db"), SLICE("t1")));
    assert_false(table_filter_selects_table(f, SLICE("db"), SLICE("T1")));
    table_filter_free(f);
}

TEST(what_br_refuses_is_refused)
{
    static const char *const rules[] = {"db",     "db.",  "my-db.*", "a.b.c",         "a.*,b.*", "a.\\d",
                                        "a.b\\",  "a.[",  "a.[]",    "a./(/",         "a.//",    "a.``",
                                        "`a`b.c", "a. b", "!",       "@/no/such/file"};
    table_filter *f = table_filter_new(false);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        error err;
        if (table_filter_add(f, rules[i], &err) != ST_USAGE)
            fail_msg("%s", rules[i]);
    }
    assert_int_equal(table_filter_rule_count(f), 0);
    table_filter_free(f);
}

static bool default_selects(release br, const char *db, const char *table)
{
    table_filter *f = table_filter_new(false);
    table_filter_add_defaults(f, br);
    bool is_selected = table_filter_selects_table(f, slice_of(db), slice_of(table));
    table_filter_free(f);
    return is_selected;
}

TEST(the_default_gains_system_tables_by_release)
{
    assert_true(default_selects(RELEASE(6, 1, 0), "shop", "user"));
    assert_false(default_selects(RELEASE(6, 1, 0), "mysql", "user"));
    assert_true(default_selects(RELEASE(6, 2, 0), "mysql", "user"));
    assert_false(default_selects(RELEASE(7, 5, 0), "mysql", "bind_info"));
    assert_true(default_selects(RELEASE(7, 6, 0), "mysql", "bind_info"));
    assert_false(default_selects(RELEASE(8, 5, 3), "mysql", "tidb"));
    assert_false(default_selects(RELEASE(8, 5, 3), "__TiDB_BR_Temporary_Log_Restore_Checkpoint", "t"));
}

TEST(a_rule_is_idle_if_it_fits_nothing_or_is_always_overruled)
{
    table_filter *f = filter_of(false, RULES("a.t", "b.t", "a.u", "a.u*", "!a.t", "!c.t"));
    table_filter_selects_table(f, SLICE("a"), SLICE("t"));
    table_filter_selects_table(f, SLICE("a"), SLICE("u"));
    const bool expected[] = {true, true, false, false, false, true};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(table_filter_rule_is_idle(f, i), expected[i]);
    table_filter_free(f);
}

TEST(a_written_name_matches_itself)
{
    static const char *const names[] = {"plain_1", "my-db", "a`b", "*", "!x", "#x", "@x", " a ", "/a/", "仓库"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        buf rule = {0};
        table_filter_put_name(&rule, names[i]);
        buf_put_byte(&rule, '.');
        table_filter_put_name(&rule, names[i]);
        assert_true(selects(RULES(buf_text(&rule)), names[i], names[i]));
        assert_false(selects(RULES(buf_text(&rule)), names[i], "a"));
        buf_free(&rule);
    }
}

RUN_TESTS(cmocka_unit_test(each_form_of_a_name_takes_one_table_and_not_another),
          cmocka_unit_test(the_last_matching_rule_wins_and_no_match_excludes),
          cmocka_unit_test(only_a_rule_for_every_table_excludes_a_database),
          cmocka_unit_test(case_counts_when_asked_for), cmocka_unit_test(what_br_refuses_is_refused),
          cmocka_unit_test(the_default_gains_system_tables_by_release),
          cmocka_unit_test(a_rule_is_idle_if_it_fits_nothing_or_is_always_overruled),
          cmocka_unit_test(a_written_name_matches_itself))
