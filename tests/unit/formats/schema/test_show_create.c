#include "formats/base/utf8.h"
#include "formats/schema/show_create.h"
#include "tests/support/schema_support.h"

#include <glob.h>

static arena memory;

static moment eight_hours_east(moment utc)
{
    return utc + MICROS_PER_MINUTE * 8 * 60;
}

static const char *text_of(const table_digest *table, release r, unsigned options)
{
    buf text = {0};
    show_create(table->info, dialect_of(r, options), eight_hours_east, &text);
    return buf_finish(&text, &memory);
}

/* The text under the heading that names `r`, or `earlier` if none does. */
static slice expected_text(slice golden, release r, slice earlier)
{
    buf text = {0};
    bool named = false;
    for (slice line; slice_split(&golden, '\n', &line);) {
        if (slice_take(&line, "-- ")) {
            named = false;
            for (slice word; slice_split(&line, ' ', &word);)
                named |= slice_is(word, release_text(r).text);
            continue;
        }
        for (size_t i = 0; named && i < line.len; i++) {
            char *end = NULL;
            if (line.ptr[i] == '{')
                utf8_put(&text, (uint32_t)strtoul(line.ptr + i + 1, &end, 16));
            else
                buf_put_byte(&text, line.ptr[i]);
            i = end ? (size_t)(end - line.ptr) : i;
        }
        buf_put_text(&text, named ? "\n" : "");
    }
    size_t length = text.len;
    const char *kept = buf_finish(&text, &memory);
    return length ? (slice){kept, length - 1} : earlier;
}

static void for_each_golden_table(void (*check)(const char *path))
{
    glob_t found;
    assert_int_equal(glob(GOLDEN_TABLES "*.json", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check(found.gl_pathv[i]);
    globfree(&found);
}

static void check_texts(const char *path)
{
    const table_digest *table = digest_of_file(path);
    slice golden = read_test_file(arena_printf(&memory, "%.*ssql", (int)strlen(path) - 4, path), &memory);
    slice expected = {0};
    buf text = {0};
    for (release r = {0}; next_release(&r); text.len = 0) {
        expected = expected_text(golden, r, expected);
        show_create(table->info, dialect_of(r, 0), eight_hours_east, &text);
        if (!slice_equal(buf_slice(&text), expected))
            fail_msg("%s on %s:\n%s", path, release_text(r).text, buf_text(&text));
    }
    buf_free(&text);
}

TEST(each_release_writes_its_own_text)
{
    for_each_golden_table(check_texts);
}

static void check_measure(const char *path)
{
    const table_digest *table = digest_of_file(path);
    for (release r = {0}; next_release(&r);)
        assert_measure_fits_text(table, r);
}

TEST(the_measure_equals_the_text_on_every_release)
{
    for_each_golden_table(check_measure);
}

TEST(old_collations_change_the_default_of_gbk)
{
    const table_digest *table =
        digest_of("{'name':'t','charset':'gbk','collate':'gbk_bin','cols':[{'name':'a','state':5,"
                  "'type':{'Tp':252,'Flag':4096,'Charset':'gbk','Collate':'gbk_bin'}}]}");
    assert_non_null(strstr(text_of(table, RELEASE(6, 5, 2), 0), "`a` text COLLATE gbk_bin\n"));
    assert_non_null(strstr(text_of(table, RELEASE(6, 5, 2), DIALECT_OLD_COLLATIONS), "`a` text\n"));
    assert_measure_fits_text(table, RELEASE(6, 5, 2));
}

static uint64_t query_bytes_with_default(const char *keys)
{
    const char *json = arena_printf(
        &memory, "{'name':'t','cols':[{'name':'a','state':5,'type':{'Tp':7,'Decimal':3,'Charset':'binary'},%s}]}",
        keys);
    dialect br = dialect_of(RELEASE(8, 5, 3), 0);
    return table_measure_sizes(&digest_of(json)->measure, br, br).query;
}

TEST(a_timestamp_expression_is_counted_as_the_time_that_it_gives)
{
    assert_int_equal(query_bytes_with_default("'default':'f()','default_is_expr':true"),
                     query_bytes_with_default("'default':'2020-01-02 03:04:05.678'"));
}

static void assert_shared_table(const char *name, release r, unsigned options, const char *expected)
{
    const char *path = shared_data_path(arena_printf(&memory, "upstream/tableinfo/%s.json", name), &memory);
    const char *text = text_of(digest_of_file(path), r, options);
    if (!strstr(text, expected))
        fail_msg("%s gave:\n%s", name, text);
}

TEST(tables_from_upstream_tests_read_as_described)
{
    const release old = RELEASE(6, 5, 2);
    const release new = RELEASE(8, 5, 6);
    assert_shared_table("v8.5.6-minimal", new, 0,
                        "CREATE TABLE `minimal` (\n  `id` bigint NOT NULL,\n  `v` bigint NOT NULL,\n"
                        "  PRIMARY KEY (`id`) /*T![clustered_index] CLUSTERED */\n)");
    assert_shared_table("v8.5.6-minimal", new, DIALECT_INTEGER_WIDTHS, "`v` bigint(20) NOT NULL,");
    assert_shared_table("v8.5.6-shapes", new, 0,
                        "`big` bigint unsigned NOT NULL,\n  `ratio` double NOT NULL,\n  `tag` char(8) NOT NULL,\n"
                        "  `name` varchar(32) NOT NULL,\n  `price` decimal(10,2) NOT NULL,");
    assert_shared_table("tiflash-replica", old, 0, "(\n  `t` int(11) DEFAULT NULL\n)");
    assert_shared_table("binary-origin-default", old, 0, "(\n  `t` binary(4) NOT NULL\n)");
    assert_shared_table("clustered-composite", old, 0, "PRIMARY KEY (`A`,`C`) /*T![clustered_index] CLUSTERED */");
    assert_shared_table("range-partition-old", old, 0,
                        "\nPARTITION BY RANGE (`i`)\n(PARTITION `p0` VALUES LESS THAN (0),\n"
                        " PARTITION `p1` VALUES LESS THAN (100))");
}

RUN_TESTS(cmocka_unit_test(each_release_writes_its_own_text),
          cmocka_unit_test(the_measure_equals_the_text_on_every_release),
          cmocka_unit_test(old_collations_change_the_default_of_gbk),
          cmocka_unit_test(a_timestamp_expression_is_counted_as_the_time_that_it_gives),
          cmocka_unit_test(tables_from_upstream_tests_read_as_described))
