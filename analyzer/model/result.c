#include "analyzer/model/result.h"

#include "formats/base/redact.h"

finding *finding_add(result *out, const char *rule_id, severity level, certainty sureness, const char *format, ...)
{
    buf message = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&message, format, arguments);
    va_end(arguments);

    finding *f = ARENA_NEW(&out->memory, finding);
    *f = (finding){
        .rule = rule_id,
        .cause = "",
        .severity = level,
        .certainty = sureness,
        .message = redact(&out->memory, buf_text(&message)),
        .memory = &out->memory,
        .sequence = out->findings.count,
    };
    *vec_push(&out->findings) = f;
    buf_free(&message);
    return f;
}

check *result_check(const result *r, const char *rule_id)
{
    FOR_EACH(checked, r->checks)
        if (text_equal(checked->rule->id, rule_id))
            return checked;
    return NULL;
}

static void raise_state(result *out, const char *rule_id, check_state state, const char *reason)
{
    check *checked = result_check(out, rule_id);
    if (checked && state > checked->state)
        *checked = (check){checked->rule, state, reason};
}

void check_ran(result *out, const char *rule_id)
{
    raise_state(out, rule_id, CHECK_PASSED, NULL);
}

void check_skip(result *out, const char *rule_id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    raise_state(out, rule_id, CHECK_SKIPPED, arena_vprintf(&out->memory, format, arguments));
    va_end(arguments);
}

void check_rule_out(result *out, const char *rule_id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    raise_state(out, rule_id, CHECK_INAPPLICABLE, arena_vprintf(&out->memory, format, arguments));
    va_end(arguments);
}

void check_leave_uncleared(result *out, const char *rule_id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    raise_state(out, rule_id, CHECK_UNCLEARED, arena_vprintf(&out->memory, format, arguments));
    va_end(arguments);
}

static void add_assumption(result *out, assumption assumed)
{
    FOR_EACH(known, out->assumptions)
        if (text_equal(known->name, assumed.name))
            return;
    *vec_push(&out->assumptions) = assumed;
}

void result_rely_on(result *out, setting_id setting)
{
    add_assumption(out, settings_describe(out->c, setting, &out->memory));
}

void result_assume(result *out, const char *name, const char *value, const char *source)
{
    arena *memory = &out->memory;
    add_assumption(out, (assumption){arena_copy(memory, slice_of(name)), value ? redact(memory, value) : NULL,
                                     redact(memory, source), false});
}

void result_remark(result *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *vec_push(&out->remarks) = arena_vprintf(&out->memory, format, arguments);
    va_end(arguments);
}

json_writer *result_data(result *out, const char *key)
{
    return data_put(&out->data, key);
}

static int compare_causes(const finding *a, const finding *b)
{
    int order = text_compare(a->rule, b->rule);
    return order ? order : text_compare(a->cause, b->cause);
}

static int compare_strength_within_cause(const void *left, const void *right)
{
    const finding *a = *(finding *const *)left;
    const finding *b = *(finding *const *)right;
    int order = compare_causes(a, b);
    if (!order)
        order = COMPARE(b->certainty, a->certainty);
    if (!order)
        order = COMPARE(b->severity, a->severity);
    return order ? order : COMPARE(a->sequence, b->sequence);
}

static void merge_findings(result *out)
{
    vec_sort(&out->findings, compare_strength_within_cause);
    size_t kept = 0;
    FOR_EACH(next, out->findings) {
        if (kept && compare_causes(out->findings.items[kept - 1], *next) == 0) {
            finding *strongest = out->findings.items[kept - 1];
            strongest->severity = MAX_OF(strongest->severity, (*next)->severity);
            finding_absorb(strongest, *next);
            finding_free(*next);
        } else {
            out->findings.items[kept++] = *next;
        }
    }
    out->findings.count = kept;
}

typedef struct {
    finding *f;
    rule_cost cost;
} ranked_finding;

static int compare_urgency(const void *left, const void *right)
{
    const ranked_finding *a = left;
    const ranked_finding *b = right;
    int order = COMPARE(b->f->severity, a->f->severity);
    if (!order)
        order = COMPARE(b->cost, a->cost);
    if (!order)
        order = COMPARE(b->f->certainty, a->f->certainty);
    return order ? order : COMPARE(a->f->sequence, b->f->sequence);
}

void result_settle(result *out)
{
    merge_findings(out);
    VEC(ranked_finding) ranked = {0};
    FOR_EACH(next, out->findings) {
        const check *checked = result_check(out, (*next)->rule);
        *vec_push(&ranked) = (ranked_finding){*next, checked ? checked->rule->cost : COST_FAILS_LATE};
        raise_state(out, (*next)->rule, CHECK_FAILED, NULL);
        finding_tidy(*next);
    }
    vec_sort(&ranked, compare_urgency);
    for (size_t i = 0; i < ranked.count; i++)
        out->findings.items[i] = ranked.items[i].f;
    vec_free(&ranked);

    FOR_EACH(checked, out->checks)
        if (checked->state == CHECK_UNMENTIONED)
            checked->reason = arena_printf(&out->memory, "needs %s", checked->rule->needs);
}

const char *check_status_name(const check *checked)
{
    if (check_is_skipped(checked))
        return "skipped";
    return checked->state == CHECK_FAILED ? "failed" : "passed";
}

const char *verdict_name(verdict v)
{
    if (v == VERDICT_CLEAN)
        return "clean";
    return v == VERDICT_FINDINGS ? "findings" : "inconclusive";
}

void result_free(result *r)
{
    FOR_EACH(f, r->findings)
        finding_free(*f);
    vec_free(&r->findings);
    vec_free(&r->checks);
    vec_free(&r->remarks);
    data_free(&r->data);
    vec_free(&r->assumptions);
    vec_free(&r->unmet_requirements);
    arena_free(&r->memory);
}
