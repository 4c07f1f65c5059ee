/*
 * Reads an SST that TiKV wrote, in one pass and little memory, and recomputes the totals that BR records for it.
 *
 *     transactional key   'z', the key in memcomparable groups, an 8-byte timestamp
 *     write record        type, varint start timestamp, then 'v', a length byte and the value if that is short
 *     raw key             'z', the key; under API V2 as a transactional key
 *     raw value           the value; with TTL, an 8-byte expiry; under API V2, an optional expiry and a flag byte
 */
#pragma once

#include "formats/sst/pair_sum.h"
#include "formats/sst/sst_layout.h"

typedef enum { ROWS_WRITE_CF, ROWS_DEFAULT_CF, ROWS_RAW, ROWS_RAW_TTL, ROWS_RAW_V2 } row_encoding;

enum { DATA_KEY_PREFIX = 'z', KEY_GROUP_BYTES = 8, KEY_TIMESTAMP_BYTES = 8, SHORT_VALUE_TAG = 'v' };

/*
 * Checks every block. ST_CORRUPT is damage; ST_UNSUPPORTED names a feature that brlint does not read.
 * The content is left somewhere before its end.
 */
MUST_USE status sst_sum_rows(const sst_file *file, row_encoding encoding, sst_unpacker *u, kv_totals *out, error *err);
