/* Any result that has one of the forms of facts/forms.h. */
#include "analyzer/load/facts/forms.h"
#include "analyzer/load/result_handler.h"
#include "analyzer/model/facts_script.h"
#include "formats/history/statement.h"

#include <stdio.h>

typedef struct {
    const fact_form *form; /* NULL if its rows are not to be recorded */
    uint32_t input;
    size_t places[MOST_FORM_COLUMNS];
} reading;

static size_t find_spelling(const result_head *head, slice spelling)
{
    bool is_prefix = slice_ends_with(spelling, "*");
    short_text name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)spelling.len - is_prefix, spelling.ptr);
    if (!is_prefix)
        return result_column(head, name.text);
    return head->column_count == 1 && slice_starts_with_nocase(head->columns[0], name.text) ? 0 : NOT_FOUND;
}

static size_t find_column(const result_head *head, const char *spellings)
{
    size_t place = NOT_FOUND;
    slice spelling;
    for (slice rest = slice_of(spellings); place == NOT_FOUND && slice_split(&rest, '|', &spelling);)
        place = find_spelling(head, spelling);
    return place;
}

/* One telling name could also be a table in a list, or a column in the text of a CREATE TABLE. */
static bool is_surely_a_header(const fact_form *form, const result_head *head)
{
    if (head->column_count > 1) {
        for (size_t i = 1; i < MOST_FORM_COLUMNS; i++)
            if (find_column(head, form->columns[i]) != NOT_FOUND)
                return true;
        return false;
    }
    bool could_be_a_table = !strpbrk(form->columns[0], "(*");
    return !could_be_a_table || head->statement.len || slice_is(head->columns[0], form->columns[0]);
}

static bool fits(const fact_form *form, const result_head *head)
{
    if (!head->column_count)
        return form->subject && slice_find_nocase(head->statement, form->subject) != NOT_FOUND;
    for (size_t i = 0; i < form->telling_count; i++)
        if (find_column(head, form->columns[i]) == NOT_FOUND)
            return false;
    return form->telling_count > 1 || is_surely_a_header(form, head);
}

static const fact_form *form_of(const result_head *head)
{
    for (const fact_form *form = fact_forms; form->record; form++)
        if (fits(form, head))
            return form;
    return NULL;
}

static int bid(const result_head *head)
{
    return form_of(head) ? BID_LIKELY : BID_NONE;
}

static void begin(const result_context *result)
{
    reading *r = result->state;
    const result_head *head = result->head;
    const fact_form *form = form_of(head);
    r->input = loader_input(result->l, result->file->path, FACTS_INPUT_KIND);
    if (result->l->options.is_downstream && !form->may_be_downstream)
        return;

    location at = location_at_line(r->input, head->line);
    for (size_t i = 0; i < MOST_FORM_COLUMNS; i++) {
        r->places[i] = find_column(head, form->columns[i]);
        if (head->column_count && i < form->required_count && r->places[i] == NOT_FOUND) {
            input_report_problem(result->l->c, at, NULL, "the column %s is missing", form->columns[i]);
            return;
        }
    }
    r->form = form;
    statement_extent extent = statement_extent_of(head->statement);
    if (form->topic && !extent.is_filtered && !extent.picks_databases && !extent.limit)
        fact_list_note(result->l->c, at, form->topic);
}

static void read_row(const result_context *result, const result_row *row)
{
    const reading *r = result->state;
    if (!r->form)
        return;
    form_row facts = {result->l->c, location_at_line(r->input, row->line), result->head->statement};
    for (size_t i = 0; i < MOST_FORM_COLUMNS; i++)
        if (r->places[i] != NOT_FOUND)
            facts.cells[i] = row->cells[r->places[i]].len ? row->cells[r->places[i]] : SLICE("");
    r->form->record(&facts);
}

static void end(const result_context *result, const result_end *ending)
{
    const reading *r = result->state;
    if (ending->cause)
        input_report_problem(result->l->c, location_at_line(r->input, ending->flaw_line), NULL, "%s", ending->cause);
}

const result_handler cluster_facts_handler = {
    .bid = bid, .state_size = sizeof(reading), .begin = begin, .row = read_row, .end = end};
