/* A changefeed in JSON: the client spells keys with underscores, the log with hyphens. */
#pragma once

#include "analyzer/model/relations/changefeeds.h"
#include "formats/text/json_tree.h"

/* Adds `known`, filled in from `object`. False, and nothing is added, if that is no changefeed. */
bool changefeed_from_json(case_model *c, changefeed_row known, const json_value *object);
