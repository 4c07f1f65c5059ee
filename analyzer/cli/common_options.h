/* Option groups that several commands share. */
#pragma once

#include "analyzer/cli/command.h"

extern const option_group release_options;     /* --target, --br */
extern const option_group restore_options;     /* --restore, --ddl-batch-size, the limit, the first id */
extern const option_group replica_options;     /* --drainer, --phase, --downstream, TiCDC's */
extern const option_group filter_options;      /* -f, --db, --table */
extern const option_group reading_options;     /* --crypter.*, --jobs, --config */
extern const option_group listing_options;     /* --format text|json, -o */
extern const option_group output_file_options; /* -o */
extern const option_group report_options;      /* every format, -o, --case, --verbose */
extern const option_group gate_options;        /* --fail-on, --ignore, --require, --baseline */
