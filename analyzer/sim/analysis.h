/* The work between loading and the rules. Each steps/NAME.c defines `const analysis NAME_analysis`. */
#pragma once

#include "analyzer/model/case.h"

/* Stages run in this order; within one, analyses run by file name and must not depend on each other. */
typedef enum {
    STAGE_INDEX,    /* look-up tables and merged views of the relations */
    STAGE_CLAIM,    /* claims that need several inputs; the settings are resolved after this */
    STAGE_SELECT,   /* which backup and which tables are restored */
    STAGE_REBUILD,  /* what the logs and the history say happened */
    STAGE_SIMULATE, /* what will happen, or why it did */
    STAGE_LINK,     /* joins between the results above */
} analysis_stage;

typedef struct {
    analysis_stage stage;

    /* Fails only for bad usage, such as a malformed filter. */
    status (*run)(case_model *c, error *err);
} analysis;

/* Runs the stages up to and including `last`. */
MUST_USE status analyse(case_model *c, analysis_stage last, error *err);
