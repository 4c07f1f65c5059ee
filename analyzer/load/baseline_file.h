/* Reads an earlier JSON report as a baseline. */
#pragma once

#include "analyzer/model/baseline.h"

MUST_USE status baseline_load(const char *path, baseline *known, error *err);
