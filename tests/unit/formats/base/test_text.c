/* Slices, UTF-8, interning, and numbers and times as text. */
#include "formats/base/id_map.h"
#include "formats/base/intern.h"
#include "formats/base/moment.h"
#include "formats/base/utf8.h"
#include "tests/support/support.h"

TEST(numbers_must_be_whole_and_fit)
{
    uint64_t natural = 0;
    int64_t integer = 0;
    assert_true(slice_to_u64(SLICE("18446744073709551615"), &natural) && natural == UINT64_MAX);
    assert_true(slice_to_i64(SLICE("-9223372036854775808"), &integer) && integer == INT64_MIN);
    assert_false(slice_to_u64(SLICE("18446744073709551616"), &natural));
    assert_false(slice_to_i64(SLICE("9223372036854775808"), &integer));
    assert_false(slice_to_i64(SLICE("-"), &integer) || slice_to_i64(SLICE(""), &integer) ||
                 slice_to_i64(SLICE("1.5"), &integer));
}

TEST(splitting_keeps_empty_parts_but_not_a_final_one)
{
    buf joined = {0};
    slice part;
    for (slice rest = SLICE("a,,b,"); slice_split(&rest, ',', &part);)
        buf_printf(&joined, "[%.*s]", SLICE_ARG(part));
    assert_string_equal(buf_text(&joined), "[a][][b]");
    buf_free(&joined);
}

TEST(malformed_utf8_is_refused)
{
    static const char *const malformed[] = {"\x80",         "\xc0\xaf",         "\xe0\x80\xaf",
                                            "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe4\xb8"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_false(utf8_is_valid(slice_of(malformed[i])));
    assert_true(utf8_is_valid(SLICE("aé订😀")));
    assert_slice_is(utf8_clip(SLICE("a订单"), 5), "a订");
    assert_int_equal(utf8_width(SLICE("a订单")), 5);
}

TEST(equal_strings_are_interned_once)
{
    string_pool pool = {0};
    const char *first = intern(&pool, SLICE("orders"));
    for (int i = 0; i < 5000; i++)
        intern(&pool, slice_of(human_number((uint64_t)i).text));
    assert_ptr_equal(intern(&pool, SLICE("orders")), first);
    assert_ptr_equal(intern_find_lower(&pool, SLICE("ORDERS")), first);
    assert_null(intern_find(&pool, SLICE("order")));
    assert_string_equal(intern_lower(&pool, SLICE("ÉTÉ_Ωμ_Я")), "été_ωμ_я");
    assert_string_equal(intern(&pool, SLICE("a\0b")), "a" UTF8_REPLACEMENT "b");
    string_pool_free(&pool);
}

TEST(an_id_map_keeps_the_latest_row)
{
    id_map map = {0};
    for (int64_t id = -1000; id < 1000; id++)
        id_map_set(&map, id * 7, (uint32_t)(id + 1000));
    id_map_set(&map, 0, 42);
    assert_int_equal(id_map_get(&map, 0), 42);
    assert_int_equal(id_map_get(&map, -7000), 0);
    assert_int_equal(id_map_get(&map, 1), NO_ROW);
    id_map_free(&map);
}

TEST(sizes_are_read_and_written_as_people_do)
{
    static const struct {
        const char *text;
        uint64_t bytes;
    } sizes[] = {{"6291456", 6291456}, {"12MiB", 12 << 20}, {"1.5 GB", 3U << 29}, {"8m", 8 << 20}, {"7B", 7}};
    uint64_t bytes = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_true(human_parse_bytes(slice_of(sizes[i].text), &bytes) && bytes == sizes[i].bytes);
    static const char *const refused[] = {"", "MiB", "1.5", "12MiBs", "-1", "99999999999PiB"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(human_parse_bytes(slice_of(refused[i]), &bytes));

    assert_string_equal(human_number(6291456).text, "6,291,456");
    assert_string_equal(human_bytes(1048575).text, "1.0 MiB");
    assert_string_equal(human_count(1, "policy").text, "1 policy");
    assert_string_equal(human_count(2, "policy").text, "2 policies");
    assert_string_equal(human_count(1200, "batch").text, "1,200 batches");
    assert_string_equal(human_duration(125 * MICROS_PER_SECOND).text, "2m05s");
}

TEST(a_near_word_is_suggested_and_a_far_one_is_not)
{
    suggestion near = {.word = "tagret"};
    suggestion far = {.word = "colour"};
    static const char *const candidates[] = {"table", "target", "target-first-id"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        suggestion_consider(&near, candidates[i]);
        suggestion_consider(&far, candidates[i]);
    }
    assert_string_equal(near.best, "target");
    assert_null(far.best);
}

TEST(times_in_any_zone_give_one_moment)
{
    static const char *const spellings[] = {"2023/05/09 16:20:49.123 +08:00]", "2023-05-09T08:20:49.123000789Z]",
                                            "2023-05-09 03:50:49.123 -0430]", "20230509-08:20:49.123]"};
    zoned_moment parsed;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        slice text = slice_of(spellings[i]);
        assert_true(moment_take(&text, &parsed));
        assert_string_equal(moment_iso(parsed.when).text, "2023-05-09T08:20:49.123Z");
        assert_slice_is(text, "]");
    }
    assert_false(moment_take(&SLICE("2023-02-29 00:00:00"), &parsed));
    assert_true(moment_take(&SLICE("2024-02-29 00:00:00"), &parsed) && !parsed.has_zone);
    assert_string_equal(moment_iso(moment_from_tso(440689413714870273)).text, "2023-04-10T03:18:21.488Z");
}

TEST(durations_are_read_as_go_writes_them)
{
    int64_t micros = 0;
    assert_true(duration_parse(SLICE("1m2.5s"), &micros) && micros == 62500000);
    assert_true(duration_parse(SLICE("165.008µs"), &micros) && micros == 165);
    assert_true(duration_parse(SLICE("0"), &micros) && micros == 0);
    assert_false(duration_parse(SLICE("5"), &micros) || duration_parse(SLICE("9999999999h"), &micros));
}

RUN_TESTS(cmocka_unit_test(numbers_must_be_whole_and_fit),
          cmocka_unit_test(splitting_keeps_empty_parts_but_not_a_final_one),
          cmocka_unit_test(malformed_utf8_is_refused), cmocka_unit_test(equal_strings_are_interned_once),
          cmocka_unit_test(an_id_map_keeps_the_latest_row), cmocka_unit_test(sizes_are_read_and_written_as_people_do),
          cmocka_unit_test(a_near_word_is_suggested_and_a_far_one_is_not),
          cmocka_unit_test(times_in_any_zone_give_one_moment), cmocka_unit_test(durations_are_read_as_go_writes_them))
