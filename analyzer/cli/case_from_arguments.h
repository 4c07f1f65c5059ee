/* From a command line to a loaded, analysed case. */
#pragma once

#include "analyzer/cli/arguments.h"
#include "analyzer/load/load.h"
#include "analyzer/sim/analysis.h"

/* Makes the options' claims, and reads the keys. For a command that then does its own loading. */
MUST_USE status case_apply_options(case_model *c, const arguments *args, load_options *options, error *err);

/* Applies the options, loads the operands and --downstream, and analyses up to stage `last`. */
MUST_USE status case_from_arguments(case_model *c, const arguments *args, analysis_stage last, error *err);
