/* A seeded generator (SplitMix64), so that the same inputs give the same bytes. Start with {seed}. */
#pragma once

#include "formats/base/hash_index.h"

typedef struct {
    uint64_t state;
} random_source;

static inline uint64_t random_next(random_source *r)
{
    r->state += 0x9e3779b97f4a7c15U;
    return hash_number(r->state);
}

/* From 0 to `bound` - 1. */
static inline uint32_t random_below(random_source *r, uint32_t bound)
{
    return (uint32_t)(((random_next(r) >> 32) * bound) >> 32);
}
