/* JUnit XML: one test case for each rule. */
#include "analyzer/report/markup.h"
#include "analyzer/report/report.h"
#include "analyzer/report/wording.h"

typedef enum { CASE_PASSED, CASE_SKIPPED, CASE_FAILURE, CASE_ERROR, CASE_OUTCOME_COUNT } case_outcome;

typedef struct {
    case_outcome outcome;
    const finding *decisive;
} test_case;

/* A failure is what exits 1, and an error what exits 3. */
static test_case judge_check(const result *r, const check *checked)
{
    test_case judged = {check_is_skipped(checked) ? CASE_SKIPPED : CASE_PASSED, NULL};
    FOR_EACH(next, r->findings) {
        const finding *f = *next;
        if (judged.decisive || !text_equal(f->rule, checked->rule->id))
            continue;
        if (result_fails_on(r, f))
            judged = (test_case){CASE_FAILURE, f};
        else if (finding_marks_partial_input(f) && f->waiver == WAIVER_NONE)
            judged = (test_case){CASE_ERROR, f};
    }
    return judged;
}

static void put_findings_of(FILE *file, const result *r, const char *rule_id)
{
    enum { NAMES_LISTED = 100 };
    buf line = {0};
    FOR_EACH(next, r->findings) {
        const finding *f = *next;
        if (!text_equal(f->rule, rule_id))
            continue;
        markup(file, "%s (%s): %s\n", severity_name(f->severity), standing(&line, f), f->message);
        if (f->tables.count)
            markup(file, "Tables: %s\n", table_list(&line, f, NAMES_LISTED));
        if (f->jobs.count)
            markup(file, "Jobs: %s\n", job_list(&line, f, NAMES_LISTED));
        FOR_EACH(item, f->evidence)
            markup(file, "Evidence: %s %s\n", place_text(&line, r->c, item->at), item->text);
        FOR_EACH(step, f->remedy)
            markup(file, "%s%s\n", step->is_command ? "    " : "Remedy: ", step->text);
    }
    buf_free(&line);
}

static void put_test_case(FILE *file, const result *r, const check *checked)
{
    test_case judged = judge_check(r, checked);
    markup(file, "    <testcase classname=\"brlint.%s\" name=\"%s\" time=\"0\">", checked->rule->group,
           checked->rule->id);
    if (judged.outcome == CASE_SKIPPED) {
        markup(file, "<skipped>%s</skipped>", checked->reason);
    } else if (judged.decisive) {
        const char *element = judged.outcome == CASE_FAILURE ? "failure" : "error";
        markup(file, "<%s type=\"%s\" message=\"%s\">", element, severity_name(judged.decisive->severity),
               judged.decisive->message);
        put_findings_of(file, r, checked->rule->id);
        markup(file, "</%s>", element);
    } else if (checked->state == CHECK_FAILED) {
        fputs("<system-out>", file);
        put_findings_of(file, r, checked->rule->id);
        fputs("</system-out>", file);
    }
    fputs("</testcase>\n", file);
}

void report_junit(const result *r, FILE *file)
{
    size_t counts[CASE_OUTCOME_COUNT] = {[CASE_ERROR] = r->unmet_requirements.count};
    FOR_EACH(checked, r->checks)
        counts[judge_check(r, checked).outcome]++;

    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"brlint\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"0\">\n"
            "    <properties>\n",
            r->checks.count + r->unmet_requirements.count, counts[CASE_FAILURE], counts[CASE_ERROR],
            counts[CASE_SKIPPED]);
    markup(file, "      <property name=\"verdict\" value=\"%s\"/>\n", verdict_name(r->verdict));
    FOR_EACH(assumed, r->assumptions)
        markup(file, "      <property name=\"%s\" value=\"%s\"/>\n", assumed->name,
               assumed->value ? assumed->value : "unknown");
    fputs("    </properties>\n", file);

    FOR_EACH(checked, r->checks)
        put_test_case(file, r, checked);
    FOR_EACH(sentence, r->unmet_requirements)
        markup(file,
               "    <testcase classname=\"brlint.require\" name=\"%s\" time=\"0\"><error type=\"require\" "
               "message=\"%s\"/></testcase>\n",
               *sentence, *sentence);
    fputs("  </testsuite>\n</testsuites>\n", file);
}
