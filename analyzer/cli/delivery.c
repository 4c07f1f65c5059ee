#include "analyzer/cli/delivery.h"

#include "analyzer/cli/output.h"
#include "analyzer/load/baseline_file.h"
#include "analyzer/report/case_file.h"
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
    FOR_EACH(given, args->given)
        if (given->origin)
            result_assume(out, "options-file", given->origin, "options were read from it");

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

static void write_report(const result *r, const arguments *args, const output *out)
{
    const char *format = argument_text(args, "format");
    page p = output_page(out);
    if (text_equal(format, "json"))
        report_json(r, out->file);
    else if (text_equal(format, "junit"))
        report_junit(r, out->file);
    else if (text_equal(format, "sarif"))
        report_sarif(r, out->file);
    else if (text_equal(format, "html"))
        report_html(r, out->file);
    else
        report_text(r, argument_flag(args, "verbose"), &p);
}

static status save_case(const result *r, const arguments *args, const char *path, error *err)
{
    output out;
    status st = output_open_path(args, path, &out, err);
    if (st == ST_OK && !out.temporary)
        st = error_set(err, ST_USAGE, "--case needs a regular file, and %s is not one", path);
    if (st == ST_OK && (st = case_file_write(r, out.temporary, err)) != ST_OK)
        error_wrap(err, st, "cannot write: %s", path);
    return output_close(&out, st, err);
}

status deliver(const case_model *c, const arguments *args, const char *const *groups, int *exit_code, error *err)
{
    result r;
    output out = {0};
    const char *case_path = argument_text(args, "case");
    status st = judge(c, args, groups, &r, err);
    if (st == ST_OK && case_path)
        st = save_case(&r, args, case_path, err);
    if (st == ST_OK && (st = output_open(args, &out, err)) == ST_OK)
        write_report(&r, args, &out);
    *exit_code = (int)r.verdict;
    result_free(&r);
    return output_close(&out, st, err);
}
