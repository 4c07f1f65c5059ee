/* Which TiCDC runs, and how a changefeed's sink is set up. */
#pragma once

#include "analyzer/model/relations/changefeeds.h"
#include "analyzer/model/result.h"

typedef struct {
    release version; /* unknown if neither it nor the target's is known */
    bool is_new_architecture;

    changefeed_row feed; /* its sightings joined; all empty if only options speak of TiCDC */
    bool sends_sql;      /* the sink is MySQL or TiDB, or unknown */
    bool sink_is_tidb;
    bool waits; /* for a job that outlives its connection */
    int64_t read_timeout, write_timeout;
} cdc_setup;

typedef VEC(cdc_setup) cdc_setups;

/* One for each changefeed, or one for an unnamed changefeed; none if nothing shows a TiCDC. The caller frees it. */
cdc_setups cdc_setups_of(const case_model *c);

/* The named changefeed's, else the only one's, else the defaults. */
cdc_setup cdc_setup_for(const case_model *c, const cdc_setups *setups, const char *changefeed);

/* Lists the release, the architecture and the sink among the assumptions. */
void cdc_rely_on(result *out, const cdc_setup *setup);

/* Adds `cdc cli changefeed VERB` for this changefeed, and then `options`, as a line to paste. */
void cdc_command(finding *f, const cdc_setup *setup, const char *verb, const char *options);

/* Adds the step that raises both timeouts above `needed`. */
void cdc_advise_timeouts(finding *f, const cdc_setup *setup, int64_t needed);
