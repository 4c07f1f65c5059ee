#include "analyzer/sim/analysis.h"

#include "formats/base/progress.h"

#define ENTRY(name) extern const analysis name##_analysis;
#include "registry/steps.inc"
#undef ENTRY

static const analysis *const analyses[] = {
#define ENTRY(name) &name##_analysis,
#include "registry/steps.inc"
#undef ENTRY
    NULL,
};

status analyse(case_model *c, analysis_stage last, error *err)
{
    progress_begin("Analysing", 0);
    status st = ST_OK;
    for (analysis_stage stage = STAGE_INDEX; stage <= last; stage++) {
        for (const analysis *const *step = analyses; *step && st == ST_OK; step++)
            if ((*step)->stage == stage)
                st = (*step)->run(c, err);
        if (stage == STAGE_CLAIM)
            settings_resolve(c);
    }
    return st;
}
