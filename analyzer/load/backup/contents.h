/* Turns the records of one backup's metadata into rows. */
#pragma once

#include "analyzer/load/backup/pipeline.h"
#include "analyzer/model/relations/backups.h"
#include "formats/history/job_json.h"

/* Start with {c, backup}. */
typedef struct {
    case_model *c;
    uint32_t backup;
    hash_index database_by_name;
    arena scratch;
    job_record job;
} backup_contents;

/* Returns the table's row; NO_ROW for an empty database. */
uint32_t contents_add_schema(backup_contents *contents, const digested_record *item);

/* Both give ST_CORRUPT for JSON that cannot be read. */
MUST_USE status contents_add_policy(backup_contents *contents, slice json, error *err);
MUST_USE status contents_add_jobs(backup_contents *contents, slice json, error *err);

void contents_free(backup_contents *contents);
