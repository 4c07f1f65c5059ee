#include "formats/sst/sst_format.h"

#include <assert.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint32_t crc32c_extend_portable(uint32_t crc, slice bytes)
{
    static const uint32_t of_nibble[16] = {0x00000000, 0x105ec76f, 0x20bd8ede, 0x30e349b1, 0x417b1dbc, 0x5125dad3,
                                           0x61c69362, 0x7198540d, 0x82f63b78, 0x92a8fc17, 0xa24bb5a6, 0xb21572c9,
                                           0xc38d26c4, 0xd3d3e1ab, 0xe330a81a, 0xf36e6f75};
    for (size_t i = 0; i < bytes.len; i++) {
        crc ^= (uint8_t)bytes.ptr[i];
        crc = (crc >> 4) ^ of_nibble[crc & 15];
        crc = (crc >> 4) ^ of_nibble[crc & 15];
    }
    return crc;
}

#if defined(__x86_64__)
#include <nmmintrin.h>
#define CRC32C_TARGET "sse4.2"
#define HAS_CRC32C_INSTRUCTION __builtin_cpu_supports("sse4.2")
#define CRC32C_WORD _mm_crc32_u64
#elif defined(__aarch64__) && defined(__AARCH64EL__) && !defined(__clang__)
#include <arm_acle.h>
#include <sys/auxv.h>
#define CRC32C_TARGET "+crc"
#define HAS_CRC32C_INSTRUCTION (getauxval(AT_HWCAP) & HWCAP_CRC32)
#define CRC32C_WORD __crc32cd
#endif

#ifdef CRC32C_TARGET
/* Takes the whole words off *bytes. */
__attribute__((target(CRC32C_TARGET))) static uint32_t crc32c_extend_words(uint32_t crc, slice *bytes)
{
    size_t done = 0;
    for (uint64_t word = 0; done + sizeof word <= bytes->len; done += sizeof word) {
        memcpy(&word, bytes->ptr + done, sizeof word);
        crc = (uint32_t)CRC32C_WORD(crc, word);
    }
    *bytes = slice_from(*bytes, done);
    return crc;
}
#endif

static uint32_t masked_crc32c(slice bytes)
{
    uint32_t crc = UINT32_MAX;
#ifdef CRC32C_TARGET
    if (HAS_CRC32C_INSTRUCTION)
        crc = crc32c_extend_words(crc, &bytes);
#endif
    crc = ~crc32c_extend_portable(crc, bytes);
    return ((crc >> 15) | (crc << 17)) + 0xa282ead8U;
}

uint32_t sst_checksum(sst_checksum_type type, slice covered)
{
    assert(covered.ptr && covered.len);
    switch (type) {
    case SST_CRC32C:
        return masked_crc32c(covered);
    case SST_XXHASH:
        return XXH32(covered.ptr, covered.len, 0);
    case SST_XXHASH64:
        return (uint32_t)XXH64(covered.ptr, covered.len, 0);
    case SST_XXH3: /* RocksDB mixes the compression byte in afterwards. */
        return (uint32_t)XXH3_64bits(covered.ptr, covered.len - 1) ^
               (uint8_t)covered.ptr[covered.len - 1] * 0x6b9083d9U;
    default:
        return 0;
    }
}
