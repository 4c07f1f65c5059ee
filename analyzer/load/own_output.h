/* brlint's own reports quote their evidence, so one that lies in an incident's folder must not be read as a log. */
#pragma once

#include "formats/base/slice.h"

/* A report in any format, but not a result of `verify` as JSON, which is an input. */
bool is_own_report(slice head);

bool is_case_file(slice head);

/* A four-byte field of a SQLite file's header. */
int64_t sqlite_header_number(slice head, size_t offset);
