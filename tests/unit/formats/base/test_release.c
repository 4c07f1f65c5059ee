#include "formats/base/release.h"
#include "tests/support/support.h"

TEST(every_spelling_of_a_release_is_read)
{
    static const char *const spellings[] = {"6.5.2",
                                            "v6.5.2",
                                            "V6.5.2",
                                            "5.7.25-TiDB-v6.5.2",
                                            "v6.5.2-20230601-hotfix",
                                            "v6.5.2-alpha-305-g4a9212a209-dirty",
                                            "\"6.5.2\"\n",
                                            " v6.5.2+build"};
    release r;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_true(release_parse(slice_of(spellings[i]), &r));
        assert_string_equal(release_text(r).text, "v6.5.2");
    }
    assert_true(release_parse(SLICE("nightly"), &r));
    assert_string_equal(release_text(r).text, "master");

    static const char *const refused[] = {"", "6", "v", "0.1.0", "6.5.x", "latest", "6.5.2b", "6.99999"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(release_parse(slice_of(refused[i]), &r));
}

TEST(an_unknown_release_has_a_nearest_known_one)
{
    assert_string_equal(release_text(release_nearest_studied(RELEASE(6, 5, 2))).text, "v6.5.2");
    assert_string_equal(release_text(release_nearest_studied(RELEASE(4, 0, 16))).text, "v5.4.0");
    assert_string_equal(release_text(release_nearest_studied(RELEASE(6, 1, 99))).text, "v6.1.7");
    assert_string_equal(release_text(release_nearest_studied(RELEASE(6, 7, 0))).text, "v6.6.0");
    assert_string_equal(release_text(release_nearest_studied(RELEASE(26, 3, 0))).text, "master");
}

TEST(a_fix_holds_within_its_line_only)
{
    assert_true(release_has(RELEASE(6, 5, 2), OWNER_COMMITS_CANCELLED_TABLES));
    assert_false(release_has(RELEASE(6, 5, 3), OWNER_COMMITS_CANCELLED_TABLES));
    assert_true(release_has(RELEASE(7, 0, 0), OWNER_COMMITS_CANCELLED_TABLES));
    assert_string_equal(release_text(release_next_change(RELEASE(6, 1, 0), OWNER_COMMITS_CANCELLED_TABLES)).text,
                        "v6.5.3");
    assert_string_equal(release_text(release_next_change(RELEASE(6, 6, 0), OWNER_COMMITS_CANCELLED_TABLES)).text,
                        "v7.1.0");
}

TEST(an_unknown_release_has_no_behaviour)
{
    for (behaviour what = 0; what < BEHAVIOUR_COUNT; what++)
        assert_false(release_has((release){0}, what));
}

RUN_TESTS(cmocka_unit_test(every_spelling_of_a_release_is_read),
          cmocka_unit_test(an_unknown_release_has_a_nearest_known_one),
          cmocka_unit_test(a_fix_holds_within_its_line_only), cmocka_unit_test(an_unknown_release_has_no_behaviour))
