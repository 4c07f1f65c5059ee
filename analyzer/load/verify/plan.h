/* Which files of one backup a run of `verify` is to check: by the filter, then the shard, then the sample. */
#pragma once

#include "analyzer/load/verify/file_check.h"
#include "analyzer/load/verify/verify.h"

typedef struct {
    VEC(file_task) tasks;    /* the shard's files, in the order of the metadata */
    VEC(kv_totals) recorded; /* at level rows: what each table's schema record says, from the backup's first table on */
    uint64_t bytes_to_read;
    arena names;
} verify_plan;

/* Also fills in the fingerprint and the counts of `run`, whose backup must be set. Free the plan either way. */
MUST_USE status verify_plan_make(case_model *c, const verify_request *request, verification_row *run, verify_plan *plan,
                                 error *err);

void verify_plan_free(verify_plan *plan);
