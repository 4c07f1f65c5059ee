#include "analyzer/load/facts/markers.h"

#include "analyzer/model/facts_script.h"
#include "analyzer/model/relations/jobs.h"
#include "analyzer/model/relations/table_lists.h"

#define RULE "facts-incomplete"

/* Where the script, or one query, began. */
typedef struct {
    bool is_open;
    location at;
    size_t first_listing, first_export;
} span;

typedef struct {
    const char *path;
    span script, query;
    size_t query_row;
} progress;

static const attachment_kind progress_kind = {NULL};

static span span_from(const case_model *c, location at)
{
    return (span){true, at, table_listing_rows(c).count, history_export_rows(c).count};
}

/* Rows that stop at a line's end look whole to whoever read them. */
static void distrust_since(case_model *c, const char *path, const span *start)
{
    for (size_t row = start->first_listing; row < table_listing_rows(c).count; row++)
        table_listing_edit(c, row)->is_flawed |=
            text_equal(input_at(c, table_listing_at(c, row)->at.input)->path, path);
    for (size_t row = start->first_export; row < history_export_rows(c).count; row++)
        history_export_edit(c, row)->is_flawed |=
            text_equal(input_at(c, history_export_at(c, row)->at.input)->path, path);
}

static void abandon_query(case_model *c, progress *p)
{
    if (!p->query.is_open)
        return;
    input_report_problem(
        c, p->query.at, RULE,
        "the query '%s' has no end marker; the file is cut, or the client lacked --force and stopped at an error",
        fact_query_at(c, p->query_row)->name);
    distrust_since(c, input_at(c, p->query.at.input)->path, &p->query);
    p->query.is_open = false;
}

static void abandon_script(case_model *c, progress *p)
{
    if (p->script.is_open && !p->query.is_open)
        input_report_problem(c, p->script.at, RULE, "the last marker, 'end " FACTS_SCRIPT_NAME "', is missing");
    abandon_query(c, p);
    p->script.is_open = false;
}

static void end_script(case_model *c, progress *p)
{
    abandon_query(c, p);
    const input_row *input = input_at(c, p->script.at.input);
    if (!input->is_downstream && cluster_user_sight(c, input->path) == SIGHT_PARTIAL) {
        input_report_problem(
            c, p->script.at, RULE,
            "its user has no global privilege, so TiDB hid tables and jobs; export as one with SELECT on *.*");
        distrust_since(c, input->path, &p->script);
    }
    p->script.is_open = false;
}

static bool take_count(slice *text, const char *label, uint64_t *count)
{
    *text = slice_trim(*text);
    return slice_take(text, label) && slice_to_u64(slice_take_digits(text), count);
}

static query_outcome judge(slice counts, uint64_t rows_seen)
{
    uint64_t rows = 0;
    uint64_t errors = 0;
    if (!take_count(&counts, "rows=", &rows) || !take_count(&counts, "errors=", &errors))
        return QUERY_CUT;
    if (errors || (rows == 1 && rows_seen == 0))
        return QUERY_FAILED;
    return rows_seen < rows ? QUERY_CUT : QUERY_ANSWERED;
}

static void end_query(case_model *c, progress *p, location at, slice counts)
{
    fact_query_row *query = fact_query_edit(c, p->query_row);
    const script_query *known = facts_script_find(slice_of(query->name));
    query->outcome = judge(counts, query->row_count);
    p->query.is_open = false;
    if (query->outcome == QUERY_ANSWERED) {
        if (known && known->topic)
            fact_list_note(c, query->at, known->topic);
        return;
    }
    if (query->outcome == QUERY_CUT)
        input_report_problem(c, at, RULE, "the query '%s' shows %s, fewer than its end marker counts", query->name,
                             human_count(query->row_count, "row").text);
    else if (known && known->is_essential)
        input_report_problem(c, at, RULE, "the query '%s' failed; the client's error output says why", query->name);
    distrust_since(c, input_at(c, at.input)->path, &p->query);
}

static void read_query_marker(case_model *c, progress *p, location at, bool is_begin, slice name, slice counts)
{
    if (!is_begin && p->query.is_open && slice_is(name, fact_query_at(c, p->query_row)->name)) {
        end_query(c, p, at, counts);
        return;
    }
    abandon_query(c, p);
    if (!is_begin) {
        input_report_problem(c, at, RULE, "the begin marker of the query '%.*s' is missing", SLICE_ARG(name));
        distrust_since(c, input_at(c, at.input)->path, &(span){0});
        return;
    }
    p->query = span_from(c, at);
    p->query_row = fact_query_rows(c).count;
    *fact_query_add(c) = (fact_query_row){.at = at, .name = case_intern(c, name)};
}

void markers_read(loader *l, const char *path, uint32_t line, slice marker)
{
    case_model *c = l->c;
    progress *p = case_attached(c, &progress_kind);
    if (!p)
        case_attach(c, &progress_kind, p = ARENA_NEW(&c->memory, progress));
    location at = {loader_input(l, path, FACTS_INPUT_KIND), line};
    bool is_begin = slice_take(&marker, "begin ");
    slice name;
    if ((!is_begin && !slice_take(&marker, "end ")) || !slice_split(&marker, ' ', &name)) {
        input_report_problem(c, at, RULE, "a marker row is damaged");
        return;
    }

    bool is_script = slice_is(name, FACTS_SCRIPT_NAME);
    if (!p->script.is_open || p->script.at.input != at.input || (is_script && is_begin)) {
        abandon_script(c, p);
        p->script = span_from(c, at);
        p->path = case_intern(c, slice_of(path));
        if (!is_script || !is_begin)
            input_report_problem(c, at, RULE, "the first marker, 'begin " FACTS_SCRIPT_NAME "', is missing");
    }
    if (!is_script)
        read_query_marker(c, p, at, is_begin, name, marker);
    else if (!is_begin)
        end_script(c, p);
}

void markers_count_rows(case_model *c, const char *path, uint64_t row_count)
{
    const progress *p = case_attached(c, &progress_kind);
    if (p && p->query.is_open && text_equal(p->path, path))
        fact_query_edit(c, p->query_row)->row_count += row_count;
}

void markers_finish(case_model *c)
{
    progress *p = case_attached(c, &progress_kind);
    if (p)
        abandon_script(c, p);
}
