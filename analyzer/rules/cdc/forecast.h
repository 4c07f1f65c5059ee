/* What the upstream's jobs, and a planned restore, will do to each changefeed. */
#pragma once

#include "analyzer/rules/cdc/setup.h"

void cdc_check_upstream(const case_model *c, const cdc_setup *setup, result *out);

/* Adds the steps that both a predicted and a logged fault of the rule need. */
void cdc_advise_on_batches(finding *f, const cdc_setup *setup);
void cdc_advise_on_flashback(finding *f);
