/* The JSON of TiDB's status API: /ddl/history, /schema and /schema/<db>. */
#pragma once

#include "analyzer/load/reader.h"
#include "formats/history/job_json.h"

/* What the JSON at the front of `in` holds. It consumes nothing. */
object_kind status_api_classify(stream *in);

/* Reads one document, if it is of such a kind. `command` is the shell command that printed it, or empty. */
MUST_USE status status_api_load(loader *l, const input_file *file, stream *in, slice command, uint64_t *line,
                                error *err);
