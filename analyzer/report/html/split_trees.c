/* Split trees, observed and predicted, with each job's two sizes drawn against the limit. */
#include "analyzer/model/relations/backups.h"
#include "analyzer/model/restore_log.h"
#include "analyzer/report/html/sections.h"
#include "analyzer/report/markup.h"

enum { MOST_ROWS = 400, NAMES_SHOWN = 4 };

/* Every gauge has the limit at the same place, with room for a size of twice as much. */
#define LIMIT_PERCENT 50.0

typedef struct {
    const batch_attempt *attempt;
    const char *db; /* NULL if unknown */
    const char *names[NAMES_SHOWN];
    int64_t job_id;
    int64_t submit_limit, update_limit;
} tree_row;

typedef VEC(tree_row) tree;

static void put_gauge(FILE *file, int64_t bytes, int64_t limit)
{
    fputs("<div>", file);
    if (bytes != BATCH_NOT_WRITTEN && limit > 0)
        markup(file, "<i class=\"%s\" style=\"width:%.2f%%\"></i>", bytes > limit ? "over" : "under",
               MIN_OF(100.0, LIMIT_PERCENT * (double)bytes / (double)limit));
    markup(file, "<u style=\"left:%.2f%%\"></u></div>", LIMIT_PERCENT);
}

static short_text size_text(int64_t bytes)
{
    return bytes == BATCH_NOT_WRITTEN ? (short_text){"-"} : human_number((uint64_t)bytes);
}

static void put_row(FILE *file, const tree_row *row)
{
    const batch_attempt *attempt = row->attempt;
    const char *outcome = batch_outcome_name(attempt->outcome);
    markup(file, "<tr class=\"%s\"><td style=\"padding-left:%zuem\">%s%s", outcome, (size_t)attempt->depth,
           attempt->depth ? "\u2514 " : "", attempt->count ? human_count(attempt->count, "table").text : "tables");
    markup(file, "%s%s <small>", row->db ? " of " : "", row->db ? row->db : "");
    for (size_t i = 0; i < NAMES_SHOWN && row->names[i]; i++)
        markup(file, "%s%s%s", i ? ", " : "", row->names[i],
               i + 1 == NAMES_SHOWN && attempt->count > NAMES_SHOWN ? ", \u2026" : "");

    markup(file, "</small></td><td class=\"short outcome\">%s", outcome);
    if (row->job_id)
        markup(file, " <small>job %zu</small>", (size_t)row->job_id);
    markup(file, "</td><td class=\"short\">%s</td><td class=\"short\">%s</td><td class=\"gauge\">",
           size_text(attempt->submit_bytes).text, size_text(attempt->update_bytes).text);
    put_gauge(file, attempt->submit_bytes, row->submit_limit);
    put_gauge(file, attempt->update_bytes, row->update_limit);
    fputs("</td></tr>\n", file);
}

static void put_tree(FILE *file, const tree *rows, size_t attempt_count)
{
    fputs("<table class=\"tree\">\n<tr><td>Batch</td><th>Outcome</th><th>At submit</th><th>At update</th>"
          "<td class=\"gauge\">Bytes at submit, at update; the line is the limit</td></tr>\n",
          file);
    FOR_EACH(row, *rows)
        put_row(file, row);
    fputs("</table>\n", file);
    if (attempt_count > rows->count)
        markup(file, "<p>%s not drawn.</p>\n", human_count(attempt_count - rows->count, "more batch").text);
}

static tree_row predicted_row(const case_model *c, const restore_forecast *forecast, const batch_attempt *attempt)
{
    tree_row row = {.attempt = attempt, .submit_limit = forecast->submit_limit, .update_limit = forecast->update_limit};
    for (size_t i = 0; i < MIN_OF(attempt->count, (uint32_t)NAMES_SHOWN); i++) {
        const backup_table_row *table = backup_table_at(c, forecast->trace.tables.items[attempt->first + i]);
        row.names[i] = table->name;
        row.db = backup_table_database(c, table)->name;
    }
    return row;
}

static void put_predicted(const case_model *c, FILE *file)
{
    enum { MOST_PLAIN_BATCHES = 12 };
    const restore_forecast *forecast = restore_forecast_of(c);
    if (!forecast || forecast->trace.attempts.count == 0)
        return;

    tree rows = {0};
    size_t plain_count = 0;
    FOR_EACH(attempt, forecast->trace.attempts) {
        bool is_plain = attempt->depth == 0 && attempt->outcome == OUTCOME_SYNCED;
        if (rows.count < MOST_ROWS && (!is_plain || plain_count++ < MOST_PLAIN_BATCHES))
            *vec_push(&rows) = predicted_row(c, forecast, attempt);
    }
    markup(file,
           "<h2>Split tree, predicted</h2>\n<p>In the worst table order found, the restore %s. The limit is %s bytes "
           "at submit and %s at update.</p>\n",
           restore_result_name(forecast->trace.result), size_text(forecast->submit_limit).text,
           size_text(forecast->update_limit).text);
    put_tree(file, &rows, forecast->trace.attempts.count);
    vec_free(&rows);
}

static tree_row observed_row(const case_model *c, const restore_log *log, const observed_attempt *node)
{
    const batch_attempt *attempt = &node->attempt;
    tree_row row = {attempt, node->db, .job_id = node->job_id, DEFAULT_ENTRY_SIZE_LIMIT,
                    (int64_t)c->settings.entry_size_limit};
    if (node->limit)
        *(attempt->outcome == OUTCOME_REJECTED ? &row.submit_limit : &row.update_limit) = node->limit;
    for (size_t i = 0; attempt->first != NO_ROW && i < MIN_OF(attempt->count, (uint32_t)NAMES_SHOWN); i++)
        row.names[i] = log->tree_tables.items[attempt->first + i];
    return row;
}

static void put_observed(const case_model *c, FILE *file)
{
    const restore_log *log = restore_log_of(c);
    if (log->tree.count == 0)
        return;
    tree rows = {0};
    for (size_t i = 0; i < MIN_OF(log->tree.count, (size_t)MOST_ROWS); i++)
        *vec_push(&rows) = observed_row(c, log, &log->tree.items[i]);
    fputs("<h2>Split tree</h2>\n<p>The batches that were too large, and their halves. A log gives a size only where it "
          "passed the limit.</p>\n",
          file);
    put_tree(file, &rows, log->tree.count);
    vec_free(&rows);
}

void html_split_trees(const case_model *c, FILE *file)
{
    put_observed(c, file);
    put_predicted(c, file);
}
