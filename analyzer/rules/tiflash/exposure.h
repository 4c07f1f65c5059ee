/* Whether the cluster's TiFlash has the faulty full schema sync, and whether anything starts one. */
#pragma once

#include "analyzer/model/result.h"

/* With `is_harmed`, other findings already show the damage, and only a planned restore is reported. */
void tiflash_check_exposure(const case_model *c, bool is_harmed, result *out);
