/* What the fields of a root that are not records say: the header, and whether the root is all there. */
#pragma once

#include "formats/backup/meta_reader.h"
#include "formats/backup/wire.h"

enum {
    ROOT_FILES = 4,
    ROOT_SCHEMAS = 7,
    ROOT_RAW_RANGES = 9,
    ROOT_JOBS = 10,
    ROOT_FILE_INDEX = 13,
    ROOT_SCHEMA_INDEX = 14,
    ROOT_JOB_INDEX = 16,
    ROOT_POLICIES = 19,
};

/* A zeroed one has seen nothing. */
typedef struct {
    meta_header header;
    uint32_t highest_field;
    bool has_files, has_schemas, is_raw, is_txn;
    bool is_volume_snapshot;
} meta_root;

/* Whether plain bytes start as BR's roots do. */
bool meta_root_starts_well(slice head);

/* Takes note of any field of the root; texts are copied to `memory`. False if the field is malformed. */
bool meta_root_note(meta_root *root, const wire_field *field, arena *memory);

/* Settles the header's kind after the last field. False, with *damage filled, if tables may be missing. */
bool meta_root_finish(meta_root *root, bool has_log_files, meta_damage *damage);
