/* The report for a tired person: the verdict, the findings, then what it rests on and what it leaves out. */
#include "analyzer/report/report.h"
#include "analyzer/report/wording.h"
#include "formats/base/human.h"
#include "formats/base/utf8.h"

enum { LABEL_COLUMN = 2, VALUE_COLUMN = 12, NOTE_NAMES = 3, NOTE_EVIDENCE_LINES = 1 };

/* How much of each list is shown. */
typedef struct {
    size_t findings, names, evidence_lines, evidence_bytes, commands, rule_ids;
    bool is_brief;
} portions;

typedef struct {
    page *page;
    const result *r;
    portions most;
    buf line;
} text_report;

static void put_label(text_report *t, const char *label)
{
    page_pad_to(t->page, LABEL_COLUMN);
    page_put(t->page, STYLE_DIM, "%s", label);
}

static void put_verdict(text_report *t)
{
    verdict v = t->r->verdict;
    page_put(t->page,
             v == VERDICT_CLEAN      ? STYLE_GOOD
             : v == VERDICT_FINDINGS ? STYLE_ERROR
                                     : STYLE_WARNING,
             "%s",
             v == VERDICT_CLEAN      ? "CLEAN"
             : v == VERDICT_FINDINGS ? "FINDINGS"
                                     : "INCONCLUSIVE");
    page_line(t->page, 0, STYLE_PLAIN, ": %s", tally(&t->line, t->r));
    FOR_EACH(sentence, t->r->remarks)
        page_wrap(t->page, LABEL_COLUMN, STYLE_PLAIN, "%s", *sentence);
    FOR_EACH(sentence, t->r->unmet_requirements)
        page_wrap(t->page, LABEL_COLUMN, STYLE_PLAIN, "%s", *sentence);
}

static void put_evidence(text_report *t, const finding *f, size_t most)
{
    size_t shown = MIN_OF(f->evidence.count, most);
    for (size_t i = 0; i < shown; i++) {
        const evidence *item = &f->evidence.items[i];
        place_text(&t->line, t->r->c, item->at);
        buf_put_text(&t->line, t->line.len ? ": " : "");

        /* Runs of spaces are only the padding of a box table. */
        slice text = slice_of(item->text);
        size_t start = t->line.len;
        for (size_t at = 0; at < text.len; at++)
            if (text.ptr[at] != ' ' || at == 0 || text.ptr[at - 1] != ' ')
                buf_put_byte(&t->line, text.ptr[at]);
        slice clipped = utf8_clip(buf_slice(&t->line), start + MIN_OF(t->most.evidence_bytes, text.len));

        put_label(t, i == 0 ? "Evidence" : "");
        page_wrap(t->page, VALUE_COLUMN, STYLE_PLAIN, "%.*s%s", SLICE_ARG(clipped),
                  clipped.len < t->line.len ? "..." : "");
    }
}

static void put_remedy(text_report *t, const finding *f)
{
    size_t step_count = 0;
    FOR_EACH(line, f->remedy)
        step_count += !line->is_command;

    size_t indent = VALUE_COLUMN + (step_count > 1 ? strlen("1. ") : 0);
    size_t step = 0;
    size_t commands_in_a_row = 0;
    put_label(t, "Remedy");
    FOR_EACH(line, f->remedy) {
        commands_in_a_row = line->is_command ? commands_in_a_row + 1 : 0;
        if (!line->is_command) {
            page_pad_to(t->page, VALUE_COLUMN);
            if (step_count > 1)
                page_put(t->page, STYLE_PLAIN, "%zu. ", ++step);
            page_wrap(t->page, indent, STYLE_PLAIN, "%s", line->text);
        } else if (commands_in_a_row <= t->most.commands) {
            page_line(t->page, indent + 2, STYLE_BOLD, "%s", line->text);
        } else if (commands_in_a_row - 1 == t->most.commands) {
            page_line(t->page, indent + 2, STYLE_DIM, "(--verbose lists the rest)");
        }
    }
}

static void put_finding(text_report *t, const finding *f)
{
    static const text_style styles[] = {
        [SEV_NOTE] = STYLE_NOTE, [SEV_WARNING] = STYLE_WARNING, [SEV_ERROR] = STYLE_ERROR};
    page_newline(t->page);
    page_put(t->page, styles[f->severity], "%s", severity_name(f->severity));
    page_put(t->page, STYLE_BOLD, " %s", f->rule);
    page_line(t->page, 0, STYLE_PLAIN, " (%s)", standing(&t->line, f));
    page_wrap(t->page, LABEL_COLUMN, STYLE_PLAIN, "%s", f->message);

    bool is_brief_note = f->severity == SEV_NOTE && t->most.is_brief;
    if (f->tables.count) {
        put_label(t, plural(f->tables.count, "Table", "Tables"));
        page_wrap(t->page, VALUE_COLUMN, STYLE_PLAIN, "%s",
                  table_list(&t->line, f, is_brief_note ? NOTE_NAMES : t->most.names));
    }
    if (f->jobs.count) {
        put_label(t, plural(f->jobs.count, "Job", "Jobs"));
        page_wrap(t->page, VALUE_COLUMN, STYLE_PLAIN, "%s", job_list(&t->line, f, t->most.names));
    }
    put_evidence(t, f, is_brief_note ? NOTE_EVIDENCE_LINES : t->most.evidence_lines);
    if (f->remedy.count)
        put_remedy(t, f);
}

static void put_assumptions(text_report *t)
{
    size_t column = 0;
    FOR_EACH(assumed, t->r->assumptions)
        column = MAX_OF(column, LABEL_COLUMN + strlen(assumed->name) + 2);
    if (column) {
        page_newline(t->page);
        page_line(t->page, 0, STYLE_BOLD, "Assumptions");
    }
    FOR_EACH(assumed, t->r->assumptions) {
        put_label(t, assumed->name);
        page_wrap(t->page, column, STYLE_PLAIN, "%s (%s)", assumed->value ? assumed->value : "unknown",
                  assumed->source);
    }
}

static void put_omissions(text_report *t)
{
    passed_over_list folders = passed_over_rows(t->r->c);
    bool has_any = folders.count > 0;
    FOR_EACH(checked, t->r->checks)
        has_any = has_any || check_is_skipped(checked);
    if (!has_any)
        return;

    page_newline(t->page);
    page_line(t->page, 0, STYLE_BOLD, "Not checked");
    size_t inapplicable = 0;
    FOR_EACH(checked, t->r->checks) {
        if (checked->state == CHECK_INAPPLICABLE && t->most.is_brief) {
            inapplicable++;
        } else if (rules_skipped_with(&t->line, t->r, checked, t->most.rule_ids)) {
            put_label(t, "-");
            page_wrap(t->page, LABEL_COLUMN + 2, STYLE_PLAIN, "%s: %s", buf_text(&t->line), checked->reason);
        }
    }
    if (inapplicable) {
        put_label(t, "-");
        page_line(t->page, LABEL_COLUMN + 2, STYLE_PLAIN, "%s that cannot apply to this run (--verbose says why)",
                  human_count(inapplicable, "check").text);
    }
    FOR_EACH(folder, folders) {
        put_label(t, "-");
        page_wrap(t->page, LABEL_COLUMN + 2, STYLE_PLAIN, "%s of no known kind in %s",
                  human_count(folder->count, "file").text, folder->path);
    }
}

void report_text(const result *r, bool is_verbose, page *p)
{
    static const portions brief = {.findings = 50,
                                   .names = 8,
                                   .evidence_lines = 3,
                                   .evidence_bytes = 160,
                                   .commands = 5,
                                   .rule_ids = 1,
                                   .is_brief = true};
    static const portions all = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
    text_report t = {.page = p, .r = r, .most = is_verbose ? all : brief};

    put_verdict(&t);
    for (size_t i = 0; i < MIN_OF(r->findings.count, t.most.findings); i++)
        put_finding(&t, r->findings.items[i]);
    if (r->findings.count > t.most.findings) {
        page_newline(p);
        page_line(p, 0, STYLE_PLAIN, "%s not shown; --verbose lists all.",
                  human_count(r->findings.count - t.most.findings, "more finding").text);
    }
    put_assumptions(&t);
    put_omissions(&t);
    buf_free(&t.line);
}
