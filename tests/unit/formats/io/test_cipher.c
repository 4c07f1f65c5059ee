#include "formats/io/cipher.h"
#include "tests/support/support.h"

/* NIST SP 800-38A, F.5.1: the counter's last byte carries between the two blocks. */
#define KEY "2b7e151628aed2a6abf7158809cf4f3c"
#define IV "\xf0\xf1\xf2\xf3\xf4\xf5\xf6\xf7\xf8\xf9\xfa\xfb\xfc\xfd\xfe\xff"
#define PLAIN "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51"
#define ENCRYPTED "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff"

TEST(decryption_can_start_at_any_offset)
{
    cipher_key key;
    error err;
    assert_ok(cipher_key_from_flags(&(cipher_flags){"--crypter", NULL, KEY, NULL}, &key, &err), &err);
    assert_string_equal(cipher_method_name(&key), "aes128-ctr");
    for (size_t offset = 0; offset < strlen(PLAIN) / 2; offset++) {
        buf bytes = {0};
        buf digits = {0};
        assert_true(buf_put_from_hex(&bytes, slice_from(SLICE(ENCRYPTED), 2 * offset)));
        cipher_apply(&key, IV, offset, bytes.ptr, bytes.len);
        buf_put_hex(&digits, buf_slice(&bytes));
        assert_string_equal(buf_text(&digits), &PLAIN[2 * offset]);
        buf_free(&bytes);
        buf_free(&digits);
    }
}

TEST(bad_flags_are_refused_without_showing_the_key)
{
    static const cipher_flags cases[] = {
        {"--crypter", "aes256-ctr", KEY, NULL},     {"--crypter", "aes128-ctr", NULL, NULL},
        {"--crypter", "aes128-ctr", KEY, "file"},   {"--crypter", "sm4-ctr", KEY, NULL},
        {"--crypter", "aes128-ctr", KEY "x", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cipher_key key;
        error err;
        assert_int_equal(cipher_key_from_flags(&cases[i], &key, &err), ST_USAGE);
        assert_null(strstr(err.text, KEY));
    }
}

RUN_TESTS(cmocka_unit_test(decryption_can_start_at_any_offset),
          cmocka_unit_test(bad_flags_are_refused_without_showing_the_key))
