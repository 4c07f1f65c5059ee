/* TiCDC's changefeeds, from `cdc cli changefeed` or from its log. */
#pragma once

#include "analyzer/model/relations/inputs.h"
#include "formats/base/moment.h"

/* One sighting. What it does not show is NULL or 0. */
typedef struct {
    location at;
    const char *space, *id; /* the namespace or keyspace */
    const char *state;
    const char *sink_uri;                     /* less its password */
    const char *read_timeout, *write_timeout; /* from its configuration, as spelt */
    const char *skipped_start_ts;             /* ignore-txn-start-ts, parted by ", " */
    const char *error;                        /* code and message */
    uint64_t start_ts, checkpoint_ts;
    moment error_time;
} changefeed_row;
DECLARE_RELATION(changefeed);
