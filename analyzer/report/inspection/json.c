#include "analyzer/report/inspection/inspection.h"
#include "analyzer/report/inspection/inventory.h"
#include "analyzer/report/report.h"
#include "formats/base/moment.h"

static void put_ts(json_writer *w, const char *ts_key, const char *time_key, uint64_t ts)
{
    if (ts)
        json_put_big(w, ts_key, ts);
    else
        json_put_null(w, ts_key);
    json_put_text(w, time_key, ts ? moment_iso(moment_from_tso(ts)).text : NULL);
}

static void put_table(json_writer *w, const case_model *c, const inventory_item *item)
{
    const backup_table_row *table = backup_table_at(c, item->row);
    json_begin_object(w, NULL);
    json_on_one_line(w);
    json_put_text(w, "db", backup_table_database(c, table)->name);
    json_put_text(w, "name", table->name);
    json_put_int(w, "id", table->id);
    json_put_text(w, "type", table_kind_name(table));
    json_put_int(w, "partitions", table->measure.id_count ? table->measure.id_count - 1 : 0);
    json_put_int(w, "files", table->file_count);
    json_put_int(w, "size", (int64_t)table->size);
    json_put_int(w, "definition_bytes", (int64_t)item->definition_bytes);
    json_put_bool(w, "statistics", table->has_statistics);
    json_end_object(w);
}

static void put_contents(json_writer *w, const case_model *c, const inventory *databases, const inventory *tables)
{
    json_begin_array(w, "database_list");
    FOR_EACH(item, *databases) {
        const backup_database_row *db = backup_database_at(c, item->row);
        json_begin_object(w, NULL);
        json_on_one_line(w);
        json_put_text(w, "name", db->name);
        json_put_int(w, "id", db->id);
        json_put_int(w, "tables", item->table_count);
        json_put_int(w, "size", (int64_t)item->size);
        json_put_int(w, "definition_bytes", (int64_t)item->definition_bytes);
        json_end_object(w);
    }
    json_end_array(w);
    json_begin_array(w, "table_list");
    FOR_EACH(item, *tables)
        put_table(w, c, item);
    json_end_array(w);
}

static void put_backup(json_writer *w, const case_model *c, const backup_row *b)
{
    const log_backup_row *log = log_of_backup(c, b);
    inventory databases;
    inventory tables;
    inventory_of(c, b, &databases, &tables);
    json_put_text(w, "backup_kind", backup_kind_name(b->kind));
    json_put_bool(w, "whole", b->is_whole);
    if (b->cluster_id)
        json_put_big(w, "cluster_id", b->cluster_id);
    else
        json_put_null(w, "cluster_id");
    json_put_text(w, "cluster_version", b->cluster_version);
    json_put_text(w, "br_version", b->br_version);
    put_ts(w, "start_ts", "start_time", log ? log->min_ts : b->start_ts);
    put_ts(w, "end_ts", "end_time", !log ? b->end_ts : log->data == DATA_NOT_LISTED ? 0 : log->max_ts);
    json_put_int(w, "meta_version", b->meta_version);
    json_put_text(w, "encryption", b->encryption);
    json_put_text(w, "new_collations_enabled", b->new_collations);
    json_put_int(w, "databases", (int64_t)databases.count);
    json_put_int(w, "tables", (int64_t)tables.count);
    json_put_int(w, "files", (int64_t)(log ? log->file_count : b->file_count));
    json_put_int(w, "size", (int64_t)(log ? log->size : b->size));
    json_put_int(w, "kvs", (int64_t)b->kvs);
    json_put_int(w, "kv_bytes", (int64_t)b->kv_bytes);
    json_put_text(w, "data_files", data_state_names[log ? log->data : b->data]);
    json_put_int(w, "bad_files", (int64_t)bad_file_count(c, b));
    json_put_int(w, "unowned_files", (int64_t)b->unowned_file_count);
    put_contents(w, c, &databases, &tables);
    vec_free(&databases);
    vec_free(&tables);
}

static void put_input(json_writer *w, const case_model *c, uint32_t input, const input_notes *notes)
{
    json_begin_object(w, NULL);
    json_put_text(w, "path", input_at(c, input)->path);
    json_put_text(w, "kind", input_at(c, input)->kind);
    FOR_EACH(property, notes->properties) {
        if ((*property)->text)
            json_put_text(w, (*property)->name, (*property)->text);
        else
            json_put_int(w, (*property)->name, (*property)->number);
    }
    json_begin_array(w, "problems");
    FOR_EACH(problem, notes->problems)
        json_put_text(w, NULL, *problem);
    json_end_array(w);
    if (notes->backup)
        put_backup(w, c, notes->backup);
    json_end_object(w);
}

static void put_recovery(json_writer *w, const case_model *c)
{
    recovery_points points = recovery_points_of(c);
    json_begin_array(w, "recovery_points");
    FOR_EACH(point, points) {
        json_begin_object(w, NULL);
        put_ts(w, "from_ts", "from_time", point->from_ts);
        put_ts(w, "until_ts", "until_time", point->until_ts);
        json_put_text(w, "backup", backup_path(c, point->snapshot));
        json_put_text(w, "log", point->log ? backup_path(c, point->log) : NULL);
        json_put_bool(w, "data_files_seen", !point->lacks_data_files);
        json_end_object(w);
    }
    json_end_array(w);
    vec_free(&points);
}

void inspection_json(const case_model *c, FILE *file)
{
    json_writer w = {.file = file};
    input_survey survey = input_survey_of(c);
    json_begin_object(&w, NULL);
    json_put_int(&w, "report_version", REPORT_VERSION);
    json_begin_array(&w, "inputs");
    for (uint32_t input = 0; input < survey.count; input++)
        put_input(&w, c, input, &survey.items[input]);
    json_end_array(&w);
    put_recovery(&w, c);
    json_end_object(&w);
    json_writer_close(&w);
    input_survey_free(&survey);
}
