#include "analyzer/report/simulation.h"

#include "analyzer/model/relations/backups.h"
#include "formats/base/json_writer.h"

enum {
    MOST_TREES_SHOWN = 40,
    MOST_NAMES_SHOWN = 3,
    MOST_LOST_SHOWN = 10,
    GAUGE_TO_LIMIT = 10, /* cells */
    GAUGE_PAST_LIMIT = 6,
    DEEPEST_SPLIT = 34,
};

#define ROW_FORMAT "%11s %11s  %-17s  %-10s "

static const backup_table_row *table_of(const simulation *s, const batch_attempt *attempt, uint32_t number)
{
    return backup_table_at(s->c, s->forecast->trace.tables.items[attempt->first + number]);
}

static const char *database_of(const simulation *s, const backup_table_row *table)
{
    return backup_table_database(s->c, table)->name;
}

static void put_size(json_writer *w, const char *key, int64_t bytes)
{
    if (bytes == BATCH_NOT_WRITTEN)
        json_put_null(w, key);
    else
        json_put_int(w, key, bytes);
}

static void put_attempt(const simulation *s, const batch_attempt *attempt, json_writer *w)
{
    json_begin_object(w, NULL);
    json_on_one_line(w);
    json_put_text(w, "db", database_of(s, table_of(s, attempt, 0)));
    json_begin_array(w, "tables");
    for (uint32_t i = 0; i < attempt->count; i++)
        json_put_text(w, NULL, table_of(s, attempt, i)->name);
    json_end_array(w);
    json_put_int(w, "depth", attempt->depth);
    put_size(w, "submit_bytes", attempt->submit_bytes);
    put_size(w, "update_bytes", attempt->update_bytes);
    json_put_text(w, "outcome", batch_outcome_name(attempt->outcome));
    json_put_bool(w, "borderline", attempt->borderline);
    json_end_object(w);
}

void simulation_write_json(const simulation *s, FILE *file)
{
    const restore_forecast *forecast = s->forecast;
    json_writer w = {.file = file};

    json_begin_object(&w, NULL);
    json_put_int(&w, "report_version", 1);
    json_put_text(&w, "restore", restore_result_name(forecast->trace.result));
    json_put_text(&w, "br", release_text(s->c->settings.br).text);
    json_put_text(&w, "target", release_text(s->c->settings.target).text);
    json_put_int(&w, "ddl_batch_size", forecast->batch_size);
    json_put_int(&w, "submit_limit", forecast->submit_limit);
    json_put_int(&w, "update_limit", forecast->update_limit);
    json_begin_array(&w, "batches");
    FOR_EACH(attempt, forecast->trace.attempts)
        put_attempt(s, attempt, &w);
    json_end_array(&w);
    json_begin_array(&w, "lost");
    FOR_EACH(row, forecast->trace.lost) {
        const backup_table_row *table = backup_table_at(s->c, *row);
        json_begin_object(&w, NULL);
        json_on_one_line(&w);
        json_put_text(&w, "db", database_of(s, table));
        json_put_text(&w, "name", table->name);
        json_end_object(&w);
    }
    json_end_array(&w);
    forecast_put_safe_batch_size(forecast, &w, "safe_batch_size");
    json_end_object(&w);
    json_writer_close(&w);
}

static void write_verdict(const simulation *s, page *p)
{
    const restore_trace *trace = &s->forecast->trace;
    bool harmless = trace->result == RESTORE_SUCCEEDS && !trace->lost.count;

    page_put(p, harmless ? STYLE_GOOD : STYLE_ERROR, "The restore %s", restore_result_name(trace->result));
    if (trace->lost.count)
        page_put(p, STYLE_ERROR, ", %s DDL history loses %s", trace->result == RESTORE_SUCCEEDS ? "but" : "and",
                 human_count(trace->lost.count, "table").text);
    page_put(p, STYLE_PLAIN, "%s.",
             s->order_was_given       ? " in the order given"
             : s->forecast->one_order ? ""
                                      : " in the worst order found");
    page_newline(p);
}

static void write_settings(const simulation *s, page *p)
{
    static const setting_id shown[] = {SETTING_TARGET, SETTING_BR, SETTING_DDL_BATCH_SIZE, SETTING_ENTRY_SIZE_LIMIT};
    arena memory = {0};

    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        assumption setting = settings_describe(s->c, shown[i], &memory);
        page_wrap(p, 2, STYLE_DIM, "%s: %s (%s)", setting.name, setting.value, setting.source);
    }
    if (s->forecast->submit_limit != s->forecast->update_limit)
        page_wrap(p, 2, STYLE_DIM, "That limit applies at update. At submit BR applies its own, %s bytes.",
                  human_number((uint64_t)s->forecast->submit_limit).text);
    arena_free(&memory);
}

static short_text size_text(int64_t bytes)
{
    return bytes == BATCH_NOT_WRITTEN ? (short_text){"-"} : human_number((uint64_t)bytes);
}

static double load_of(const simulation *s, const batch_attempt *attempt)
{
    return batch_attempt_load(attempt, s->forecast->submit_limit, s->forecast->update_limit);
}

/* ########..|  is under the limit, and ##########|###  is past it. */
static short_text gauge(double load)
{
    short_text out = {{0}};
    for (int cell = 0; load > 0 && cell < GAUGE_TO_LIMIT + GAUGE_PAST_LIMIT; cell++) {
        bool past = cell >= GAUGE_TO_LIMIT;
        out.text[cell + past] = (char)(load * GAUGE_TO_LIMIT > cell ? '#' : past ? '\0' : '.');
        out.text[GAUGE_TO_LIMIT] = '|';
    }
    return out;
}

static void write_names(const simulation *s, const batch_attempt *attempt, page *p)
{
    if (attempt->depth == 0)
        page_put(p, STYLE_PLAIN, "%s: ", database_of(s, table_of(s, attempt, 0)));
    if (attempt->count > MOST_NAMES_SHOWN) {
        page_put(p, STYLE_PLAIN, "%s ... %s (%s)", table_of(s, attempt, 0)->name,
                 table_of(s, attempt, attempt->count - 1)->name, human_number(attempt->count).text);
        return;
    }
    for (uint32_t i = 0; i < attempt->count; i++)
        page_put(p, STYLE_PLAIN, "%s%s", i ? ", " : "", table_of(s, attempt, i)->name);
}

/* `path` holds the attempt's ancestors by depth, and then the attempt. */
static void write_attempt(const simulation *s, const batch_attempt *const *path, const batch_attempt *attempt, page *p)
{
    static const text_style styles[] = {[OUTCOME_SYNCED] = STYLE_PLAIN,
                                        [OUTCOME_REJECTED] = STYLE_WARNING,
                                        [OUTCOME_CANCELLED] = STYLE_ERROR,
                                        [OUTCOME_SKIPPED] = STYLE_DIM};

    page_put(p, styles[attempt->outcome], ROW_FORMAT, size_text(attempt->submit_bytes).text,
             size_text(attempt->update_bytes).text, gauge(load_of(s, attempt)).text,
             batch_outcome_name(attempt->outcome));
    for (unsigned depth = 1; depth <= attempt->depth; depth++) {
        bool is_first_half = path[depth]->first == path[depth - 1]->first;
        if (depth < attempt->depth)
            page_put(p, STYLE_DIM, "%s", is_first_half ? "|  " : "   ");
        else
            page_put(p, STYLE_DIM, "%s", is_first_half ? "|- " : "`- ");
    }
    write_names(s, attempt, p);
    if (attempt->borderline)
        page_put(p, STYLE_WARNING, "  (too near the limit to be sure)");
    page_newline(p);
}

static void write_trees(const simulation *s, page *p)
{
    const batch_attempt *path[DEEPEST_SPLIT];
    const batch_attempt *fullest = NULL;
    size_t trees = 0;
    size_t shown = 0;
    bool is_shown = false;

    FOR_EACH(attempt, s->forecast->trace.attempts) {
        trees += attempt->depth == 0;
        if (!fullest || load_of(s, attempt) > load_of(s, fullest))
            fullest = attempt;
    }
    page_line(p, 0, STYLE_BOLD, ROW_FORMAT "TABLES", "SUBMIT", "UPDATE", "     LIMIT|", "OUTCOME");
    FOR_EACH(attempt, s->forecast->trace.attempts) {
        path[attempt->depth] = attempt;
        if (attempt->depth == 0) {
            is_shown = s->shows_every_batch || trees <= MOST_TREES_SHOWN || attempt == fullest ||
                       (load_of(s, attempt) > 1 && shown < MOST_TREES_SHOWN);
            shown += is_shown;
        }
        if (is_shown)
            write_attempt(s, path, attempt, p);
    }
    if (shown < trees)
        page_line(p, 0, STYLE_DIM, "%s not shown; --verbose shows them.", human_count(trees - shown, "batch").text);
}

static void write_lost(const simulation *s, page *p)
{
    const table_rows *lost = &s->forecast->trace.lost;
    size_t shown = s->shows_every_batch ? lost->count : MIN_OF(lost->count, (size_t)MOST_LOST_SHOWN);
    buf names = {0};

    for (size_t i = 0; i < shown; i++) {
        const backup_table_row *table = backup_table_at(s->c, lost->items[i]);
        buf_printf(&names, "%s%s.%s", i ? ", " : "", database_of(s, table), table->name);
    }
    if (shown < lost->count)
        buf_printf(&names, " and %s more", human_number(lost->count - shown).text);
    if (shown)
        page_wrap(p, 0, STYLE_PLAIN, "Created by a job that ends cancelled: %s.", buf_text(&names));
    buf_free(&names);
}

void simulation_write_text(const simulation *s, page *p)
{
    int64_t safe = s->forecast->safe_batch_size;

    write_verdict(s, p);
    write_settings(s, p);
    page_newline(p);
    write_trees(s, p);
    page_newline(p);
    write_lost(s, p);
    if (safe == EVERY_SIZE_IS_SAFE)
        page_line(p, 0, STYLE_PLAIN, "Every batch size is safe, in every order.");
    else if (safe == 0)
        page_line(p, 0, STYLE_PLAIN, "No batch size is safe: a table is too large by itself.");
    else
        page_line(p, 0, STYLE_PLAIN, "Safe in every order: --ddl-batch-size %lld or less.", (long long)safe);
}
