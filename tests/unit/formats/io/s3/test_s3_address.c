/* Addresses and signatures, as pure functions: no request is sent. */
#include "formats/io/s3/s3_signature.h"
#include "tests/support/support.h"

static char *empty_environment(const char *name)
{
    (void)name;
    return NULL;
}

static char *full_environment(const char *name)
{
    static char *const variables[][2] = {{"AWS_ACCESS_KEY", "id"},
                                         {"AWS_SECRET_KEY", "secret"},
                                         {"AWS_SESSION_TOKEN", "token"},
                                         {"AWS_DEFAULT_REGION", "eu-west-1"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (text_equal(variables[i][0], name))
            return variables[i][1];
    return NULL;
}

static s3_address parse(const char *url, environment_reader *environment, arena *memory)
{
    s3_address address;
    error err;
    assert_ok(s3_address_parse(url, environment, memory, &address, &err), &err);
    return address;
}

TEST(each_url_leads_where_br_would_go)
{
    static const char *const cases[][2] = {
        {"s3://b", "https://s3.us-east-1.amazonaws.com/b/"},
        {"s3://b/day_key=5", "https://s3.us-east-1.amazonaws.com/b/day_key=5/"},
        {"s3://b//x/y%20z/?region=cn-north-1", "https://s3.cn-north-1.amazonaws.com.cn/b/x/y z/"},
        {"s3://b/x?Force_Path_Style=false&region=r&region=later", "https://b.s3.r.amazonaws.com/x/"},
        {"s3://b/x?endpoint=http%3A%2F%2Fstore.example:9000/base/&unknown=1", "http://store.example:9000/base/b/x/"},
        {"s3://b/x?endpoint=https://store.example&provider=alibaba", "https://b.store.example/x/"},
        {"s3://b/x?endpoint=http://127.0.0.1:9000&force-path-style=false", "http://127.0.0.1:9000/b/x/"},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        s3_address address = parse(cases[i][0], empty_environment, &memory);
        s3_location at = s3_locate(&address, &memory);
        assert_string_equal(arena_printf(&memory, "%s://%s%s/%s", at.scheme, at.host, at.path, address.prefix),
                            cases[i][1]);
        assert_null(address.access_key);
    }
    arena_free(&memory);
}

TEST(the_url_outranks_the_environment)
{
    arena memory = {0};
    s3_address address = parse("s3://b/x", full_environment, &memory);
    assert_string_equal(address.session_token, "token");
    assert_string_equal(address.region, "eu-west-1");

    address = parse("s3://b/x?access-key=a&secret-access-key=b+c%2Fd=", full_environment, &memory);
    assert_string_equal(address.secret_key, "b+c/d=");
    assert_null(address.session_token);
    assert_string_equal(address.name, "s3://b/x");
    arena_free(&memory);
}

TEST(a_bad_url_is_refused_without_its_secret)
{
    static const char *const urls[] = {
        "s3://?secret-access-key=hush",
        "s3://user:hush@b/x",
        "s3://b/x&secret-access-key=hush",
        "s3://b/x?secret-access-key=hush",
        "s3://b/x?endpoint=store.example",
        "s3://b/x?endpoint=http://user:hush@store.example",
        "s3://b/x?region=a/hush",
        "s3://b/x?access-key=a%0Ahush&secret-access-key=hush",
        "ks3://b/x",
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        s3_address address;
        error err;
        assert_int_equal(s3_address_parse(urls[i], empty_environment, &memory, &address, &err), ST_USAGE);
        assert_null(strstr(err.text, "hush"));
    }
    arena_free(&memory);
}

/* The listing example of the S3 reference, with its published example key. */
TEST(the_signature_is_the_one_that_aws_documents)
{
    arena memory = {0};
    s3_address address = {
        .region = "us-east-1", .access_key = "id", .secret_key = "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"};
    s3_signed_parts request = {"examplebucket.s3.amazonaws.com", "/", "max-keys=2&prefix=J", "20130524T000000Z"};
    assert_string_equal(s3_authorization(&address, &request, &memory),
                        "AWS4-HMAC-SHA256 Credential=id/20130524/us-east-1/s3/aws4_request, "
                        "SignedHeaders=host;x-amz-content-sha256;x-amz-date, "
                        "Signature=34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7");
    arena_free(&memory);
}

RUN_TESTS(cmocka_unit_test(each_url_leads_where_br_would_go), cmocka_unit_test(the_url_outranks_the_environment),
          cmocka_unit_test(a_bad_url_is_refused_without_its_secret),
          cmocka_unit_test(the_signature_is_the_one_that_aws_documents))
