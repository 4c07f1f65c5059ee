/* Checks the data files of the loaded backups, and records the outcome in the relations of data_files.h. */
#pragma once

#include "analyzer/model/relations/data_files.h"

typedef struct {
    verify_level level;
    uint32_t shard, shard_count;
    uint32_t sample; /* in parts of WHOLE_SAMPLE */
} verify_request;

/* Needs STAGE_SELECT. Damage does not make it fail. */
MUST_USE status verify_backups(case_model *c, const verify_request *request, error *err);
