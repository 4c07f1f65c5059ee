#include "formats/base/hash_index.h"
#include "formats/io/spool.h"
#include "tests/support/support.h"

static void add(spool *s, const char *name, slice bytes)
{
    error err;
    stream *content = stream_from_memory(bytes);
    assert_ok(spool_add(s, name, content, &err), &err);
    stream_close(content);
}

static void assert_reads(source *src, const char *name, uint64_t offset, slice expected)
{
    error err;
    stream *file = NULL;
    buf bytes = {0};
    assert_ok(source_open(src, name, offset, &file, &err), &err);
    assert_ok(stream_read_all(file, SIZE_MAX, &bytes, &err), &err);
    assert_true(slice_equal(buf_slice(&bytes), slice_from(expected, offset)));
    buf_free(&bytes);
    stream_close(file);
}

TEST(files_read_back_from_memory_and_from_disk)
{
    buf noise = {0};
    for (uint64_t i = 0; noise.len < SPOOL_MEMORY_BYTES + 1000000; i++)
        buf_put(&noise, (slice){(const char *)&(uint64_t){hash_number(i)}, sizeof i});
    spool *s = spool_new("test");
    add(s, "b", SLICE("replaced"));
    add(s, "empty", SLICE(""));
    add(s, "a/noise", buf_slice(&noise));
    add(s, "b", SLICE("after the overflow"));
    spool_add_name(s, "listed", 7);
    source *src = spool_finish(s);

    assert_reads(src, "b", 0, SLICE("after the overflow"));
    assert_reads(src, "empty", 0, SLICE(""));
    const uint64_t offsets[] = {0, SPOOL_MEMORY_BYTES - 1, SPOOL_MEMORY_BYTES, noise.len, noise.len + 1};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        assert_reads(src, "a/noise", offsets[i], buf_slice(&noise));

    error err;
    stream *file = NULL;
    assert_int_equal(source_open(src, "listed", 0, &file, &err), ST_UNSUPPORTED);
    assert_int_equal(source_open(src, "a", 0, &file, &err), ST_NOT_FOUND);
    source_close(src);
    buf_free(&noise);
}

RUN_TESTS(cmocka_unit_test(files_read_back_from_memory_and_from_disk))
