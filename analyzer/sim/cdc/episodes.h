/* Rebuilds each DDL's episode, and looks it up downstream. */
#pragma once

#include "analyzer/model/cdc.h"

/* From TiCDC's log and the changefeeds' errors. It also tells them for the timeline. */
void episodes_rebuild(case_model *c, cdc_story *story);

/* Sets each episode's copies, and finds the statements that ran more than once. */
void episodes_match_downstream(case_model *c, cdc_story *story);
