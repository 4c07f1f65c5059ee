/* What an operator does about one DDL, given what became of it downstream. */
#pragma once

#include "analyzer/model/cdc.h"
#include "analyzer/rules/cdc/setup.h"

/* One sentence on the downstream's jobs, with a space before it. */
const char *cdc_describe_downstream(const cdc_episode *e, arena *memory);

/* Adds the jobs, their rows as evidence, and data.downstream and data.cancel_jobs. */
void cdc_add_copies(const case_model *c, finding *f, const cdc_copies *copies);

/* Adds the steps that leave one job of a statement, and undo what the others did. */
void cdc_advise_on_copies(const case_model *c, finding *f, const cdc_copies *copies);

void cdc_advise_export(finding *f);

/* Adds the steps that skip the DDL, and resume the changefeed. */
void cdc_advise_skipping(finding *f, const cdc_episode *e, const cdc_setup *setup);

/* For a DDL that TiCDC keeps sending. */
void cdc_advise_on_resends(const case_model *c, finding *f, const cdc_episode *e, const cdc_setup *setup);
