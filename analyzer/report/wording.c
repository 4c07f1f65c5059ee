#include "analyzer/report/wording.h"

#include "formats/base/human.h"

#include <inttypes.h>

const char *tally(buf *scratch, const result *r)
{
    size_t by_severity[SEV_ERROR + 1] = {0};
    size_t waived = 0;
    FOR_EACH(f, r->findings) {
        by_severity[(*f)->severity]++;
        waived += (*f)->waiver != WAIVER_NONE;
    }
    scratch->len = 0;
    for (int level = SEV_ERROR; level >= SEV_NOTE; level--)
        if (by_severity[level])
            buf_printf(scratch, "%s%s", scratch->len ? ", " : "",
                       human_count(by_severity[level], severity_name((severity)level)).text);
    if (waived)
        buf_printf(scratch, " (%s not counted)", human_number(waived).text);

    size_t passed = 0;
    size_t skipped = 0;
    FOR_EACH(checked, r->checks) {
        passed += checked->state == CHECK_PASSED;
        skipped += check_is_skipped(checked);
    }
    buf_printf(scratch, "%s. %s passed, %zu skipped.", r->findings.count ? "" : "nothing found",
               human_count(passed, "check").text, skipped);
    return buf_text(scratch);
}

static void put_table_label(buf *out, const table_ref *table)
{
    if (table->name)
        buf_printf(out, "%s%s%s", table->db ? table->db : "", table->db ? "." : "", table->name);
    else if (table->db)
        buf_printf(out, "database %s", table->db);
    else
        buf_printf(out, "table id %" PRId64, table->id);
}

const char *table_label(buf *scratch, const table_ref *table)
{
    scratch->len = 0;
    put_table_label(scratch, table);
    return buf_text(scratch);
}

const char *place_text(buf *scratch, const case_model *c, location at)
{
    scratch->len = 0;
    if (at.input != NO_ROW)
        buf_put_text(scratch, input_at(c, at.input)->path);
    if (at.input != NO_ROW && at.line)
        buf_printf(scratch, ":%" PRIu32, at.line);
    return buf_text(scratch);
}

static const char *end_list(buf *list, size_t count, size_t most)
{
    if (count > most)
        buf_printf(list, " and %s more", human_number(count - most).text);
    return buf_text(list);
}

const char *table_list(buf *scratch, const finding *f, size_t most)
{
    scratch->len = 0;
    for (size_t i = 0; i < MIN_OF(f->tables.count, most); i++) {
        buf_put_text(scratch, i ? ", " : "");
        put_table_label(scratch, &f->tables.items[i]);
    }
    return end_list(scratch, f->tables.count, most);
}

const char *job_list(buf *scratch, const finding *f, size_t most)
{
    scratch->len = 0;
    for (size_t i = 0; i < MIN_OF(f->jobs.count, most); i++)
        buf_printf(scratch, "%s%" PRId64, i ? ", " : "", f->jobs.items[i]);
    return end_list(scratch, f->jobs.count, most);
}

const char *standing(buf *scratch, const finding *f)
{
    scratch->len = 0;
    buf_put_text(scratch, certainty_name(f->certainty));
    if (f->waiver != WAIVER_NONE)
        buf_put_text(scratch, f->waiver == WAIVER_IGNORED ? "; ignored" : "; in the baseline");
    return buf_text(scratch);
}

const char *rules_skipped_with(buf *scratch, const result *r, const check *checked, size_t most)
{
    scratch->len = 0;
    size_t count = 0;
    FOR_EACH(other, r->checks) {
        if (!check_is_skipped(other) || !text_equal(other->reason, checked->reason) ||
            (other->state == CHECK_INAPPLICABLE) != (checked->state == CHECK_INAPPLICABLE))
            continue;
        if (count == 0 && other != checked)
            return NULL;
        if (count++ < most)
            buf_printf(scratch, "%s%s", count > 1 ? ", " : "", other->rule->id);
    }
    return count ? end_list(scratch, count, most) : NULL;
}

const char *event_line(buf *scratch, const event_row *event)
{
    bool has_duration = event->when && event->until - event->when >= 1000;
    scratch->len = 0;
    buf_put_text(scratch, event->text);
    if (event->folded)
        buf_printf(scratch, " (and %s more like it%s", human_number(event->folded).text,
                   has_duration ? ", over " : ")");
    if (has_duration)
        buf_printf(scratch, "%s%s)", event->folded ? "" : " (", human_duration(event->until - event->when).text);
    return buf_text(scratch);
}
