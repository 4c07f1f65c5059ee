/*
 * The part of `verify`'s JSON report that `check` reads back to merge shards. Users store these files.
 *
 *     "verification": {"format_version": 1, "runs": [{COLUMNS, "bad_files": [{COLUMNS}]}]}
 *
 * The columns are those of the relations in data_files.h, less their references.
 */
#pragma once

#include "analyzer/model/relations/data_files.h"
#include "formats/base/json_writer.h"
#include "formats/text/json_tree.h"

#define VERIFY_RESULT_KEY "verification"

enum { VERIFY_RESULT_VERSION = 1 };

/* Writes the value of VERIFY_RESULT_KEY. */
void verify_result_put(const case_model *c, json_writer *w);

/* Adds the rows that the value of VERIFY_RESULT_KEY holds. A run is added only if all of it is well formed. */
MUST_USE status verify_result_load(case_model *c, uint32_t input, const json_value *result, error *err);
