#include "analyzer/report/wording.h"

#include "formats/base/human.h"

#include <inttypes.h>

void put_tally(buf *out, const result *r)
{
    size_t by_severity[SEV_ERROR + 1] = {0};
    size_t waived = 0;
    FOR_EACH(f, r->findings) {
        by_severity[(*f)->severity]++;
        waived += (*f)->waiver != WAIVER_NONE;
    }
    const char *separator = "";
    for (int level = SEV_ERROR; level >= SEV_NOTE; level--)
        if (by_severity[level]) {
            buf_printf(out, "%s%s", separator, human_count(by_severity[level], severity_name((severity)level)).text);
            separator = ", ";
        }
    if (waived)
        buf_printf(out, " (%s not counted)", human_number(waived).text);

    size_t passed = 0;
    size_t skipped = 0;
    FOR_EACH(checked, r->checks) {
        passed += checked->state == CHECK_PASSED;
        skipped += check_is_skipped(checked);
    }
    buf_printf(out, "%s. %s passed, %zu skipped.", r->findings.count ? "" : "nothing found",
               human_count(passed, "check").text, skipped);
}

void put_table_name(buf *out, const table_ref *table)
{
    if (table->name)
        buf_printf(out, "%s%s%s", table->db ? table->db : "", table->db ? "." : "", table->name);
    else if (table->db)
        buf_printf(out, "database %s", table->db);
    else
        buf_printf(out, "table id %" PRId64, table->id);
}

void put_place(buf *out, const case_model *c, location at)
{
    if (at.input == NO_ROW)
        return;
    buf_put_text(out, input_at(c, at.input)->path);
    if (at.line)
        buf_printf(out, ":%" PRIu32, at.line);
}

static void put_remainder(buf *out, size_t count, size_t most)
{
    if (count > most)
        buf_printf(out, " and %s more", human_number(count - most).text);
}

void put_table_list(buf *out, const finding *f, size_t most)
{
    for (size_t i = 0; i < MIN_OF(f->tables.count, most); i++) {
        buf_put_text(out, i ? ", " : "");
        put_table_name(out, &f->tables.items[i]);
    }
    put_remainder(out, f->tables.count, most);
}

void put_job_list(buf *out, const finding *f, size_t most)
{
    for (size_t i = 0; i < MIN_OF(f->jobs.count, most); i++)
        buf_printf(out, "%s%" PRId64, i ? ", " : "", f->jobs.items[i]);
    put_remainder(out, f->jobs.count, most);
}

void put_standing(buf *out, const finding *f)
{
    buf_put_text(out, certainty_name(f->certainty));
    if (f->waiver != WAIVER_NONE)
        buf_put_text(out, f->waiver == WAIVER_IGNORED ? "; ignored" : "; in the baseline");
}

static bool is_skipped_like(const check *other, const check *checked)
{
    return check_is_skipped(other) && text_equal(other->reason, checked->reason);
}

bool is_first_with_its_reason(const result *r, const check *checked)
{
    FOR_EACH(other, r->checks)
        if (is_skipped_like(other, checked))
            return other == checked;
    return false;
}

void put_checks_skipped_like(buf *out, const result *r, const check *checked, size_t most)
{
    size_t count = 0;
    FOR_EACH(other, r->checks)
        if (is_skipped_like(other, checked) && count++ < most)
            buf_printf(out, "%s%s", count > 1 ? ", " : "", other->rule->id);
    put_remainder(out, count, most);
}
