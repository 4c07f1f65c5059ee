/*
 * A CRC without its initial and final inversion is linear and ignores leading zeros. So pairs are xored into one
 * buffer, aligned at its end, and a single CRC of that buffer stands for all of theirs. The initial inversion is
 * the same as inverting a pair's first 8 bytes.
 */
#include "formats/sst/pair_sum.h"

#include <lzma.h>

typedef char wide_word __attribute__((vector_size(16)));

#define FOLD_IN_STEPS_OF(type) \
    for (type a, b; done + sizeof(type) <= bytes.len; done += sizeof(type)) { \
        memcpy(&a, into + done, sizeof a); \
        memcpy(&b, bytes.ptr + done, sizeof b); \
        a ^= b; \
        memcpy(into + done, &a, sizeof a); \
    }

static inline void fold(char *into, slice bytes)
{
    size_t done = 0;
    FOLD_IN_STEPS_OF(wide_word)
    FOLD_IN_STEPS_OF(uint32_t)
    FOLD_IN_STEPS_OF(uint8_t)
}

static uint64_t crc64_extend(uint64_t crc, slice bytes)
{
    return bytes.len ? lzma_crc64((const uint8_t *)bytes.ptr, bytes.len, crc) : crc;
}

void pair_sum_add(pair_sum *sum, slice key, slice value)
{
    static const slice inversion = {"\xff\xff\xff\xff\xff\xff\xff\xff", 8};
    size_t length = key.len + value.len;
    sum->totals.kvs++;
    sum->totals.bytes += length;
    if (length < inversion.len || length > PAIR_FOLD_BYTES) {
        sum->totals.crc64xor ^= crc64_extend(crc64_extend(0, key), value);
        return;
    }
    char *start = sum->folded + PAIR_FOLD_BYTES - length;
    fold(start, inversion);
    fold(start + key.len, value);
    fold(start, key);
    sum->totals.crc64xor = ~sum->totals.crc64xor;
}

kv_totals pair_sum_totals(const pair_sum *sum)
{
    kv_totals totals = sum->totals;
    totals.crc64xor ^= ~crc64_extend(UINT64_MAX, (slice){sum->folded, PAIR_FOLD_BYTES});
    return totals;
}
