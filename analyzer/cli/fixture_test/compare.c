#include "analyzer/cli/fixture_test/expectation.h"
#include "formats/base/human.h"
#include "formats/base/intern.h"

#include <inttypes.h>

enum { NAMES_SHOWN = 8 };

typedef VEC(const char *) name_list;

static void PRINTF_LIKE(3, 4) differ(trial *t, difference_list *differences, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    *vec_push(differences) = arena_vprintf(&t->memory, format, values);
    va_end(values);
}

/* Appends "; <label> a, b" for the names that `others` lacks. */
static void put_surplus(buf *out, const char *label, const name_list *names, const name_list *others)
{
    string_pool known = {0};
    FOR_EACH(other, *others)
        intern(&known, slice_of(*other));

    size_t count = 0;
    FOR_EACH(name, *names) {
        if (intern_find(&known, slice_of(*name)) || count++ >= NAMES_SHOWN)
            continue;
        if (count == 1)
            buf_printf(out, "%s%s", out->len ? "; " : "", label);
        buf_printf(out, "%s %s", count > 1 ? "," : "", *name);
    }
    if (count > NAMES_SHOWN)
        buf_printf(out, " and %s more", human_number(count - NAMES_SHOWN).text);
    string_pool_free(&known);
}

static void compare_list(trial *t, const toml_value *wanted, const json_value *found, const char *key,
                         difference_list *differences)
{
    const toml_value *items = toml_find(wanted, key);
    if (!items)
        return;
    name_list expected = {0};
    name_list actual = {0};
    TOML_FOR_EACH(item, items)
        *vec_push(&expected) =
            item->kind == TOML_INTEGER ? arena_printf(&t->memory, "%" PRId64, item->integer) : item->text.ptr;
    JSON_EACH(item, json_member(found, key))
        *vec_push(&actual) = item->text ? item->text : reported_table_name(item, &t->memory);

    buf text = {0};
    put_surplus(&text, "expected but not found:", &expected, &actual);
    put_surplus(&text, "found but not expected:", &actual, &expected);
    if (text.len)
        differ(t, differences, "%s of %s: %s", key, json_member_text(found, "rule"), buf_text(&text));
    buf_free(&text);
    vec_free(&expected);
    vec_free(&actual);
}

static difference_list compare_finding(trial *t, const toml_value *wanted, const json_value *found)
{
    static const char *const words[] = {"severity", "certainty"};
    difference_list differences = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const toml_value *expected = toml_find(wanted, words[i]);
        const char *actual = json_member_text(found, words[i]);
        if (expected && !text_equal(expected->text.ptr, actual))
            differ(t, &differences, "%s of %s: expected %s, got %s", words[i], json_member_text(found, "rule"),
                   expected->text.ptr, actual);
    }
    compare_list(t, wanted, found, "tables", &differences);
    compare_list(t, wanted, found, "jobs", &differences);
    return differences;
}

static const json_value *check_of(const trial *t, const char *rule_id)
{
    JSON_EACH(checked, json_member(t->report, "checks"))
        if (text_equal(json_member_text(checked, "rule"), rule_id))
            return checked;
    return NULL;
}

/* Of several findings under one rule, the nearest is shown. */
static void require_finding(trial *t, const toml_value *wanted, difference_list *differences)
{
    const char *rule_id = toml_find(wanted, "rule")->text.ptr;
    difference_list nearest = {0};
    bool is_found = false;
    JSON_EACH(found, json_member(t->report, "findings")) {
        if (!text_equal(json_member_text(found, "rule"), rule_id))
            continue;
        difference_list these = compare_finding(t, wanted, found);
        if (!is_found || these.count < nearest.count) {
            vec_free(&nearest);
            nearest = these;
        } else {
            vec_free(&these);
        }
        is_found = true;
    }

    const char *skipped = json_member_text(check_of(t, rule_id), "reason");
    if (!is_found)
        differ(t, differences, "finding %s: expected, but %s%s", rule_id,
               skipped ? "the check was skipped: " : "not found", skipped ? skipped : "");
    FOR_EACH(line, nearest)
        *vec_push(differences) = *line;
    vec_free(&nearest);
}

static bool lists_rule(const toml_value *list, const char *name)
{
    TOML_FOR_EACH(item, list)
        if (text_equal((item->kind == TOML_TABLE ? toml_find(item, "rule") : item)->text.ptr, name))
            return true;
    return false;
}

void trial_compare(trial *t, difference_list *differences)
{
    const toml_value *wanted = expectation_for(t);
    const toml_value *findings = toml_find(wanted, "finding");
    const toml_value *absent = toml_find(wanted, "absent");
    const toml_value *exit_code = toml_find(wanted, "exit");
    int64_t expected_exit = exit_code ? exit_code->integer : 0;

    bool exits_otherwise = t->exit_code != expected_exit;
    if (exits_otherwise)
        differ(t, differences, "exit: expected %" PRId64 ", got %d%s%s", expected_exit, t->exit_code,
               t->report ? "" : ": ", t->report ? "" : t->trouble.text);
    if (!t->report)
        return;

    TOML_FOR_EACH(expected, findings)
        require_finding(t, expected, differences);
    JSON_EACH(found, json_member(t->report, "findings")) {
        const char *rule_id = json_member_text(found, "rule");
        const char *level = json_member_text(found, "severity");
        if (lists_rule(absent, rule_id) || lists_rule(absent, json_member_text(check_of(t, rule_id), "group")))
            differ(t, differences, "finding %s: must be absent, but: %s", rule_id, json_member_text(found, "message"));
        else if (exits_otherwise && !lists_rule(findings, rule_id) && !text_equal(level, "note"))
            differ(t, differences, "new %s %s: %s", level, rule_id, json_member_text(found, "message"));
    }
}
