#include "analyzer/rules/gate.h"

#include "analyzer/rules/family.h"

static bool is_ignored(const gate *wanted, const check *checked)
{
    FOR_EACH(name, wanted->ignored)
        if (checked && rule_is_named(checked->rule, *name))
            return true;
    return false;
}

static void enforce_requirement(const gate *wanted, const char *name, result *r)
{
    bool is_run = false;
    FOR_EACH(checked, r->checks) {
        const rule *declared = checked->rule;
        if (!rule_is_named(declared, name))
            continue;
        is_run = true;

        /* A group does not require a member that cannot apply to this run, or that the user set aside. */
        bool is_by_id = text_equal(declared->id, name);
        if (!is_by_id && (checked->state == CHECK_INAPPLICABLE || is_ignored(wanted, checked)))
            continue;
        const char *reason = NULL;
        if (check_is_skipped(checked))
            reason = arena_printf(&r->memory, "was skipped: %s", checked->reason);
        else if (declared->uses_target && r->c->settings.target_is_assumed)
            reason = "rests on an assumed target: give --target";
        if (reason)
            *vec_push(&r->unmet_requirements) =
                arena_printf(&r->memory, "%s is required, but %s.", declared->id, reason);
    }
    if (!is_run)
        *vec_push(&r->unmet_requirements) =
            arena_printf(&r->memory, "%s is required, but this command does not check it.", name);
}

void gate_decide(const gate *wanted, result *r)
{
    FOR_EACH(name, wanted->required)
        enforce_requirement(wanted, *name, r);

    bool is_inconclusive = r->unmet_requirements.count > 0;
    bool has_findings = false;
    r->fail_on = wanted->fail_on;
    FOR_EACH(next, r->findings) {
        finding *f = *next;
        if (is_ignored(wanted, result_check(r, f->rule)))
            f->waiver = WAIVER_IGNORED;
        else if (finding_marks_partial_input(f))
            is_inconclusive = true; /* no baseline makes a partial input whole */
        else if (baseline_covers(&wanted->known, f))
            f->waiver = WAIVER_BASELINE;
        has_findings = has_findings || result_fails_on(r, f);
    }
    if (has_findings)
        r->verdict = VERDICT_FINDINGS;
    else
        r->verdict = is_inconclusive ? VERDICT_INCONCLUSIVE : VERDICT_CLEAN;
}

void gate_free(gate *wanted)
{
    vec_free(&wanted->ignored);
    vec_free(&wanted->required);
    baseline_free(&wanted->known);
}
