/* From an analysed case to a report and an exit code, for `check` and `verify`. */
#pragma once

#include "analyzer/cli/arguments.h"
#include "analyzer/report/report.h"

/* Runs the rules of the NULL-ended `groups`, or all, and the gates. Free `out` with result_free(), even after a
 * failure. */
MUST_USE status judge(const case_model *c, const arguments *args, const char *const *groups, result *out, error *err);

/* Judges, and writes the report and the case file. */
MUST_USE status deliver(const case_model *c, const arguments *args, const char *const *groups, int *exit_code,
                        error *err);
