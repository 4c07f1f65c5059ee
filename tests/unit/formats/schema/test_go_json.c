#include "formats/schema/go_json.h"
#include "tests/support/support.h"

TEST(each_character_takes_what_go_writes_for_it)
{
    static const struct {
        const char *text;
        size_t bytes;
    } cases[] = {
        {"/'\x7f=$", 5}, {"\"\\\n\r\t", 10},  {"\b\f\x01\x1f", 24}, {"<>&", 18},
        {"中😀", 7},      {"\xef\xbf\xbd", 3}, {"\u2028\u2029", 12}, {"\xff\xe4\xb8", 18},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buf padded = {0};
        buf_printf(&padded, "%s%40s", cases[i].text, "");
        assert_int_equal(go_json_text_bytes(slice_of(cases[i].text)), cases[i].bytes);
        assert_int_equal(go_json_text_bytes(buf_slice(&padded)), cases[i].bytes + 40);
        buf_free(&padded);
    }
}

TEST(doubles_are_spelt_as_go_spells_them)
{
    static const struct {
        double number;
        const char *json, *printed;
    } cases[] = {
        {0, "0", "0"},
        {-1.5, "-1.5", "-1.5"},
        {1200, "1200", "1200"},
        {0.1, "0.1", "0.1"},
        {0.0001, "0.0001", "0.0001"},
        {0.00001, "0.00001", "1e-05"},
        {1.5e-7, "1.5e-7", "1.5e-07"},
        {18446744073709551615.0, "18446744073709552000", "18446744073709552000"},
        {1e21, "1e+21", "1e+21"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(go_json_float(cases[i].number).text, cases[i].json);
        assert_string_equal(go_printed_float(cases[i].number).text, cases[i].printed);
    }
}

RUN_TESTS(cmocka_unit_test(each_character_takes_what_go_writes_for_it),
          cmocka_unit_test(doubles_are_spelt_as_go_spells_them))
