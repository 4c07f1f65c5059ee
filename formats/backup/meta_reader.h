/*
 * Streams a backup's metadata, v1 or v2, encrypted or not, or as JSON. Memory follows the largest record.
 *
 * The root, `backupmeta`, holds records itself (v1) or names parts that hold them, each with its SHA-256 (v2).
 * Damage is a record too, and reading goes on with the next part, so that one run finds all of it. A part's hash is
 * known only after its records were given.
 */
#pragma once

#include "formats/base/release.h"
#include "formats/io/cipher.h"
#include "formats/io/source.h"

#define META_ROOT_NAME "backupmeta"

typedef struct meta_reader meta_reader;

/* All of it is borrowed, and must outlive the reader. */
typedef struct {
    source *folder;        /* where the parts are; NULL if nothing but the root was given */
    const char *root_name; /* NULL for META_ROOT_NAME */
    source *root_source;   /* with `root_path`, a copy to read in place of `root_name` in `folder`; may be NULL */
    const char *root_path;
    const cipher_key *key; /* may be NULL */
} meta_location;

typedef struct {
    uint64_t crc64xor, kvs, bytes;
} kv_totals;

/* Real data can xor to 0, so only three zeros mean that nothing was recorded. */
static inline bool kv_totals_are_recorded(kv_totals t)
{
    return t.crc64xor || t.kvs || t.bytes;
}
static inline bool kv_totals_equal(kv_totals a, kv_totals b)
{
    return a.crc64xor == b.crc64xor && a.kvs == b.kvs && a.bytes == b.bytes;
}
static inline kv_totals kv_totals_add(kv_totals a, kv_totals b)
{
    return (kv_totals){a.crc64xor ^ b.crc64xor, a.kvs + b.kvs, a.bytes + b.bytes};
}

typedef struct {
    const char *name;
    slice sha256, cf, cipher_iv, start_key, end_key;
    uint64_t size;
    kv_totals totals;
    int64_t physical_id; /* of the table or partition that start_key lies in; 0 if it is no table's key */
} meta_file;

typedef struct {
    slice db, table; /* JSON; an empty database has no table */
    kv_totals totals;
    bool has_statistics;
    const meta_file *statistics_files; /* small statistics lie inline; a file's hash covers its plaintext */
    size_t statistics_file_count;
} meta_schema;

typedef enum {
    META_ROOT_UNREADABLE, /* from its first bytes on: encrypted, or the wrong key, or not metadata */
    META_ROOT_DAMAGED,
    META_PART_MISSING,
    META_PART_DAMAGED,
    META_RECORD_DAMAGED, /* for the caller: a record's JSON cannot be read */
    META_UNFINISHED,     /* written after the data files, and before the schemas */
} meta_fault;

typedef struct {
    meta_fault fault;
    const char *cause;
} meta_damage;

typedef enum {
    META_SCHEMA,
    META_FILE,
    META_JOBS,   /* in `json`: one DDL job, or an array of them */
    META_POLICY, /* in `json` */
    META_DAMAGE,
} meta_record_kind;

typedef struct {
    meta_record_kind kind;
    const char *part; /* the file that holds it; valid until meta_close */
    uint64_t offset;
    union {
        meta_schema schema;
        meta_file file;
        slice json;
        meta_damage damage;
    };
} meta_record;

typedef enum {
    BACKUP_UNKNOWN, /* no root, or too little of it */
    BACKUP_FULL,    /* of the cluster, or of some databases or tables */
    BACKUP_INCREMENTAL,
    BACKUP_RAW,
    BACKUP_TXN,
    BACKUP_LOG,
    BACKUP_EBS,
} backup_kind;

typedef struct {
    backup_kind kind;
    uint64_t cluster_id, start_ts, end_ts;
    const char *cluster_version, *br_version; /* just the release, as it is spelt; NULL if not recorded */
    const char *new_collations;               /* NULL if not recorded */
    unsigned meta_version;                    /* 1 or 2 */
    unsigned api_version, schema_version;
    bool is_encrypted;
    bool is_decoded; /* by `br debug decode`, which rounds the 64-bit numbers inside tables and jobs */
} meta_header;

/* Whether a file that starts so is a root, plain or under `key` (which may be NULL), or one as JSON. */
bool meta_is_root(slice head, const cipher_key *key);

/* ST_NOT_FOUND if there is no root. */
MUST_USE status meta_open(const meta_location *where, meta_reader **out, error *err);

/* ST_OK fills `rec`, whose contents lie in `memory`. ST_END follows the last. Bad bytes never make it fail. */
MUST_USE status meta_next(meta_reader *r, arena *memory, meta_record *rec, error *err);

/* Whole once the root has been read: for v1 that is after the last record. Valid until meta_close. */
const meta_header *meta_header_of(const meta_reader *r);

/* Of the root and all parts, so far. */
uint64_t meta_bytes_read(const meta_reader *r);

void meta_close(meta_reader *r); /* accepts NULL */
