#include "formats/io/decompress.h"
#include "formats/io/expansion.h"
#include "formats/io/read_ahead.h"
#include "formats/io/source.h"
#include "tests/support/support.h"

#include <zstd.h>

/* Gives `length` bytes of a pattern in pieces of `piece`, and then `ending`. */
typedef struct {
    size_t offset, length, piece;
    status ending;
} pattern;

static char pattern_byte(size_t offset)
{
    return (char)(offset % 11 == 10 ? '\n' : 'a' + offset % 23);
}

static status read_pattern(void *state, char *into, size_t room, size_t *got, error *err)
{
    pattern *p = state;
    *got = MIN_OF(MIN_OF(room, p->piece), p->length - p->offset);
    for (size_t i = 0; i < *got; i++)
        into[i] = pattern_byte(p->offset++);
    return *got || p->ending == ST_OK ? ST_OK : error_set(err, p->ending, "the disk failed");
}

static const stream_kind pattern_kind = {read_pattern, NULL};

TEST(lines_are_whole_however_the_bytes_arrive)
{
    error err;
    slice line;
    stream *s = stream_new(&pattern_kind, &(pattern){.length = 25, .piece = 3});
    assert_ok(stream_next_line(s, 11, &line, &err), &err);
    assert_slice_is(line, "abcdefghij\n");
    assert_int_equal(stream_next_line(s, 10, &line, &err), ST_LIMIT);
    assert_ok(stream_next_line(s, 11, &line, &err), &err);
    assert_ok(stream_next_line(s, 11, &line, &err), &err);
    assert_slice_is(line, "wab");
    assert_int_equal(stream_next_line(s, 11, &line, &err), ST_END);
    assert_int_equal(stream_offset(s), 25);
    stream_close(s);
}

TEST(a_failure_comes_after_the_bytes_before_it_with_or_without_a_thread)
{
    static const size_t lengths[] = {0, 5, 1 << 20, (3 << 20) + 7, 4 << 20};
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        pattern wanted = {.length = lengths[i / 2], .piece = 70001, .ending = i % 2 ? ST_IO : ST_OK};
        stream *inner = stream_new(&pattern_kind, &wanted);
        stream *ahead = stream_read_ahead(inner);
        error err;
        buf bytes = {0};
        slice window;
        for (size_t step = 0; stream_peek(ahead, step % 3 ? 1 : 200000, &window, &err) == ST_OK && window.len; step++) {
            slice used = slice_head(window, step % 2 ? window.len : window.len / 2);
            buf_put(&bytes, used);
            stream_consume(ahead, used.len);
        }
        assert_int_equal(stream_read_all(ahead, SIZE_MAX, &bytes, &err), wanted.ending);
        assert_int_equal(stream_drain(ahead, &err), wanted.ending);

        size_t matching = 0;
        while (matching < bytes.len && bytes.ptr[matching] == pattern_byte(matching))
            matching++;
        assert_int_equal(matching, wanted.length);
        buf_free(&bytes);
        stream_close(ahead);
        stream_close(inner);
    }
}

static status decompress(slice packed, buf *out)
{
    error err;
    stream *raw = stream_from_memory(packed);
    stream *plain = stream_decompress(raw, packed);
    out->len = 0;
    status st = stream_read_all(plain, SIZE_MAX, out, &err);
    stream_close(plain);
    stream_close(raw);
    return st;
}

TEST(frames_in_a_row_are_joined_and_a_cut_one_is_corrupt)
{
    char packed[128];
    size_t first = ZSTD_compress(packed, sizeof packed, "one ", 4, 1);
    size_t both = first + ZSTD_compress(packed + first, sizeof packed - first, "two", 3, 1);
    buf text = {0};
    assert_int_equal(decompress((slice){packed, both}, &text), ST_OK);
    assert_string_equal(buf_text(&text), "one two");
    for (size_t cut = 4; cut < both; cut++)
        assert_int_equal(decompress((slice){packed, cut}, &text), cut == first ? ST_OK : ST_CORRUPT);
    buf_free(&text);
}

TEST(unpacking_stops_at_the_bound_that_the_stored_size_sets)
{
    static const uint64_t bound = (UINT64_C(4) << 30) + UINT64_C(500) * 1000;
    for (uint64_t room = 500; room <= 2000; room *= 4) {
        expansion total = {.stored = 1000, .unpacked = bound - room};
        stream *inner = stream_new(&pattern_kind, &(pattern){.length = 1000, .piece = 100});
        stream *counted = stream_count_unpacked(inner, &total);
        error err;
        assert_int_equal(stream_drain(counted, &err), room < 1000 ? ST_LIMIT : ST_OK);
        stream_close(counted);
        stream_close(inner);
    }
}

TEST(no_name_leads_outside_a_source)
{
    error err;
    source *root = NULL;
    assert_ok(source_open_folder(RECORDED, &root, &err), &err);
    source *backup = source_below(root, "backups/small");
    uint64_t size = 0;
    assert_ok(source_size(backup, "backupmeta", &size, &err), &err);
    assert_int_equal(source_size(backup, "../small/backupmeta", &size, &err), ST_CORRUPT);
    assert_int_equal(source_size(backup, "/backupmeta", &size, &err), ST_CORRUPT);
    assert_int_equal(source_size(backup, "..backupmeta", &size, &err), ST_NOT_FOUND);
    source_close(backup);
    source_close(root);
}

RUN_TESTS(cmocka_unit_test(lines_are_whole_however_the_bytes_arrive),
          cmocka_unit_test(a_failure_comes_after_the_bytes_before_it_with_or_without_a_thread),
          cmocka_unit_test(frames_in_a_row_are_joined_and_a_cut_one_is_corrupt),
          cmocka_unit_test(unpacking_stops_at_the_bound_that_the_stored_size_sets),
          cmocka_unit_test(no_name_leads_outside_a_source))
