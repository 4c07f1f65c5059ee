#include "analyzer/cli/case_from_arguments.h"
#include "analyzer/cli/common_options.h"
#include "analyzer/cli/output.h"
#include "analyzer/report/report.h"

static status run_timeline(const arguments *args, int *exit_code, error *err)
{
    *exit_code = 0;
    case_model *c = case_new();
    output out = {0};
    status st = case_from_arguments(c, args, STAGE_LINK, err);
    if (st == ST_OK && (st = output_open(args, &out, err)) == ST_OK) {
        page p = output_page(&out);
        if (output_is_json(args))
            timeline_json(c, out.file);
        else
            timeline_text(c, &p);
    }
    case_free(c);
    return output_close(&out, st, err);
}

const command timeline_command = {
    .name = "timeline",
    .position = 6,
    .operands = "PATH...",
    .summary = "Tell what happened, in order, from logs and history",
    .description = "Joins every input into one story, in UTC, with repeats folded. It takes the same inputs as check.",
    .groups = (const option_group *const[]){&release_options, &restore_options, &filter_options, &replica_options,
                                            &reading_options, &listing_options, NULL},
    .examples =
        (const example[]){
            {"timeline incident.zip", "The story of an incident"},
            {"timeline case.db --format json", "The same from a saved case, for a script"},
            {0},
        },
    .run = run_timeline,
};
