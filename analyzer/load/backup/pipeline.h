/* Reads a backup's metadata on one thread while others digest its tables. Records come out in stored order. */
#pragma once

#include "formats/backup/meta_reader.h"
#include "formats/schema/table_digest.h"
#include "formats/schema/table_info.h"

/* A schema record whose JSON cannot be read comes out as META_DAMAGE. */
typedef struct {
    meta_record record;
    database_info database; /* for META_SCHEMA */
    table_digest *table;    /* the same, without `info`; NULL for an empty database */
} digested_record;

/* Called for one record at a time, on any thread. */
typedef status digested_sink(void *context, const digested_record *item, error *err);

MUST_USE status pipeline_run(meta_reader *reader, unsigned threads, digested_sink *sink, void *context, error *err);
