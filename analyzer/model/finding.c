#include "analyzer/model/finding.h"

#include "formats/base/redact.h"

const char *waiver_name(waiver reason)
{
    return (const char *const[]){[WAIVER_IGNORED] = "ignore", [WAIVER_BASELINE] = "baseline"}[reason];
}

const char *severity_name(severity level)
{
    return (const char *const[]){[SEV_NOTE] = "note", [SEV_WARNING] = "warning", [SEV_ERROR] = "error"}[level];
}

const char *certainty_name(certainty sureness)
{
    return (const char *const[]){
        [CERTAINTY_POSSIBLE] = "possible", [CERTAINTY_CERTAIN] = "certain", [CERTAINTY_OBSERVED] = "observed"}
        [sureness];
}

void finding_advise(finding *f, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *vec_push(&f->remedy) = (remedy_line){arena_vprintf(f->memory, format, arguments), false};
    va_end(arguments);
}

void finding_command(finding *f, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *vec_push(&f->remedy) = (remedy_line){arena_vprintf(f->memory, format, arguments), true};
    va_end(arguments);
}

void finding_table(finding *f, const char *db, const char *name, int64_t id)
{
    *vec_push(&f->tables) = (table_ref){db, name, id};
}

void finding_job(finding *f, int64_t job_id)
{
    *vec_push(&f->jobs) = job_id;
}

static void add_evidence(finding *f, evidence line)
{
    FOR_EACH(known, f->evidence)
        if (known->at.input == line.at.input && known->at.line == line.at.line && text_equal(known->text, line.text))
            return;
    if (f->evidence.count < MOST_EVIDENCE)
        *vec_push(&f->evidence) = line;
}

void finding_evidence(finding *f, location at, const char *format, ...)
{
    if (f->evidence.count == MOST_EVIDENCE)
        return;
    buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    add_evidence(f, (evidence){at, redact(f->memory, buf_text(&text))});
    buf_free(&text);
}

static data_item *find_data(const data_list *data, const char *key)
{
    FOR_EACH(item, *data)
        if (text_equal(item->key, key))
            return item;
    return NULL;
}

json_writer *data_put(data_list *data, const char *key)
{
    data_item *item = find_data(data, key);
    if (item)
        json_writer_close(&item->value);
    else
        item = vec_push(data);
    *item = (data_item){.key = key};
    return &item->value;
}

void data_free(data_list *data)
{
    FOR_EACH(item, *data)
        json_writer_close(&item->value);
    vec_free(data);
}

json_writer *finding_data(finding *f, const char *key)
{
    return data_put(&f->data, key);
}

void finding_absorb(finding *f, finding *weaker)
{
    FOR_EACH(table, weaker->tables)
        *vec_push(&f->tables) = *table;
    FOR_EACH(job, weaker->jobs)
        *vec_push(&f->jobs) = *job;
    FOR_EACH(line, weaker->evidence)
        add_evidence(f, *line);
    if (f->remedy.count == 0)
        FOR_EACH(line, weaker->remedy)
            *vec_push(&f->remedy) = *line;
    FOR_EACH(item, weaker->data) {
        const data_item *own = find_data(&f->data, item->key);
        if (!own || slice_is(buf_slice(&own->value.text), "null")) {
            *finding_data(f, item->key) = item->value;
            item->value = (json_writer){0};
        }
    }
}

static int compare_names(const char *a, const char *b)
{
    return a && b && a != b ? strcasecmp(a, b) : text_compare(a, b);
}

static int compare_table_names(const table_ref *a, const table_ref *b)
{
    int order = compare_names(a->db, b->db);
    return order ? order : compare_names(a->name, b->name);
}

/* Under one name: known ids first, and capitals, which logs and history lose, before small letters. */
static int compare_tables(const void *left, const void *right)
{
    const table_ref *a = left;
    const table_ref *b = right;
    int order = compare_table_names(a, b);
    if (!order)
        order = COMPARE((uint64_t)a->id - 1, (uint64_t)b->id - 1);
    if (!order)
        order = text_compare(a->db, b->db);
    return order ? order : text_compare(a->name, b->name);
}

static int compare_ids(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static bool is_same_table(const table_ref *kept, const table_ref *next)
{
    return compare_table_names(kept, next) == 0 && (kept->id == next->id || next->id == 0 || (next->db && next->name));
}

void finding_tidy(finding *f)
{
    vec_sort(&f->tables, compare_tables);
    size_t kept = 0;
    FOR_EACH(table, f->tables)
        if (kept == 0 || !is_same_table(&f->tables.items[kept - 1], table))
            f->tables.items[kept++] = *table;
    f->tables.count = kept;

    vec_sort(&f->jobs, compare_ids);
    kept = 0;
    FOR_EACH(job, f->jobs)
        if (kept == 0 || f->jobs.items[kept - 1] != *job)
            f->jobs.items[kept++] = *job;
    f->jobs.count = kept;
}

void finding_put_remedy(const finding *f, buf *out)
{
    size_t step_count = 0;
    FOR_EACH(line, f->remedy)
        step_count += !line->is_command;

    size_t step = 0;
    FOR_EACH(line, f->remedy) {
        buf_put_text(out, line == f->remedy.items ? "" : "\n");
        if (line->is_command)
            buf_put_text(out, "    ");
        else if (step_count > 1)
            buf_printf(out, "%zu. ", ++step);
        buf_put_text(out, line->text);
    }
}

void finding_free(finding *f)
{
    data_free(&f->data);
    vec_free(&f->remedy);
    vec_free(&f->tables);
    vec_free(&f->jobs);
    vec_free(&f->evidence);
}
