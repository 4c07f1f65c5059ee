/* Text from an input stays text, and secrets stay out. */
#include "formats/base/quote.h"
#include "formats/base/redact.h"
#include "tests/support/support.h"

static void assert_quoted(void (*put)(buf *, slice), const char *text, const char *expected)
{
    buf out = {0};
    put(&out, slice_of(text));
    assert_string_equal(buf_text(&out), expected);
    buf_free(&out);
}

TEST(each_language_gets_its_own_escapes)
{
    const char *hostile = "<a'\"&\n\x1b[2J\xc2\x9b\xff订";
    assert_quoted(quote_put_terminal, hostile, "<a'\"&\\n\\x1b[2J\\u009b\\xff订");
    assert_quoted(quote_put_markup, hostile, "&lt;a&#39;&quot;&amp;\\n\\x1b[2J\\u009b\\xff订");
    assert_quoted(quote_put_json, hostile, "\"<a'\\\"&\\n\\u001b[2J\\u009b\xef\xbf\xbd订\"");
}

TEST(a_name_is_one_word_to_the_shell_and_to_sql)
{
    arena a = {0};
    assert_string_equal(quote_shell(&a, "shop.orders"), "shop.orders");
    assert_string_equal(quote_shell(&a, ""), "''");
    assert_string_equal(quote_shell(&a, "!a.$(b)'c"), "'!a.$(b)'\\''c'");
    assert_string_equal(quote_shell(&a, "a\n'b"), "$'a\\x0a\\x27b'");
    assert_string_equal(quote_sql_table(&a, "d`b", "t"), "`d``b`.`t`");
    assert_string_equal(quote_sql_string(&a, "a'b\\"), "'a''b\\\\'");
    arena_free(&a);
}

TEST(secrets_are_removed_wherever_they_stand)
{
    static const char *const cases[][2] = {
        {"[crypter.key=0123abcd] [crypter.method=aes128-ctr]", "[crypter.key=<redacted>] [crypter.method=aes128-ctr]"},
        {"br --log.crypter.key 0123abcd --db x", "br --log.crypter.key <redacted> --db x"},
        {"br --crypter.key \\\n  '01 23' -f x", "br --crypter.key \\\n  '<redacted>' -f x"},
        {"[\"--crypter.key\", \"0123\"]", "[\"--crypter.key\", \"<redacted>\"]"},
        {"s3://b/p?access-key=AK&Secret_Access_Key=a/b+c&region=x",
         "s3://b/p?access-key=<redacted>&Secret_Access_Key=<redacted>&region=x"},
        {"s3://b?session-token%3Dabc", "s3://b?session-token%3D<redacted>"},
        {"azure://c?sas-token=sv%3D1&sig=abc", "azure://c?sas-token=<redacted>&sig=<redacted>"},
        {"{\"crypter.key\":\"0123\",\"a\":1}", "{\"crypter.key\":\"<redacted>\",\"a\":1}"},
        {"[c=\"{\\\"password\\\":\\\"a \\\\\\\"b\\\",\\\"port\\\":1}\"]",
         "[c=\"{\\\"password\\\":\\\"<redacted>\\\",\\\"port\\\":1}\"]"},
        {"AWS_SECRET_ACCESS_KEY=abc br", "AWS_SECRET_ACCESS_KEY=<redacted> br"},
        {"password = \"a b\"", "password = \"<redacted>\""},
        {"mysql://root:p@ss@host:4000/?a=b", "mysql://root:<redacted>@host:4000/?a=b"},
        {"dsn root:pw@tcp(host:4000)/", "dsn root:<redacted>@tcp(host:4000)/"},
        {"CREATE USER u IDENTIFIED WITH 'x' BY 'it''s' REQUIRE SSL",
         "CREATE USER u IDENTIFIED WITH 'x' BY '<redacted>' REQUIRE SSL"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_quoted(redact_put, cases[i][0], cases[i][1]);
        assert_quoted(redact_put, cases[i][1], cases[i][1]);
    }
}

TEST(what_only_resembles_a_secret_stays)
{
    static const char *const harmless[] = {
        "--crypter.key-file=/etc/key",
        "[startKey=7480] [token-limit=1000]",
        "http://pd:2379/pd",
        "PRIMARY KEY (`password`)",
        "`token` varchar(20)",
        "give --crypter.key or --crypter.key-file",
        "--crypter.key needs a value: HEX",
        "auth.access_token: the table exists",
        "secret/br.log:12: entry too large",
    };
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        assert_quoted(redact_put, harmless[i], harmless[i]);
}

RUN_TESTS(cmocka_unit_test(each_language_gets_its_own_escapes),
          cmocka_unit_test(a_name_is_one_word_to_the_shell_and_to_sql),
          cmocka_unit_test(secrets_are_removed_wherever_they_stand),
          cmocka_unit_test(what_only_resembles_a_secret_stays))
