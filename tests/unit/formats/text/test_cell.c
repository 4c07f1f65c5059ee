#include "formats/text/cell.h"
#include "tests/support/support.h"

TEST(numbers_are_read_or_refused_never_guessed)
{
    static const struct {
        const char *text;
        cell_outcome outcome;
        int64_t value;
    } cases[] = {
        {"149", CELL_OK, 149},         {"1,234,567", CELL_OK, 1234567},
        {"1.234", CELL_OK, 1234},      {"1 234,00", CELL_OK, 1234},
        {"12.0", CELL_OK, 12},         {"1.49E+02", CELL_OK, 149},
        {"１４９", CELL_OK, 149},      {"4611686018427407904", CELL_OK, 4611686018427407904},
        {"2.81475E+14", CELL_ROUNDED}, {"4611686018427400000", CELL_ROUNDED},
        {"NULL", CELL_NULL},           {"12.5", CELL_BAD},
        {"0.000", CELL_BAD},           {"1,23", CELL_BAD},
        {"about 12", CELL_BAD},        {"99999999999999999999", CELL_BAD},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t value = 0;
        assert_int_equal(cell_to_integer(slice_of(cases[i].text), &value), cases[i].outcome);
        assert_true(cases[i].outcome != CELL_OK || value == cases[i].value);
    }
}

TEST(one_time_in_many_spellings)
{
    static const char *const spellings[] = {"2023-05-19 18:00:00",
                                            "2023-05-20 02:00:00 +0800 CST",
                                            "2023/5/19 18:00",
                                            "19/05/2023 18:00",
                                            "5/19/23 6:00 PM",
                                            "19-May-2023 18:00:00",
                                            "Fri, May 19, 2023 6:00:00 pm",
                                            "2023年5月19日 下午6:00",
                                            "45065.75",
                                            "1684519200",
                                            "1684519200000"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        date_order order = DATE_ORDER_UNKNOWN;
        zoned_moment time;
        assert_int_equal(cell_to_time(slice_of(spellings[i]), &order, &time), CELL_OK);
        assert_string_equal(moment_text(time.when).text, "2023-05-19 18:00:00 UTC");
        assert_int_not_equal(order, DATE_ORDER_IN_DOUBT);
    }
}

TEST(a_date_against_the_order_of_its_column_is_refused)
{
    date_order order = DATE_ORDER_MONTH_FIRST;
    zoned_moment time;
    assert_int_equal(cell_to_time(SLICE("19/05/2023 18:00"), &order, &time), CELL_BAD);
    assert_int_equal(cell_to_time(SLICE("20:49.1"), &order, &time), CELL_BAD);
}

TEST(a_keyword_loses_its_dress)
{
    assert_string_equal(cell_to_keyword(SLICE("Add\u00a0 Index /* ingest */")).text, "add index");
    assert_string_equal(cell_to_keyword(SLICE("<b>**ｓｙｎｃｅｄ**</b>.&nbsp;")).text, "synced");
}

RUN_TESTS(cmocka_unit_test(numbers_are_read_or_refused_never_guessed), cmocka_unit_test(one_time_in_many_spellings),
          cmocka_unit_test(a_date_against_the_order_of_its_column_is_refused),
          cmocka_unit_test(a_keyword_loses_its_dress))
