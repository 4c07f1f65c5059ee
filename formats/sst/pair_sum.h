/* TiKV's checksum of a set of pairs: their count, their bytes, and the xor of each one's CRC-64/XZ. */
#pragma once

#include "formats/backup/meta_reader.h"

enum { PAIR_FOLD_BYTES = 4096 };

/* A zeroed sum is empty. */
typedef struct {
    kv_totals totals;
    char folded[PAIR_FOLD_BYTES];
} pair_sum;

void pair_sum_add(pair_sum *sum, slice key, slice value);
kv_totals pair_sum_totals(const pair_sum *sum);
