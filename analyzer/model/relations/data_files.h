/* What is wrong with the data files of backups, and how much of them `verify` read. */
#pragma once

#include "analyzer/model/relations/backups.h"

#define VERIFY_RESULT_KIND "verify-result"

typedef enum { LEVEL_SIZE, LEVEL_SHA256, LEVEL_ROWS, LEVEL_COUNT } verify_level;
extern const char *const verify_level_names[LEVEL_COUNT];

enum { WHOLE_SAMPLE = 1000000, MOST_SHARDS = 10000 };

/* One run of `verify` over one backup: this one, or a stored result. */
typedef struct {
    uint32_t input;
    uint32_t backup;         /* NO_ROW for a stored result */
    const char *path;        /* of the backup, as that run saw it */
    const char *fingerprint; /* a hash of the backup's identity and of every file record */
    uint64_t cluster_id, end_ts;
    bool is_whole;   /* all the metadata was read */
    bool has_folder; /* there was a place to look for the files */

    verify_level level;
    uint32_t shard, shard_count;
    uint32_t sample;      /* in parts of WHOLE_SAMPLE */
    const char *filter;   /* -f rules that select what the run did, each followed by a newline */
    bool selects_a_table; /* or there is no filter, or no table to select */

    uint64_t listed_files, listed_bytes;     /* in the metadata */
    uint64_t selected_files, selected_bytes; /* of those, what the filter leaves */
    uint64_t shard_files, shard_bytes;       /* of those, this shard's: checked for presence and size */
    uint64_t sampled_files, sampled_bytes;   /* of those, checked at `level` */
    uint64_t files_without_hash;             /* of those, the ones for which the metadata records none */
    uint64_t unreached_files;                /* and the ones that the storage failed to deliver */
    const char *unreached_cause;
    kv_totals rows; /* recomputed */
} verification_row;
DECLARE_RELATION(verification);

typedef enum {
    FILE_MISSING,
    FILE_WRONG_SIZE,
    FILE_UNREADABLE,
    FILE_CORRUPT,
    FILE_UNSUPPORTED,   /* its hash is right, but its rows could not be read */
    FILE_TABLE_DIFFERS, /* no one file: a table's rows do not give the totals in its schema record */
    FILE_FAULT_COUNT,
} file_fault;
extern const char *const file_fault_names[FILE_FAULT_COUNT];

typedef enum {
    ROLE_DATA,
    ROLE_STATISTICS, /* a restore goes on without it */
    ROLE_UNOWNED,    /* no table of a snapshot backup owns it, so BR never reads it */
    FILE_ROLE_COUNT,
} file_role;
extern const char *const file_role_names[FILE_ROLE_COUNT];

typedef struct {
    uint32_t backup, table; /* NO_ROW in a stored result; `table` also if no table owns the file */
    uint32_t verification;  /* NO_ROW if only the listing made while loading shows it */
    file_fault fault;
    file_role role;
    const char *name;                  /* inside the backup; NULL for FILE_TABLE_DIFFERS */
    const char *database, *table_name; /* NULL if no table owns it */
    int64_t table_id;
    const char *cause; /* a clause, such as "missing" */
} bad_file_row;
DECLARE_RELATION(bad_file);

/* A finding of a stored result that its bad files do not explain, such as damaged metadata. */
typedef struct {
    uint32_t input;
    const char *rule, *message;
    bool is_error;
} stored_finding_row;
DECLARE_RELATION(stored_finding);

/* A file as the metadata lists it. Its backup's row, with its kind, and its table's row must exist. */
typedef struct {
    uint32_t backup, table; /* NO_ROW if no table owns it */
    const char *name;
    bool is_statistics;
} file_owner;

/* These copy the strings. The row is valid until the next is added. */
bad_file_row *bad_file_note(case_model *c, file_owner file, file_fault fault, const char *cause);
bad_file_row *bad_file_note_missing(case_model *c, file_owner file);
bad_file_row *bad_file_note_size(case_model *c, file_owner file, uint64_t recorded, uint64_t found);

/* Causes. */
void put_size_difference(buf *out, uint64_t recorded, uint64_t found);
void put_totals_difference(buf *out, kv_totals recorded, kv_totals found);
