/* One self-contained page: no script, no network, and readable in print. */
#include "analyzer/report/html/sections.h"
#include "analyzer/report/markup.h"
#include "analyzer/report/report.h"
#include "analyzer/report/wording.h"

/* Longer lists fold, and go into blocks that the browser lays out only when they come into view. */
enum {
    NAMES_UNFOLDED = 24,
    NAMES_PER_BLOCK = 500,
    EVIDENCE_UNFOLDED = 6,
    COMMANDS_UNFOLDED = 12,
    FINDINGS_INDEXED = 50
};

static const char stylesheet[] =
#define TEXT(name, contents) contents
#include "registry/stylesheet.inc"
#undef TEXT
    ;

static void put_head(FILE *file, const result *r, buf *scratch)
{
    const char *word = verdict_name(r->verdict);
    markup(file,
           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
           "<title>brlint: %s</title>\n",
           word);
    fprintf(file, "<style>\n%s</style>\n</head>\n<body>\n", stylesheet);
    markup(file, "<header class=\"%s\">\n<h1>%s</h1>\n<p>%s</p>\n", word, word, tally(scratch, r));
    FOR_EACH(sentence, r->remarks)
        markup(file, "<p>%s</p>\n", *sentence);
    FOR_EACH(sentence, r->unmet_requirements)
        markup(file, "<p>%s</p>\n", *sentence);

    fputs("<nav>", file);
    for (size_t i = 0; i < MIN_OF(r->findings.count, (size_t)FINDINGS_INDEXED); i++)
        markup(file, "<a class=\"%s\" href=\"#finding-%zu\">%s</a> ", severity_name(r->findings.items[i]->severity),
               i + 1, r->findings.items[i]->rule);
    fputs("</nav>\n</header>\n", file);
}

static void put_tables(FILE *file, const finding *f, buf *scratch)
{
    markup(file, "<dt>%s</dt><dd>%s\n", plural(f->tables.count, "Table", "Tables"),
           table_list(scratch, f, NAMES_UNFOLDED));
    if (f->tables.count > NAMES_UNFOLDED) {
        markup(file, "<details><summary>All %s</summary><p class=\"block\">", human_number(f->tables.count).text);
        for (size_t i = 0; i < f->tables.count; i++) {
            if (i)
                fputs(i % NAMES_PER_BLOCK ? ", " : "</p>\n<p class=\"block\">", file);
            markup(file, "%s", table_label(scratch, &f->tables.items[i]));
        }
        fputs("</p></details>", file);
    }
    fputs("</dd>\n", file);
}

static void put_jobs(FILE *file, const finding *f, buf *scratch)
{
    markup(file, "<dt>%s</dt><dd>%s\n", plural(f->jobs.count, "Job", "Jobs"), job_list(scratch, f, NAMES_UNFOLDED));
    if (f->jobs.count > NAMES_UNFOLDED)
        markup(file, "<details><summary>All %s</summary><p class=\"block\">%s</p></details>",
               human_number(f->jobs.count).text, job_list(scratch, f, SIZE_MAX));
    fputs("</dd>\n", file);
}

static void put_evidence(FILE *file, const case_model *c, const finding *f, buf *scratch)
{
    fputs("<dt>Evidence</dt><dd>\n", file);
    for (size_t i = 0; i < f->evidence.count; i++) {
        const evidence *item = &f->evidence.items[i];
        if (i == EVIDENCE_UNFOLDED)
            markup(file, "<details><summary>%zu more</summary>\n", f->evidence.count - i);
        markup(file, "<div class=\"evidence\"><cite>%s</cite><samp>%s</samp></div>\n", place_text(scratch, c, item->at),
               item->text);
    }
    fputs(f->evidence.count > EVIDENCE_UNFOLDED ? "</details></dd>\n" : "</dd>\n", file);
}

static void put_commands(FILE *file, const remedy_line *first, size_t count)
{
    fputs("<pre>", file);
    for (size_t i = 0; i < count; i++) {
        if (i == COMMANDS_UNFOLDED)
            markup(file, "</pre><details><summary>%zu more</summary><pre>", count - i);
        markup(file, "%s\n", first[i].text);
    }
    fputs(count > COMMANDS_UNFOLDED ? "</pre></details>" : "</pre>", file);
}

static void put_remedy(FILE *file, const finding *f)
{
    const remedy_line *lines = f->remedy.items;
    fputs("<dt>Remedy</dt><dd><ol>\n", file);
    for (size_t at = 0; at < f->remedy.count;) {
        markup(file, "<li>%s", lines[at].is_command ? "" : lines[at].text);
        size_t first_command = at + !lines[at].is_command;
        for (at = first_command; at < f->remedy.count && lines[at].is_command;)
            at++;
        if (at > first_command)
            put_commands(file, &lines[first_command], at - first_command);
        fputs("</li>\n", file);
    }
    fputs("</ol></dd>\n", file);
}

static void put_findings(FILE *file, const result *r, buf *scratch)
{
    if (r->findings.count)
        fputs("<h2>Findings</h2>\n", file);
    for (size_t i = 0; i < r->findings.count; i++) {
        const finding *f = r->findings.items[i];
        const char *level = severity_name(f->severity);
        markup(
            file,
            "<article id=\"finding-%zu\" class=\"%s%s\">\n<h3><b>%s</b> %s <small>%s</small></h3>\n<p>%s</p>\n<dl>\n",
            i + 1, level, i < FINDINGS_INDEXED ? "" : " block", level, f->rule, standing(scratch, f), f->message);
        if (f->tables.count)
            put_tables(file, f, scratch);
        if (f->jobs.count)
            put_jobs(file, f, scratch);
        if (f->evidence.count)
            put_evidence(file, r->c, f, scratch);
        if (f->remedy.count)
            put_remedy(file, f);
        fputs("</dl>\n</article>\n", file);
    }
}

static void put_basis(FILE *file, const result *r, buf *scratch)
{
    fputs("<h2>Assumptions</h2>\n<table>\n", file);
    FOR_EACH(assumed, r->assumptions)
        markup(file, "<tr><th>%s</th><td class=\"short\">%s</td><td>%s</td></tr>\n", assumed->name,
               assumed->value ? assumed->value : "unknown", assumed->source);

    fputs("</table>\n<h2>Not checked</h2>\n<table>\n", file);
    FOR_EACH(checked, r->checks)
        if (rules_skipped_with(scratch, r, checked, SIZE_MAX))
            markup(file, "<tr><td class=\"reason\">%s</td><td>%s</td></tr>\n", checked->reason, buf_text(scratch));
    FOR_EACH(folder, passed_over_rows(r->c))
        markup(file, "<tr><td class=\"reason\">%s of no known kind</td><td>%s</td></tr>\n",
               human_count(folder->count, "file").text, folder->path);

    fputs("</table>\n<h2>Inputs</h2>\n<table>\n", file);
    FOR_EACH(input, input_rows(r->c))
        markup(file, "<tr><th>%s%s</th><td>%s</td></tr>\n", input->kind, input->is_downstream ? " (downstream)" : "",
               input->path);
    fputs("</table>\n", file);
}

void report_html(const result *r, FILE *file)
{
    buf scratch = {0};
    put_head(file, r, &scratch);
    put_findings(file, r, &scratch);
    html_timeline(r->c, file);
    html_split_trees(r->c, file);
    put_basis(file, r, &scratch);
    fputs("<footer>Written by brlint " BRLINT_VERSION "</footer>\n</body>\n</html>\n", file);
    buf_free(&scratch);
}
