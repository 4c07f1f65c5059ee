/* The drainer's configuration, from its file or from its log, as the claims of analyzer/model/drainer.h. */
#pragma once

#include "analyzer/model/relations/inputs.h"
#include "formats/base/moment.h"
#include "formats/config/toml.h"

/* Fails if a key that matters has the wrong type, as the drainer would. */
MUST_USE status drainer_config_from_toml(case_model *c, uint32_t input, const toml_value *root, error *err);

/* Takes what it can from JSON that may be cut. */
void drainer_config_from_json(case_model *c, location at, moment when, slice json);
