#include "formats/base/memory.h"
#include "formats/log/reader.h"
#include "tests/support/support.h"

#define TIME "[2023/05/09 16:20:49.123 +08:00] "
#define HEAD TIME "[INFO] [a.go:1] "

static const log_pattern patterns[] = {
    {{"wanted message", 14}, LOG_EXACT, 0}, {{"wanted", 6}, LOG_PREFIX, 1},          {{"inside", 6}, LOG_CONTAINS, 2},
    {{"Error: ", 7}, LOG_LOOSE, 3},         {{"frequent", 8}, LOG_EXACT, 4, "rare"},
};

typedef struct {
    slice rest;
    size_t step;
} trickle;

static status read_trickle(void *state, char *into, size_t room, size_t *got, error *err)
{
    (void)err;
    trickle *t = state;
    *got = MIN_OF(MIN_OF(room, t->step), t->rest.len);
    memcpy(into, t->rest.ptr, *got);
    t->rest = slice_from(t->rest, *got);
    return ST_OK;
}

static void put_entry(buf *out, const log_entry *entry, size_t id)
{
    buf scratch = {0};
    buf_printf(out, "%zu@%d", id, (int)entry->line);
    if (entry->is_loose)
        buf_printf(out, " %.*s", SLICE_ARG(entry->text));
    for (const log_pair *field = entry->fields; field < entry->fields + entry->field_count; field++) {
        slice value = log_atom_text(&field->value, &scratch);
        slice tail = slice_from(value, value.len > 40 ? value.len - 8 : 0);
        buf_printf(out, " %.*s=%.*s%s", SLICE_ARG(field->key.raw), SLICE_ARG(tail), field->value.is_cut ? "~" : "");
    }
    buf_put_byte(out, '|');
    buf_free(&scratch);
}

static void assert_reads_in_steps(slice text, size_t step, const char *expected)
{
    static const stream_kind trickling = {read_trickle, NULL};
    log_matcher *matcher = NEW(log_matcher);
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        log_matcher_add(matcher, patterns[i]);
    trickle source = {text, step};
    log_reader reader = {.lines.in = stream_new(&trickling, &source), .sieve.matcher = matcher};
    buf found = {0};
    log_entry entry;
    error err;
    for (size_t id; log_reader_next(&reader, &entry, &id, &err) == ST_OK;)
        put_entry(&found, &entry, id);
    assert_string_equal(buf_text(&found), expected);
    buf_free(&found);
    stream_close(reader.lines.in);
    log_reader_free(&reader);
    log_matcher_free(matcher);
    free(matcher);
}

/* Where the stream's windows end must not matter. */
static void assert_reads(const char *text, const char *expected)
{
    for (size_t step = 1; step < 2 * strlen(text); step *= 3)
        assert_reads_in_steps(slice_of(text), step, expected);
}

TEST(the_longest_pattern_wins_whatever_the_case)
{
    assert_reads(HEAD "[\"[ddl] Wanted message.\"]\n" HEAD "[\"wanted too\"]\n" HEAD "[\"an inside job\"]\n" HEAD
                      "[other] [key=wanted]\n",
                 "0@1|1@2|2@3|");
}

TEST(values_are_decoded_and_keys_may_repeat)
{
    assert_reads(HEAD "[wanted] [a=] [\"b c\"=\"x\\\"] [y\\\\\"] [a=\"\\u0041\\ud83d\\ude00\\t\"]",
                 "1@1 a= b c=x\"] [y\\ a=A\xf0\x9f\x98\x80\t|");
}

TEST(a_cut_value_says_so_and_spares_the_next_record)
{
    assert_reads(HEAD "[wanted] [a=\"cut\n" HEAD "[wanted] [b=12" HEAD "[wanted] [c=\"cut " HEAD "[\"wanted\"] [d=1]",
                 "1@1 a=cut~|1@2 b=12~|1@2 c=cut ~|1@2 d=1|");
}

TEST(a_record_glued_to_a_known_unwanted_one_is_found)
{
    assert_reads(HEAD "[\"some other message\"] [a=1]\n" HEAD "[\"some other message\"] [a=2]" HEAD "[wanted]\n",
                 "1@2|");
}

TEST(skimming_keeps_count_and_misses_no_glued_record)
{
    for (int padding = 0; padding < 150; padding++) {
        buf text = {0};
        for (int line = 1; line <= 6; line++)
            buf_printf(&text, HEAD "[\"some other message\"] [a=%*d]%s\n", padding, line,
                       line == 4 ? HEAD "[wanted]" : "");
        buf_put_text(&text, HEAD "[wanted]");
        assert_reads_in_steps(buf_slice(&text), text.len, "1@4|1@7|");
        buf_free(&text);
    }
}

TEST(any_part_of_the_header_may_be_missing)
{
    assert_reads("49.123 +08:00] [INFO] [a.go:1] [wanted]\n[a.go:1] [wanted]\n[\"wanted\"] [a=1]\n[wanted]\n",
                 "1@1|1@2|1@3 a=1|");
}

TEST(curly_quotes_and_wide_brackets_are_repaired_outside_strings)
{
    assert_reads("\xef\xbc\xbb"
                 "a.go:1\xef\xbc\xbd [\xe2\x80\x9cwanted message\xe2\x80\x9d] [a=\"\xe2\x80\x9c\"]",
                 "0@1 a=\xe2\x80\x9c|");
}

TEST(json_keeps_what_precedes_a_cut_and_other_json_is_no_record)
{
    assert_reads("{\"level\":\"warn\",\"msg\":\"wanted\"}\n"
                 "{\"level\":\"INFO\",\"message\":\"wanted\",\"message\":[1,\"]\"],\"b\":\"cu",
                 "1@2 message=[1,\"]\"] b=cu~|");
}

TEST(the_old_format_is_read)
{
    assert_reads("2019/01/24 18:08:52 server.go:248: \x1b[0;31m[error] wanted: cause\x1b[0m\n", "1@1|");
}

TEST(console_output_goes_on_only_where_it_is_indented_or_wrapped)
{
    assert_reads("Error: a\nb\nError: c\n\td\n" HEAD "[wanted] [a=\"cut\nError: e\n",
                 "3@1 Error: a|3@3 Error: c\td|1@5 a=cut~|3@6 Error: e|");
}

TEST(a_frequent_message_is_wanted_only_with_its_text)
{
    assert_reads(HEAD "[frequent] [a long key=1]\n" HEAD "[frequent] [a long key=rare]\n", "4@2 a long key=rare|");
}

TEST(a_line_past_the_limit_keeps_the_end_of_each_field)
{
    buf text = {0};
    buf_put_text(&text, HEAD "[wanted]");
    for (int field = 0; field < 2; field++) {
        buf_printf(&text, " [f%d=\"", field);
        for (size_t i = 0; i < LOG_LONGEST_LINE / 4; i++)
            buf_put_text(&text, "\\\"\\\\x");
        buf_printf(&text, ": cause %d\"]", field);
    }
    buf_put_text(&text, " [last=1]\n" HEAD "[wanted]\n");
    assert_reads_in_steps(buf_slice(&text), 100001, "1@1 f0= cause 0 f1= cause 1 last=1|1@2|");
    buf_free(&text);
}

RUN_TESTS(cmocka_unit_test(the_longest_pattern_wins_whatever_the_case),
          cmocka_unit_test(values_are_decoded_and_keys_may_repeat),
          cmocka_unit_test(a_cut_value_says_so_and_spares_the_next_record),
          cmocka_unit_test(a_record_glued_to_a_known_unwanted_one_is_found),
          cmocka_unit_test(skimming_keeps_count_and_misses_no_glued_record),
          cmocka_unit_test(any_part_of_the_header_may_be_missing),
          cmocka_unit_test(curly_quotes_and_wide_brackets_are_repaired_outside_strings),
          cmocka_unit_test(json_keeps_what_precedes_a_cut_and_other_json_is_no_record),
          cmocka_unit_test(the_old_format_is_read),
          cmocka_unit_test(console_output_goes_on_only_where_it_is_indented_or_wrapped),
          cmocka_unit_test(a_frequent_message_is_wanted_only_with_its_text),
          cmocka_unit_test(a_line_past_the_limit_keeps_the_end_of_each_field))
