#include "analyzer/report/rule_pages.h"

static const struct {
    const char *id, *markdown;
} pages[] = {
#define TEXT(name, contents) {name, contents},
#include "registry/rule_pages.inc"
#undef TEXT
};

enum { FACT_COLUMN = 20 };

slice rule_page(const char *rule_id)
{
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        if (text_equal(pages[i].id, rule_id))
            return slice_of(pages[i].markdown);
    return SLICE("");
}

/* The length of a list marker such as "- " or "2. ", or 0. */
static size_t marker_length(slice line)
{
    slice rest = line;
    bool is_item = slice_take(&rest, "- ") || (slice_take_digits(&rest).len && slice_take(&rest, ". "));
    return is_item ? line.len - rest.len : 0;
}

static bool starts_block(slice line)
{
    line = slice_trim(line);
    return line.len == 0 || strchr("#|", line.ptr[0]) || slice_starts_with(line, "```") || marker_length(line);
}

/* Joins `first` and the lines of *rest that continue its paragraph. */
static const char *join_paragraph(buf *joined, slice first, slice *rest)
{
    joined->len = 0;
    buf_put(joined, slice_trim(first));
    slice line;
    for (slice ahead = *rest; slice_split(&ahead, '\n', &line) && !starts_block(line); *rest = ahead)
        buf_printf(joined, " %.*s", SLICE_ARG(slice_trim(line)));
    return buf_text(joined);
}

const char *rule_summary(buf *scratch, const char *rule_id)
{
    slice rest = rule_page(rule_id);
    slice line = SLICE("");
    while (starts_block(line) && slice_split(&rest, '\n', &line))
        continue;
    return join_paragraph(scratch, line, &rest);
}

static void print_table_row(page *p, slice row, buf *scratch)
{
    slice name;
    row = slice_trim(slice_from(slice_head(row, row.len - 1), 1));
    if (!slice_split(&row, '|', &name) || slice_starts_with(name, "--") || slice_trim(row).len == 0)
        return;
    scratch->len = 0;
    for (size_t i = 0; i < row.len; i++)
        if (!slice_starts_with(slice_from(row, i), "\\|"))
            buf_put_byte(scratch, row.ptr[i]);
    page_put(p, STYLE_DIM, "  %.*s ", SLICE_ARG(slice_trim(name)));
    if (p->column > FACT_COLUMN)
        page_newline(p);
    page_wrap(p, FACT_COLUMN, STYLE_PLAIN, "%s", buf_text(scratch));
}

void rule_page_print(const char *rule_id, page *p)
{
    buf scratch = {0};
    bool is_code = false;
    slice line;
    for (slice rest = rule_page(rule_id); slice_split(&rest, '\n', &line);) {
        slice text = slice_trim(line);
        size_t marker = marker_length(text);
        if (slice_starts_with(text, "```")) {
            is_code = !is_code;
        } else if (text.len == 0) {
            page_newline(p);
        } else if (is_code) {
            page_line(p, 4, STYLE_PLAIN, "%.*s", SLICE_ARG(line));
        } else if (text.ptr[0] == '#') {
            page_line(p, 0, STYLE_BOLD, "%.*s", SLICE_ARG(slice_from(text, slice_find_byte(text, ' ') + 1)));
        } else if (text.ptr[0] == '|') {
            print_table_row(p, text, &scratch);
        } else {
            page_put(p, STYLE_PLAIN, "%.*s", SLICE_ARG(slice_head(text, marker)));
            page_wrap(p, marker, STYLE_PLAIN, "%s", join_paragraph(&scratch, slice_from(text, marker), &rest));
        }
    }
    buf_free(&scratch);
}
