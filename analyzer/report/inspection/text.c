#include "analyzer/report/inspection/inspection.h"
#include "analyzer/report/inspection/inventory.h"
#include "formats/base/moment.h"

#include <inttypes.h>

enum { INDENT = 2, VALUE_COLUMN = 18 };

static void put_label(page *p, const char *label)
{
    page_pad_to(p, INDENT);
    for (const char *c = label; *c; c++)
        page_put(p, STYLE_DIM, "%c", *c == '_' ? ' ' : *c);
    page_pad_to(p, MAX_OF(p->column + 1, (size_t)VALUE_COLUMN));
}

#define PUT_FACT(p, label, ...) (put_label(p, label), page_wrap(p, (p)->column, STYLE_PLAIN, __VA_ARGS__))

static void put_ts(page *p, const char *label, uint64_t ts)
{
    if (ts)
        PUT_FACT(p, label, "%s (TSO %" PRIu64 ")", moment_text(moment_from_tso(ts)).text, ts);
}

static void put_files(page *p, const case_model *c, const backup_row *b, const log_backup_row *log)
{
    uint64_t count = log ? log->file_count : b->file_count;
    uint64_t bad = bad_file_count(c, b);
    data_state state = log ? log->data : b->data;
    if (!count) {
        PUT_FACT(p, "data files", "none");
        return;
    }
    PUT_FACT(p, "data files", "%s, %s; %s%s", human_number(count).text, human_bytes(log ? log->size : b->size).text,
             bad ? human_number(bad).text : "",
             state != DATA_LISTED ? "none of them is here"
             : bad                ? " missing or damaged"
                                  : "all here at their size");
    if (b->unowned_file_count)
        PUT_FACT(p, "unowned files", "%s, which a restore ignores", human_number(b->unowned_file_count).text);
}

static void put_header(page *p, const case_model *c, const backup_row *b)
{
    const log_backup_row *log = log_of_backup(c, b);
    if (b->cluster_id)
        PUT_FACT(p, "cluster", "%s, id %" PRIu64, b->cluster_version ? b->cluster_version : "release not recorded",
                 b->cluster_id);
    else if (b->cluster_version)
        PUT_FACT(p, "cluster", "%s", b->cluster_version);
    if (b->br_version)
        PUT_FACT(p, "written by", "BR %s", b->br_version);
    put_ts(p, "changes since", log ? log->min_ts : b->kind == BACKUP_INCREMENTAL ? b->start_ts : 0);
    put_ts(p, log ? "checkpoint" : "taken at", !log ? b->end_ts : log->data == DATA_NOT_LISTED ? 0 : log->max_ts);
    if (b->kind == BACKUP_UNKNOWN || b->kind == BACKUP_EBS)
        return;
    if (!log)
        PUT_FACT(p, "metadata", "v%" PRIu32 "%s%s%s", b->meta_version, b->encryption ? ", " : "",
                 b->encryption ? b->encryption : "", b->is_decoded ? ", as JSON" : "");
    if (b->new_collations)
        PUT_FACT(p, "new collations", "%s", b->new_collations);
    put_files(p, c, b, log);
}

static void put_rest(page *p, size_t count, size_t shown)
{
    if (count > shown)
        page_line(p, INDENT, STYLE_DIM, "and %s more; --all lists them", human_number(count - shown).text);
}

static void put_databases(page *p, const case_model *c, const inventory *databases, size_t most)
{
    page_newline(p);
    page_line(p, INDENT, STYLE_BOLD, "%10s  %10s  %9s  %s", "data", "definition", "tables", "database");
    for (size_t i = 0; i < databases->count && i < most; i++) {
        const inventory_item *item = &databases->items[i];
        page_line(p, INDENT, STYLE_PLAIN, "%10s  %10s  %9s  %s", human_bytes(item->size).text,
                  human_bytes(item->definition_bytes).text, human_number(item->table_count).text,
                  backup_database_at(c, item->row)->name);
    }
    put_rest(p, databases->count, most);
}

static void put_tables(page *p, const case_model *c, const inventory *tables, size_t most)
{
    page_newline(p);
    page_line(p, INDENT, STYLE_BOLD, "%10s  %10s  %9s  %s", "data", "definition", "files", "table");
    for (size_t i = 0; i < tables->count && i < most; i++) {
        const backup_table_row *table = backup_table_at(c, tables->items[i].row);
        page_pad_to(p, INDENT);
        page_put(p, STYLE_PLAIN, "%10s  %10s  %9s  %s.%s", human_bytes(table->size).text,
                 human_bytes(tables->items[i].definition_bytes).text, human_number(table->file_count).text,
                 backup_table_database(c, table)->name, table->name);
        if (table->traits.kind != TABLE_KIND_TABLE)
            page_put(p, STYLE_DIM, " (%s)", table_kind_name(table));
        if (table->measure.id_count > 1)
            page_put(p, STYLE_DIM, " (%s)", human_count(table->measure.id_count - 1, "partition").text);
        page_newline(p);
    }
    put_rest(p, tables->count, most);
}

static void put_contents(page *p, const case_model *c, const backup_row *b, size_t most)
{
    inventory databases;
    inventory tables;
    inventory_of(c, b, &databases, &tables);
    size_t jobs = 0;
    FOR_EACH(job, backup_job_rows(c))
        jobs += backup_at(c, job->backup) == b;
    PUT_FACT(p, tables.count < b->table_count ? "selected" : "holds", "%s, %s%s%s",
             human_count(databases.count, "database").text, human_count(tables.count, "table").text, jobs ? ", " : "",
             jobs ? human_count(jobs, "DDL job").text : "");
    if (databases.count && most)
        put_databases(p, c, &databases, most);
    if (tables.count && most)
        put_tables(p, c, &tables, most);
    vec_free(&databases);
    vec_free(&tables);
}

static void put_input(page *p, const case_model *c, const input_row *input, const input_notes *notes, size_t most)
{
    const backup_row *b = notes->backup;
    page_put(p, STYLE_BOLD, "%s", input->path);
    page_put(p, STYLE_PLAIN, ": %s%s%s", b && b->kind != BACKUP_UNKNOWN ? backup_kind_name(b->kind) : "",
             b && b->kind != BACKUP_UNKNOWN ? " " : "", input->kind);
    page_newline(p);
    FOR_EACH(problem, notes->problems) {
        put_label(p, "problem");
        page_wrap(p, p->column, STYLE_ERROR, "%s", *problem);
    }
    FOR_EACH(each, notes->properties) {
        const input_property_row *property = *each;
        bool is_id = slice_contains(slice_of(property->name), "_id") || property->number < 0;
        if (property->text || !is_id)
            PUT_FACT(p, property->name, "%s",
                     property->text ? property->text : human_number((uint64_t)property->number).text);
        else
            PUT_FACT(p, property->name, "%" PRId64, property->number);
    }
    if (b)
        put_header(p, c, b);
    if (b && backup_is_snapshot(b))
        put_contents(p, c, b, most);
}

static void put_point(page *p, const case_model *c, const recovery_point *point)
{
    page_pad_to(p, INDENT);
    page_put(p, STYLE_GOOD, "%s", moment_text(moment_from_tso(point->from_ts)).text);
    if (point->log)
        page_put(p, STYLE_GOOD, " to %s", moment_text(moment_from_tso(point->until_ts)).text);
    page_put(p, STYLE_PLAIN, "  %s", backup_path(c, point->snapshot));
    if (point->log)
        page_put(p, STYLE_PLAIN, " with %s", backup_path(c, point->log));
    if (point->snapshot->kind == BACKUP_INCREMENTAL)
        page_put(p, STYLE_PLAIN, ", after %s", backup_path(c, chain_previous(c, point->snapshot)));
    if (point->lacks_data_files)
        page_put(p, STYLE_WARNING, " (its data files are not here)");
    page_newline(p);
}

static void put_recovery(page *p, const case_model *c)
{
    recovery_points points = recovery_points_of(c);
    page_newline(p);
    page_line(p, 0, STYLE_BOLD, "%s",
              points.count ? "You can recover to"
                           : "These backups restore no moment by themselves; brlint check says why.");
    bool has_many_clusters =
        points.count && points.items[0].snapshot->cluster_id != points.items[points.count - 1].snapshot->cluster_id;
    FOR_EACH(point, points) {
        if (has_many_clusters &&
            (point == points.items || point[-1].snapshot->cluster_id != point->snapshot->cluster_id))
            page_line(p, 0, STYLE_DIM, "cluster %" PRIu64, point->snapshot->cluster_id);
        put_point(p, c, point);
    }
    vec_free(&points);
}

void inspection_text(const case_model *c, size_t most, page *p)
{
    input_survey survey = input_survey_of(c);
    for (uint32_t input = 0; input < survey.count; input++) {
        if (input)
            page_newline(p);
        put_input(p, c, input_at(c, input), &survey.items[input], most);
    }
    input_survey_free(&survey);
    FOR_EACH(passed, passed_over_rows(c)) {
        page_newline(p);
        page_line(p, 0, STYLE_DIM, "%s: %s of no known kind", passed->path, human_count(passed->count, "file").text);
    }
    if (backup_rows(c).count > 1)
        put_recovery(p, c);
}
