/* The expected values are those of Go's regexp.MatchString. */
#include "formats/text/regexp.h"
#include "tests/support/support.h"

static bool matches(const char *pattern, const char *text)
{
    regexp *re = NULL;
    error err;
    assert_ok(regexp_compile(slice_of(pattern), 0, &re, &err), &err);
    bool is_match = regexp_matches(re, slice_of(text));
    regexp_free(re);
    return is_match;
}

TEST(each_construct_takes_one_text_and_not_another)
{
    static const struct {
        const char *pattern, *yes, *no;
    } cases[] = {
        {"b", "abc", "ac"},
        {"^ab$", "ab", "ab\n"},
        {"(?m)^b$", "a\nb\nc", "abc"},
        {"^a.c$", "a仓c", "a\nc"},
        {"(?s)^a.c$", "a\nc", "ac"},
        {"^(ab|cd|)e$", "e", "ace"},
        {"^(?:a|b)+?c*$", "abba", "c"},
        {"^a{2,3}$", "aaa", "aaaa"},
        {"^(ab){2,}$", "ababab", "ab"},
        {"^xa{0}$", "x", "xa"},
        {"^(a{0,2}b){0,2}$", "aabb", "bbb"},
        {"^a{,2}$", "a{,2}", "aa"},
        {"^(a*)*$", "aaa", "b"},
        {"^[]a-c-]+$", "]b-", "d"},
        {"^[^\\d_]$", "a", "7"},
        {"^[[:^alpha:]x]+$", "1x", "y"},
        {"^\\w\\s\\D$", "_ a", "_ 1"},
        {"\\bt\\B", "a to", "at t"},
        {"^\\Q.*\\E+$", ".**", "ab"},
        {"^\\x41\\x{4ed3}\\101\\t$", "A仓A\t", "A仓A "},
        {"^\\p{Han}+\\PL$", "仓库1", "仓库a"},
        {"(?i)^Ä[B-D]$", "äc", "äe"},
        {"(?i)^[^a]$", "b", "A"},
        {"^(?i:a)b$", "Ab", "AB"},
        {"^(?P<x>a)(?i)b(?-i)c\\z", "aBc", "aBC"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!matches(cases[i].pattern, cases[i].yes) || matches(cases[i].pattern, cases[i].no))
            fail_msg("%s", cases[i].pattern);
}

TEST(what_go_refuses_is_refused)
{
    static const char *const patterns[] = {"(",       ")",      "[a",           "[b-a]",      "*a",          "a**",
                                           "a{1001}", "a{3,2}", "(a{100}){11}", "\\1",        "\\e",         "a\\",
                                           "(?=a)",   "(?<!a)", "(?i-)",        "[[:nope:]]", "\\x{110000}", "\xff"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        regexp *re = NULL;
        error err;
        if (regexp_compile(slice_of(patterns[i]), 0, &re, &err) != ST_USAGE)
            fail_msg("%s", patterns[i]);
    }
}

TEST(a_class_with_no_table_is_unsupported_not_empty)
{
    regexp *re = NULL;
    error err;
    assert_int_equal(regexp_compile(SLICE("\\p{Ogham}"), 0, &re, &err), ST_UNSUPPORTED);
}

/* A backtracking matcher would not finish. */
TEST(nested_repetition_stays_linear)
{
    char text[10001] = {0};
    memset(text, 'a', sizeof text - 1);
    assert_false(matches("^(a+)+(a*)*b$", text));
}

RUN_TESTS(cmocka_unit_test(each_construct_takes_one_text_and_not_another), cmocka_unit_test(what_go_refuses_is_refused),
          cmocka_unit_test(a_class_with_no_table_is_unsupported_not_empty),
          cmocka_unit_test(nested_repetition_stays_linear))
