/* Inputs that could be read only in part. */
#include "analyzer/rules/family.h"

static void check_inputs(const case_model *c, result *out)
{
    check_ran(out, "input-incomplete");
    FOR_EACH(problem, input_problem_rows(c)) {
        const char *path = problem->at.input == NO_ROW ? "An input" : input_at(c, problem->at.input)->path;
        const char *id = problem->rule ? problem->rule : "input-incomplete";
        finding *f = finding_add(out, id, SEV_WARNING, CERTAINTY_OBSERVED,
                                 "%s could not be read whole, so it clears nothing: %s.", path, problem->cause);
        finding_evidence(f, problem->at, "%s", problem->cause);
        finding_advise(f, "Export or copy it again, unchanged, and run brlint on that.");
    }
}

const rule_family inputs_family = {
    .rules =
        (const rule[]){{.id = "input-incomplete", .group = "input", .cost = COST_ADVICE, .needs = "an input"}, {0}},
    .check = check_inputs,
};
