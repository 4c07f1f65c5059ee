#include "analyzer/sim/batch/case_plan.h"

#include "analyzer/model/backup_selection.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/sim/batch/predict.h"
#include "analyzer/sim/batch/safe_size.h"

typedef struct {
    int64_t database_id, id;
    uint32_t database, row;
} sort_key;

static int compare_keys(const void *left, const void *right)
{
    const sort_key *a = left;
    const sort_key *b = right;
    if (a->database != b->database)
        return a->database_id != b->database_id ? COMPARE(a->database_id, b->database_id)
                                                : COMPARE(a->database, b->database);
    return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->row, b->row);
}

/* The metadata's order is arbitrary. Sorting gives master's order, and the same samples for the same schema. */
static table_rows sorted_selection(const case_model *c, const backup_row *backup)
{
    const backup_selection *selection = backup_selection_of(c);
    VEC(sort_key) keys = {0};
    table_rows rows = {0};

    for (uint32_t row = backup->first_table; row < backup->first_table + backup->table_count; row++) {
        const backup_table_row *table = backup_table_at(c, row);
        if (selection->tables[row])
            *vec_push(&keys) = (sort_key){backup_table_database(c, table)->id, table->id, table->database, row};
    }
    vec_sort(&keys, compare_keys);
    FOR_EACH(key, keys)
        *vec_push(&rows) = key->row;
    vec_free(&keys);
    return rows;
}

static unsigned dialect_options_of(const case_model *c, const backup_row *backup)
{
    bool ignores_placement = slice_is_nocase(slice_of(claim_value(c, "br.with-tidb-placement-mode")), "IGNORE");
    bool old_collations = slice_is_nocase(slice_of(backup->new_collations), "False");
    return (ignores_placement ? 0U : DIALECT_KEEP_PLACEMENT) | (old_collations ? DIALECT_OLD_COLLATIONS : 0U);
}

void planner_open(case_planner *p, const case_model *c)
{
    const backup_selection *selection = backup_selection_of(c);
    const backup_row *backup = backup_at(c, selection->backup);
    uint32_t database = NO_ROW;

    *p = (case_planner){
        c, sorted_selection(c, backup), {.settings = c->settings, .dialect_options = dialect_options_of(c, backup)}};
    FOR_EACH(row, p->tables) {
        const backup_table_row *table = backup_table_at(c, *row);
        plan_request_count(&p->request, &table->measure);
        p->request.database_count += table->database != database;
        database = table->database;
    }

    /* Every cluster starts with the database `test`. */
    uint32_t test = backup_find_database(c, selection->backup, SLICE("test"));
    p->request.created_databases = selection->database_count - (test != NO_ROW && selection->databases[test]);
}

void planner_close(case_planner *p)
{
    vec_free(&p->tables);
}

static void build(const case_planner *p, const plan_request *request, batch_plan *plan)
{
    const case_model *c = p->c;

    uint32_t database = NO_ROW;
    plan_builder builder;
    buf name = {0};

    plan_begin(&builder, request, plan);
    FOR_EACH(row, p->tables) {
        const backup_table_row *table = backup_table_at(c, *row);
        const backup_database_row *db = backup_table_database(c, table);
        if (table->database != database) {
            database = table->database;
            name.len = 0;
            buf_put_text(&name, db->is_system ? SYSTEM_DATABASE_PREFIX : "");
            buf_put_text(&name, db->name);
            plan_add_database(&builder, buf_slice(&name));
        }
        plan_add_table(&builder, *row, &table->measure);
    }
    plan->tables_exist = restore_creates_no_table(c);
    buf_free(&name);
}

void planner_build(const case_planner *p, batch_plan *plan)
{
    build(p, &p->request, plan);
}

int64_t planner_safe_batch_size(const case_planner *p)
{
    plan_request request = p->request;
    batch_plan plan;

    if (restore_creates_no_table(p->c))
        return EVERY_SIZE_IS_SAFE;

    request.any_ids = true;
    request.settings.ddl_batch_size = 1;
    build(p, &request, &plan);
    bool singles_are_safe = batch_singles_are_safe(&plan);
    plan_free(&plan);
    if (!singles_are_safe)
        return 0;

    request.settings.ddl_batch_size = DEFAULT_DDL_BATCH_SIZE;
    build(p, &request, &plan);
    int64_t safe = plan.batch_size > 1 ? batch_largest_safe_size(&plan) : EVERY_SIZE_IS_SAFE;
    plan_free(&plan);
    return safe;
}

void planner_forecast(const case_planner *p, restore_forecast *out)
{
    batch_plan plan;

    *out = (restore_forecast){.safe_batch_size = planner_safe_batch_size(p)};
    planner_build(p, &plan);
    batch_predict(&plan, out);
    plan_free(&plan);
}
