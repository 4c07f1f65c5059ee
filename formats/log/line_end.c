#include "formats/log/line_end.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { BLOCK = 64, BETWEEN_SLASHES = 3 };

#define WITH_AVX2 __attribute__((target("avx2")))

WITH_AVX2 static inline __m256i equal_to(const char *bytes, char wanted)
{
    return _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)bytes), _mm256_set1_epi8(wanted));
}

/* A bit for each of 32 bytes that is a line end, or the first of two slashes as in "/05/". */
WITH_AVX2 static inline uint64_t stops_at(const char *bytes)
{
    __m256i date = _mm256_and_si256(equal_to(bytes, '/'), equal_to(bytes + BETWEEN_SLASHES, '/'));
    return (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(date, equal_to(bytes, '\n')));
}

WITH_AVX2 static size_t find_with_avx2(slice text)
{
    for (size_t at = 0; at + BLOCK + BETWEEN_SLASHES <= text.len; at += BLOCK) {
        uint64_t stops = stops_at(text.ptr + at) | stops_at(text.ptr + at + BLOCK / 2) << BLOCK / 2;
        if (stops) {
            at += (size_t)__builtin_ctzll(stops);
            return text.ptr[at] == '\n' ? at : NOT_FOUND;
        }
    }
    return NOT_FOUND;
}
#endif

size_t log_find_plain_line_end(slice text)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return find_with_avx2(text);
#endif
    (void)text;
    return NOT_FOUND;
}
