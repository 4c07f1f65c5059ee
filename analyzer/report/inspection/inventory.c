#include "analyzer/report/inspection/inventory.h"

#include "analyzer/model/backup_selection.h"

static int compare_items(const void *a, const void *b)
{
    const inventory_item *x = a;
    const inventory_item *y = b;
    int order = COMPARE(y->size, x->size);
    order = order ? order : COMPARE(y->definition_bytes, x->definition_bytes);
    return order ? order : COMPARE(x->row, y->row);
}

void inventory_of(const case_model *c, const backup_row *b, inventory *databases, inventory *tables)
{
    const backup_selection *selection = backup_selection_of(c);
    bool takes_all = selection->origin == FILTER_DEFAULT;
    *databases = (inventory){0};
    *tables = (inventory){0};
    for (uint32_t i = 0; i < b->database_count; i++)
        vec_push(databases)->row = b->first_database + i;

    for (uint32_t row = b->first_table; row < b->first_table + b->table_count; row++) {
        const backup_table_row *table = backup_table_at(c, row);
        uint32_t position = table->database - b->first_database;
        if ((!takes_all && !selection->tables[row]) || position >= databases->count)
            continue;
        *vec_push(tables) = (inventory_item){row, 1, table->size, table->measure.base_json_bytes};
        databases->items[position].table_count++;
        databases->items[position].size += table->size;
        databases->items[position].definition_bytes += table->measure.base_json_bytes;
    }

    size_t kept = 0;
    FOR_EACH(db, *databases)
        if (takes_all || selection->databases[db->row])
            databases->items[kept++] = *db;
    databases->count = kept;
    vec_sort(databases, compare_items);
    vec_sort(tables, compare_items);
}

input_survey input_survey_of(const case_model *c)
{
    input_survey survey = {.count = input_rows(c).count};
    survey.items = ARENA_ARRAY(&survey.memory, input_notes, survey.count);
    FOR_EACH(b, backup_rows(c))
        survey.items[b->input].backup = b;
    FOR_EACH(property, input_property_rows(c))
        *vec_push(&survey.items[property->input].properties) = property;
    FOR_EACH(problem, input_problem_rows(c))
        if (problem->at.input != NO_ROW)
            *vec_push(&survey.items[problem->at.input].problems) = problem->cause;
    FOR_EACH(damage, backup_damage_rows(c))
        *vec_push(&survey.items[backup_at(c, damage->backup)->input].problems) =
            arena_printf(&survey.memory, "%s: %s", damage->file, damage->cause);
    return survey;
}

void input_survey_free(input_survey *survey)
{
    FOR_EACH(notes, *survey) {
        vec_free(&notes->properties);
        vec_free(&notes->problems);
    }
    arena_free(&survey->memory);
}

const log_backup_row *log_of_backup(const case_model *c, const backup_row *b)
{
    FOR_EACH(log, log_backup_rows(c))
        if (backup_at(c, log->backup) == b)
            return log;
    return NULL;
}

uint64_t bad_file_count(const case_model *c, const backup_row *b)
{
    uint64_t count = b->data == DATA_LISTED ? b->file_count - b->present_file_count : 0;
    FOR_EACH(fault, log_fault_rows(c)) {
        const log_backup_row *log = log_backup_at(c, fault->log);
        count += backup_at(c, log->backup) == b && log->data == DATA_LISTED && fault->kind != LOG_FILE_UNLISTED &&
                 log_fault_lies_in(fault, log->min_ts, log->max_ts);
    }
    return count;
}

const char *table_kind_name(const backup_table_row *table)
{
    static const char *const names[] = {"table", "view", "sequence", "temporary table"};
    return names[table->traits.kind < COUNT_OF(names) ? table->traits.kind : TABLE_KIND_TABLE];
}
