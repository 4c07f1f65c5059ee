#include "formats/base/random.h"
#include "formats/sst/pair_sum.h"
#include "tests/support/support.h"

#include <lzma.h>

TEST(a_row_gives_the_checksum_that_br_recorded)
{
    pair_sum sum = {0};
    pair_sum_add(&sum, SLICE("t\x80\0\0\0\0\0\0\x36_r\1hello\0\0\0\xfc"), SLICE("\x80\0\0\0\0\0"));
    assert_true(kv_totals_equal(pair_sum_totals(&sum), (kv_totals){8093018294706076845U, 1, 27}));
}

TEST(folding_equals_one_crc_per_pair_at_every_length)
{
    static char bytes[PAIR_FOLD_BYTES + 64];
    random_source random = {1};
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)random_next(&random);

    pair_sum sum = {0};
    uint64_t expected = 0;
    for (uint32_t length = 0; length <= sizeof bytes; length++) {
        size_t key_length = random_below(&random, length + 1);
        pair_sum_add(&sum, (slice){bytes, key_length}, (slice){bytes + key_length, length - key_length});
        expected ^= lzma_crc64((const uint8_t *)bytes, length, 0);
        assert_int_equal(pair_sum_totals(&sum).crc64xor, expected);
    }
}

RUN_TESTS(cmocka_unit_test(a_row_gives_the_checksum_that_br_recorded),
          cmocka_unit_test(folding_equals_one_crc_per_pair_at_every_length))
