#include "analyzer/cli/delivery.h"

#include "analyzer/cli/output.h"
#include "analyzer/load/baseline_file.h"
#include "analyzer/rules/family.h"
#include "analyzer/rules/gate.h"

static void collect(const arguments *args, const char *name, rule_names *names)
{
    const char *item = NULL;
    for (size_t number = 0; (item = argument_item(args, name, number)); number++)
        *vec_push(names) = item;
}

status judge(const case_model *c, const arguments *args, const char *const *groups, result *out, error *err)
{
    rules_run(c, groups, out);

    gate wanted = {.fail_on = SEV_ERROR};
    for (severity level = SEV_NOTE; level < SEV_ERROR; level++)
        if (text_equal(argument_text(args, "fail-on"), severity_name(level)))
            wanted.fail_on = level;
    collect(args, "ignore", &wanted.ignored);
    collect(args, "require", &wanted.required);

    const char *baseline_path = argument_text(args, "baseline");
    status st = baseline_path ? baseline_load(baseline_path, &wanted.known, err) : ST_OK;
    if (st == ST_OK)
        gate_decide(&wanted, out);
    gate_free(&wanted);
    return st;
}

static void write_report(const result *r, const arguments *args, delivery how, const output *out)
{
    if (output_is_json(args)) {
        report_json(r, how.extend_json, out->file);
    } else {
        page p = output_page(out);
        report_text(r, argument_flag(args, "verbose"), &p);
    }
}

status deliver(const case_model *c, const arguments *args, delivery how, int *exit_code, error *err)
{
    result r;
    output out = {0};
    status st = judge(c, args, how.groups, &r, err);
    if (st == ST_OK && (st = output_open(args, &out, err)) == ST_OK)
        write_report(&r, args, how, &out);
    *exit_code = (int)r.verdict;
    result_free(&r);
    return output_close(&out, st, err);
}
