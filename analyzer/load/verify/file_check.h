/* Reads one file of a backup and compares it with its record. Thread-safe. */
#pragma once

#include "analyzer/model/relations/data_files.h"
#include "formats/io/sha256.h"
#include "formats/sst/sst_rows.h"

typedef enum { OUTCOME_NOT_READ, OUTCOME_GOOD, OUTCOME_BAD, OUTCOME_UNREACHED } file_outcome;

/* There may be millions: keep it small. */
typedef struct {
    const char *name;
    uint64_t size;    /* 0 if not recorded */
    kv_totals totals; /* as recorded, and once the rows were found good, as recomputed */
    sha256_digest hash;
    char iv[CIPHER_IV_BYTES];
    uint32_t table;
    row_encoding encoding;
    bool has_hash, is_statistics;
    bool is_to_read;

    file_outcome outcome;
    file_fault fault;
    char *cause; /* allocated; NULL unless it is bad or unreached */
} file_task;

typedef struct {
    source *folder;
    const cipher_key *key;
    bool reads_rows;
} file_access;

/* Sets the task's outcome. */
void file_check(const file_access *access, file_task *task, sst_unpacker *unpacker);
