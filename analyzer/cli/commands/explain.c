#include "analyzer/cli/common_options.h"
#include "analyzer/cli/output.h"
#include "analyzer/report/rule_pages.h"
#include "analyzer/rules/family.h"

enum { SUMMARY_COLUMN = 32 };

typedef VEC(const rule *) rule_list;

static int compare_rules(const void *left, const void *right)
{
    const rule *a = *(const rule *const *)left;
    const rule *b = *(const rule *const *)right;
    int order = strcmp(a->group, b->group);
    return order ? order : strcmp(a->id, b->id);
}

/* `wanted` is an id, a group, or NULL for all. */
static rule_list rules_named(const char *wanted)
{
    rule_list rules = {0};
    const rule *declared = NULL;
    for (size_t number = 0; (declared = rule_by_number(number)); number++)
        if (!wanted || rule_is_named(declared, wanted))
            *vec_push(&rules) = declared;
    vec_sort(&rules, compare_rules);
    return rules;
}

static void list_as_text(rule_list rules, page *p)
{
    buf summary = {0};
    const char *group = NULL;
    FOR_EACH(next, rules) {
        if (!text_equal(group, (*next)->group))
            page_line(p, 0, STYLE_BOLD, "%s", (*next)->group);
        group = (*next)->group;
        page_put(p, STYLE_PLAIN, "  %s ", (*next)->id);
        page_wrap(p, SUMMARY_COLUMN, STYLE_PLAIN, "%s", rule_summary(&summary, (*next)->id));
    }
    buf_free(&summary);
}

static void list_as_json(rule_list rules, FILE *file)
{
    buf summary = {0};
    json_writer w = {.file = file};
    json_begin_array(&w, NULL);
    FOR_EACH(next, rules) {
        json_begin_object(&w, NULL);
        json_put_text(&w, "rule", (*next)->id);
        json_put_text(&w, "group", (*next)->group);
        json_put_text(&w, "summary", rule_summary(&summary, (*next)->id));
        json_put_slice(&w, "page", rule_page((*next)->id));
        json_end_object(&w);
    }
    json_end_array(&w);
    json_writer_close(&w);
    buf_free(&summary);
}

static status run_explain(const arguments *args, int *exit_code, error *err)
{
    *exit_code = 0;
    const char *wanted = args->operands.count ? args->operands.items[0] : NULL;
    output out = {0};
    status st = wanted ? rule_name_check(wanted, err) : ST_OK;
    if (st != ST_OK || (st = output_open(args, &out, err)) != ST_OK)
        return st;

    page p = output_page(&out);
    rule_list rules = rules_named(wanted);
    if (output_is_json(args))
        list_as_json(rules, out.file);
    else if (wanted && rule_page(wanted).len)
        rule_page_print(wanted, &p);
    else
        list_as_text(rules, &p);
    vec_free(&rules);
    return output_close(&out, ST_OK, err);
}

const command explain_command = {
    .name = "explain",
    .position = 7,
    .operands = "[RULE]",
    .summary = "List the rules, or describe one",
    .description = "RULE is an id, as a report shows it, or a group.",
    .groups = (const option_group *const[]){&listing_options, NULL},
    .examples =
        (const example[]){
            {"explain", "Every rule, by group"},
            {"explain batch-loses-history", "What it means, which releases have it, and what to do"},
            {0},
        },
    .run = run_explain,
};
