/* Backups, and what they hold. The rows of one backup follow each other, in the order of its metadata. */
#pragma once

#include "analyzer/model/relations/inputs.h"
#include "formats/backup/meta_reader.h"
#include "formats/schema/table_digest.h"

typedef enum {
    DATA_NOT_LISTED, /* nothing but the metadata was given, as on a pipe */
    DATA_ABSENT,     /* not one of its data files lies beside the metadata */
    DATA_LISTED,     /* each file's presence and size were checked */
} data_state;

extern const char *const data_state_names[DATA_LISTED + 1];

typedef struct {
    uint32_t input;
    backup_kind kind;
    uint64_t cluster_id, start_ts, end_ts;
    const char *cluster_version, *br_version; /* as spelt; NULL if not recorded */
    release cluster_release, br_release;
    const char *new_collations; /* "True" or "False"; NULL if not recorded */
    const char *encryption;     /* the method that opened it; NULL for plaintext */
    uint32_t meta_version, api_version, schema_version;

    uint32_t first_database, database_count, first_table, table_count; /* not saved: set in STAGE_INDEX */
    uint64_t file_count, size;                                         /* of the data files that the metadata lists */
    uint64_t kvs, kv_bytes;                                            /* in those files */
    uint64_t unowned_file_count; /* of those, the ones that no table owns, which BR ignores */
    uint64_t present_file_count; /* and the ones that are there at their size */
    data_state data;

    bool is_whole;   /* all its metadata was read; if not, tables may be missing here, and it clears nothing */
    bool is_decoded; /* it was given as JSON from `br debug decode` */
    bool key_was_given;
    bool has_backup_checkpoint, has_restore_checkpoint;
} backup_row;
DECLARE_RELATION(backup);

/* Full or incremental: the kinds that hold tables. */
static inline bool backup_is_snapshot(const backup_row *b)
{
    return b->kind == BACKUP_FULL || b->kind == BACKUP_INCREMENTAL;
}
static inline const char *backup_path(const case_model *c, const backup_row *b)
{
    return input_at(c, b->input)->path;
}
const char *backup_kind_name(backup_kind kind);

typedef struct {
    uint32_t backup;
    meta_fault fault;
    const char *file; /* its name inside the backup */
    const char *cause;
} backup_damage_row;
DECLARE_RELATION(backup_damage);

/* Why a check stays uncleared for a backup that is not whole. */
#define NEEDS_WHOLE_BACKUP "needs a backup whose metadata is whole"

#define SYSTEM_DATABASE_PREFIX "__TiDB_BR_Temporary_"

typedef struct {
    const char *name; /* "mysql" for a system database */
    const char *charset, *collation;
    const char *policy; /* NULL if none */
    int64_t id;
    uint32_t backup, table_count;
    bool is_system; /* stored, and created by a restore, under SYSTEM_DATABASE_PREFIX and its name */
} backup_database_row;
DECLARE_RELATION(backup_database);

/* A table, view or sequence. There may be millions: keep it small. */
typedef struct {
    const char *name; /* not interned, which spares the pool a million slots: compare its text */
    int64_t id;
    table_measure measure;
    table_traits traits;
    uint64_t size; /* of its data files and its partitions' */
    uint32_t database;
    uint32_t file_count;
    bool has_statistics;
    bool has_checksum;     /* its schema record has totals of its own */
    bool checksum_differs; /* and they are not those of its files */
} backup_table_row;
DECLARE_RELATION(backup_table);

static inline const backup_database_row *backup_table_database(const case_model *c, const backup_table_row *table)
{
    return backup_database_at(c, table->database);
}

/* What few tables have; see table_detail_kind. In the order of their tables. */
typedef struct {
    uint32_t table;
    table_detail_kind kind;
    const char *name, *text;
    uint64_t number;
} backup_detail_row;
DECLARE_RELATION(backup_detail);

/* A column of a system database's table, in the order of their tables. */
typedef struct {
    uint32_t table;
    uint32_t type, flags; /* type_code and FLAG_ bits of table_info.h */
    int64_t length, decimals;
    const char *name, *charset, *collation;
    const char *members; /* of an enum or set, each followed by BACKUP_MEMBER_END; else NULL */
} backup_column_row;
DECLARE_RELATION(backup_column);

#define BACKUP_MEMBER_END '\x1f'

/* A placement policy. A setting that it lacks is "" or 0. */
typedef struct {
    uint32_t backup;
    const char *name;
    const char *primary_region, *regions, *schedule, *survival_preferences;
    const char *constraints, *leader_constraints, *follower_constraints, *learner_constraints, *voter_constraints;
    uint64_t followers, learners, voters;
} backup_policy_row;
DECLARE_RELATION(backup_policy);

/* A finished DDL job of an incremental backup, which a restore replays. */
typedef struct {
    uint32_t backup;
    uint32_t type; /* TiDB's number */
    int64_t id, database_id, table_id;
    const char *database, *table; /* NULL if it names none */
    const char *query;            /* its start; NULL if empty */
} backup_job_row;
DECLARE_RELATION(backup_job);
