#include "fixtures/writer/sst_writer.h"
#include "formats/sst/sst_rows.h"
#include "tests/support/support.h"

static status sum_rows(slice bytes, row_encoding encoding, kv_totals *totals)
{
    sst_unpacker unpacker = {0};
    sst_file file = {.size = bytes.len, .content = stream_from_memory(bytes)};
    error err;
    status st = sst_sum_rows(&file, encoding, &unpacker, totals, &err);
    stream_close(file.content);
    sst_unpacker_free(&unpacker);
    return st;
}

static buf small_file(sst_compression compression)
{
    sst_writer writer = {.compression = compression};
    for (char key[] = "za"; key[1] <= 'z'; key[1]++)
        sst_writer_add(&writer, slice_of(key), SLICE("a value that repeats"));
    buf file = sst_writer_finish(&writer);
    sst_writer_free(&writer);
    return file;
}

TEST(files_that_tikv_wrote_give_their_totals)
{
    static const struct {
        const char *name;
        kv_totals totals;
    } samples[] = {
        {"upstream/tikv-write-cf-sst/0.sst", {16348773887264403098U, 1, 2}},
        {"upstream/tikv-write-cf-sst/1.sst", {0, 10000, 130000}},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        kv_totals totals;
        assert_int_equal(
            sum_rows(read_test_file(shared_data_path(samples[i].name, &memory), &memory), ROWS_WRITE_CF, &totals),
            ST_OK);
        assert_true(kv_totals_equal(totals, samples[i].totals));
    }
    arena_free(&memory);
}

TEST(a_flipped_bit_in_any_block_is_damage)
{
    static const sst_compression compressions[] = {SST_UNCOMPRESSED, SST_SNAPPY, SST_LZ4, SST_ZSTD};
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        buf file = small_file(compressions[i]);
        kv_totals totals;
        assert_int_equal(sum_rows(buf_slice(&file), ROWS_RAW, &totals), ST_OK);
        assert_int_equal(totals.kvs, 26);
        for (size_t bit = 0; bit < 8 * (file.len - SST_FOOTER_BYTES); bit++) {
            ((unsigned char *)file.ptr)[bit / 8] ^= (unsigned char)(1U << bit % 8);
            assert_int_equal(sum_rows(buf_slice(&file), ROWS_RAW, &totals), ST_CORRUPT);
            ((unsigned char *)file.ptr)[bit / 8] ^= (unsigned char)(1U << bit % 8);
        }
        buf_free(&file);
    }
}

TEST(a_cut_at_any_byte_is_damage)
{
    buf file = small_file(SST_ZSTD);
    kv_totals totals;
    for (size_t length = 0; length < file.len; length++)
        assert_int_equal(sum_rows((slice){file.ptr, length}, ROWS_RAW, &totals), ST_CORRUPT);
    buf_free(&file);
}

TEST(a_later_format_or_checksum_is_unsupported)
{
    static const size_t places[] = {0, SST_FOOTER_VERSION_AT};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        buf file = small_file(SST_ZSTD);
        kv_totals totals;
        file.ptr[file.len - SST_FOOTER_BYTES + places[i]] = 6;
        assert_int_equal(sum_rows(buf_slice(&file), ROWS_RAW, &totals), ST_UNSUPPORTED);
        buf_free(&file);
    }
}

RUN_TESTS(cmocka_unit_test(files_that_tikv_wrote_give_their_totals),
          cmocka_unit_test(a_flipped_bit_in_any_block_is_damage), cmocka_unit_test(a_cut_at_any_byte_is_damage),
          cmocka_unit_test(a_later_format_or_checksum_is_unsupported))
