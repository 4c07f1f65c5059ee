/*
 * The data of a log backup. A file is a run of slices; each is compressed, then encrypted, on its own. A slice's
 * plain bytes are entries: u32le key length, key, u32le value length, value.
 */
#pragma once

#include "formats/backup/log_meta.pb-c.h"
#include "formats/io/cipher.h"

#define LARGEST_LOG_SLICE ((size_t)1 << 30)

/* A key that was not given has length 0. */
typedef struct {
    const cipher_key *data_key;   /* --log.crypter.key */
    const cipher_key *master_key; /* --master-key */
} log_keys;

/*
 * Turns a slice's stored bytes, which it may overwrite, into its entries, and compares the hash.
 * ST_CORRUPT for damage; ST_DENIED if its key is missing or wrong; ST_UNSUPPORTED for an unknown method.
 */
MUST_USE status log_slice_decode(const Br__LogSlice *info, log_keys keys, buf *stored, buf *entries, error *err);

typedef struct {
    slice key; /* still in memcomparable form */
    uint64_t ts;
    slice value;
} log_entry;

/* Removes the first entry of *entries. False at the end, and if what is left is no entry. */
bool log_entry_take(slice *entries, log_entry *out);

/* Whether the key is that of a job in TiDB's DDL history. */
bool log_entry_is_job(const log_entry *entry);

/* Reads a value of the write column family. False unless it commits a put. *value is empty unless it is inline. */
bool log_entry_commits(const log_entry *entry, uint64_t *start_ts, slice *value);
