/* Saves a case and its result as a SQLite database. */
#pragma once

#include "analyzer/model/result.h"

/* `path` is an empty file that the caller puts in place afterwards. */
MUST_USE status case_file_write(const result *r, const char *path, error *err);
