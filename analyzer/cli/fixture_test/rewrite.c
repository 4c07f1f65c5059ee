/* test --update. It edits by lines, so that the inputs, options and comments stay as they were written. */
#include "analyzer/cli/fixture_test/expectation.h"
#include "formats/base/id_map.h"
#include "formats/base/quote.h"

#include <inttypes.h>

/* A longer list would bury the file; the finding is then expected without it. */
enum { LONGEST_LIST = 1000, LINE_WIDTH = 100, LINE_KEPT = 0, LINE_DROPPED = 1 };

static void mark_lines(id_map *lines, const toml_value *value, uint32_t fate)
{
    id_map_set(lines, value->line, fate);
    TOML_FOR_EACH(child, value)
        mark_lines(lines, child, fate);
}

static void end_paragraph(buf *out)
{
    while (out->len && ascii_is_space(out->ptr[out->len - 1]))
        out->len--;
    buf_put_text(out, out->len ? "\n" : "");
}

/* Copies what is no expectation: the top-level keys to `keys`, and from the first header on to `tables`. */
static void keep_the_rest(const expectation *wanted, buf *keys, buf *tables)
{
    id_map lines = {0};
    TOML_FOR_EACH(member, wanted->root) {
        bool is_expectation = slice_is(member->key, "exit") || slice_is(member->key, "absent") ||
                              slice_is(member->key, "finding") || slice_is(member->key, "target");
        mark_lines(&lines, member, is_expectation ? LINE_DROPPED : LINE_KEPT);
    }

    buf *out = keys;
    uint32_t fate = LINE_KEPT;
    slice line;
    int64_t number = 1;
    for (slice rest = wanted->text; slice_split(&rest, '\n', &line); number++) {
        if (id_map_get(&lines, number) != NO_ROW) {
            fate = id_map_get(&lines, number);
            if (slice_starts_with(slice_trim(line), "["))
                out = tables;
        }
        if (fate == LINE_KEPT || slice_starts_with(line, "#"))
            buf_printf(out, "%.*s\n", SLICE_ARG(line));
    }
    id_map_free(&lines);
}

static void put_list_item(buf *out, const char *text, bool is_string)
{
    size_t line_start = slice_find_last_byte(buf_slice(out), '\n') + 1;
    bool is_first = out->ptr[out->len - 1] == '[';
    if (!is_first)
        buf_put_text(out, out->len - line_start + strlen(text) > LINE_WIDTH ? ",\n  " : ", ");
    if (is_string)
        quote_put_json(out, slice_of(text));
    else
        buf_put_text(out, text);
}

static void put_subjects(buf *out, trial *t, const json_value *found, const char *key)
{
    size_t count = 0;
    JSON_EACH(item, json_member(found, key))
        count++;
    if (count == 0 || count > LONGEST_LIST)
        return;
    buf_printf(out, "%s = [", key);
    JSON_EACH(item, json_member(found, key))
        put_list_item(out, item->text ? item->text : reported_table_name(item, &t->memory), !item->text);
    buf_put_text(out, "]\n");
}

static bool has_failed(const trial *t, const char *name)
{
    JSON_EACH(checked, json_member(t->report, "checks"))
        if (text_equal(json_member_text(checked, "status"), "failed") &&
            (text_equal(json_member_text(checked, "rule"), name) ||
             text_equal(json_member_text(checked, "group"), name)))
            return true;
    return false;
}

static void put_outcome_keys(buf *out, const trial *t)
{
    buf_printf(out, "exit = %d\n", t->exit_code);
    const toml_value *absent = toml_find(expectation_for(t), "absent");
    bool has_any = false;
    TOML_FOR_EACH(name, absent) {
        if (has_failed(t, name->text.ptr))
            continue;
        buf_put_text(out, has_any ? "" : "absent = [");
        put_list_item(out, name->text.ptr, true);
        has_any = true;
    }
    buf_put_text(out, has_any ? "]\n" : "");
}

/* Notes are advice that changes from release to release, so they are expected only where they were before. */
static void put_findings(buf *out, trial *t, const char *table_prefix)
{
    const toml_value *earlier = toml_find(expectation_for(t), "finding");
    JSON_EACH(found, json_member(t->report, "findings")) {
        const char *rule_id = json_member_text(found, "rule");
        const char *level = json_member_text(found, "severity");
        bool is_wanted = !text_equal(level, "note");
        TOML_FOR_EACH(item, earlier)
            is_wanted = is_wanted || text_equal(toml_find(item, "rule")->text.ptr, rule_id);
        if (!is_wanted)
            continue;
        buf_printf(out, "\n[[%sfinding]]\nrule = \"%s\"\nseverity = \"%s\"\ncertainty = \"%s\"\n", table_prefix,
                   rule_id, level, json_member_text(found, "certainty"));
        put_subjects(out, t, found, "tables");
        put_subjects(out, t, found, "jobs");
    }
}

static const char *outcome_text(trial *t, const char *table_prefix)
{
    buf text = {0};
    put_outcome_keys(&text, t);
    put_findings(&text, t, table_prefix);
    return buf_finish(&text, &t->memory);
}

void expectation_rewrite(trial *trials, size_t count, buf *out)
{
    buf tables = {0};
    keep_the_rest(trials->wanted, out, &tables);
    end_paragraph(out);
    put_outcome_keys(out, trials);
    if (slice_trim(buf_slice(&tables)).len)
        buf_printf(out, "\n%.*s\n", SLICE_ARG(slice_trim(buf_slice(&tables))));
    buf_free(&tables);
    put_findings(out, trials, "");

    for (trial *t = trials + 1; t < trials + count; t++) {
        if (text_equal(outcome_text(t, ""), outcome_text(trials, "")))
            continue;
        buf table = {0};
        buf_put_text(&table, "target.");
        quote_put_json(&table, slice_of(t->target));
        buf_printf(out, "\n[%s]\n", buf_text(&table));
        buf_put_byte(&table, '.');
        buf_put_text(out, outcome_text(t, buf_text(&table)));
        buf_free(&table);
    }
}
