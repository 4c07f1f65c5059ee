#include "analyzer/rules/family.h"

#define ENTRY(name) extern const rule_family name##_family;
#include "registry/families.inc"
#undef ENTRY

static const rule_family *const families[] = {
#define ENTRY(name) &name##_family,
#include "registry/families.inc"
#undef ENTRY
};

const rule *rule_by_number(size_t number)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const rule *declared = families[i]->rules; declared && declared->id; declared++)
            if (number-- == 0)
                return declared;
    return NULL;
}

bool rule_is_named(const rule *declared, const char *name)
{
    return text_equal(declared->id, name) || text_equal(declared->group, name);
}

status rule_name_check(const char *name, error *err)
{
    suggestion near = {.word = name};
    const rule *declared = NULL;
    for (size_t number = 0; (declared = rule_by_number(number)); number++) {
        if (rule_is_named(declared, name))
            return ST_OK;
        suggestion_consider(&near, declared->id);
        suggestion_consider(&near, declared->group);
    }
    if (near.best)
        return error_set(err, ST_USAGE, "no rule or group is called \"%s\"; did you mean %s?", name, near.best);
    return error_set(err, ST_USAGE, "no rule or group is called \"%s\"; brlint explain lists them", name);
}

static bool is_listed(const char *const *groups, const char *group)
{
    for (; *groups; groups++)
        if (text_equal(*groups, group))
            return true;
    return false;
}

static void drop_findings_of_other_rules(result *out)
{
    size_t kept = 0;
    FOR_EACH(f, out->findings) {
        if (result_check(out, (*f)->rule))
            out->findings.items[kept++] = *f;
        else
            finding_free(*f);
    }
    out->findings.count = kept;
    out->assumptions.count = 0; /* they were made for the other rules */
}

void rules_run(const case_model *c, const char *const *groups, result *out)
{
    *out = (result){.c = c};
    const rule *declared = NULL;
    for (size_t number = 0; (declared = rule_by_number(number)); number++)
        if (!groups || is_listed(groups, declared->group))
            vec_push(&out->checks)->rule = declared;

    if (!groups) {
        result_rely_on(out, SETTING_TARGET);
        result_rely_on(out, SETTING_PHASE);
    }
    for (size_t i = 0; i < COUNT_OF(families); i++)
        families[i]->check(c, out);
    if (groups)
        drop_findings_of_other_rules(out);
    result_settle(out);
}
