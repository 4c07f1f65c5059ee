#include "formats/text/encoding.h"
#include "tests/support/support.h"

/* Repeats both texts, so that pieces end at every place inside a character. */
static void assert_converts(stream *(*open_stage)(stream *in), slice start, slice from, slice to)
{
    enum { REPEATS = 150000 };
    buf input = {0}, expected = {0}, output = {0};
    buf_put(&input, start);
    for (size_t i = 0; i < REPEATS; i++) {
        buf_put(&input, from);
        buf_put(&expected, to);
    }
    error err;
    stream *in = stream_from_memory(buf_slice(&input)), *stage = open_stage(in);
    assert_ok(stream_read_all(stage, SIZE_MAX, &output, &err), &err);
    assert_true(slice_equal(buf_slice(&output), buf_slice(&expected)));
    stream_close(stage);
    stream_close(in);
    buf_free(&input);
    buf_free(&expected);
    buf_free(&output);
}

TEST(utf16_in_either_byte_order)
{
    assert_converts(encoding_from_utf16, SLICE("\xff\xfe"), SLICE("a\0\x3d\xd8\x00\xde"), SLICE("a😀"));
    assert_converts(encoding_from_utf16, SLICE("\xfe\xff"), SLICE("\x88\x68\xd8\x3d\0\n"), SLICE("表\ufffd\n"));
    assert_true(encoding_is_utf16(SLICE("J\0O\0B\0_\0I\0D\0\t\0D\0")));
    assert_false(encoding_is_utf16(SLICE("JOB_ID\tDB_NAME\tTABLE_NAME")));
}

TEST(gbk_is_decoded_and_other_text_is_left_alone)
{
    assert_converts(encoding_to_plain, SLICE(""), SLICE("\xb6\xa9\xb5\xa5\x81\x7c\n"), SLICE("订单亅\n"));
    assert_converts(encoding_to_plain, SLICE("\xef\xbb\xbf"), SLICE("订单é"), SLICE("订单é"));
    assert_converts(encoding_to_plain, SLICE(""), SLICE("cr\xe8me\n"), SLICE("cr\xe8me\n"));
}

TEST(colours_go_and_a_lone_cr_ends_a_line)
{
    assert_converts(encoding_to_plain, SLICE(""), SLICE("\x1b[1;31mab\x1b[0m\r"), SLICE("ab\n"));
    assert_converts(encoding_to_plain, SLICE(""), SLICE("a\rb\n"), SLICE("a\rb\n"));
}

RUN_TESTS(cmocka_unit_test(utf16_in_either_byte_order), cmocka_unit_test(gbk_is_decoded_and_other_text_is_left_alone),
          cmocka_unit_test(colours_go_and_a_lone_cr_ends_a_line))
