#include "analyzer/sim/batch/order_file.h"

#include "analyzer/model/backup_selection.h"

#define LISTED (NO_ROW - 1)

/* Names may hold dots, so any dot may be the one between them. */
static uint32_t find_table(const case_model *c, slice line)
{
    uint32_t row = NO_ROW;
    for (size_t dot = 0; dot < line.len && row == NO_ROW; dot++)
        if (line.ptr[dot] == '.')
            row =
                backup_find_table(c, backup_selection_of(c)->backup, slice_head(line, dot), slice_from(line, dot + 1));
    return row;
}

/* `places` gives each row's index in the plan, and is marked as rows are listed. */
static status read_lines(const case_model *c, slice text, uint32_t *places, uint32_t *order, error *err)
{
    slice line;

    slice_take(&text, "\xef\xbb\xbf");
    for (size_t number = 1; slice_split(&text, '\n', &line); number++) {
        if (slice_trim(line).len == 0)
            continue;
        uint32_t row = find_table(c, line);
        if (row == NO_ROW) {
            line = slice_trim(line);
            row = find_table(c, line);
        }
        const char *fault = row == NO_ROW           ? "is not a db.table of the backup"
                            : places[row] == NO_ROW ? "is not among the tables that BR's filter selects"
                            : places[row] == LISTED ? "is listed twice"
                                                    : NULL;
        if (fault)
            return error_set(err, ST_USAGE, "line %zu: '%.*s' %s", number, SLICE_ARG(slice_head(line, 200)), fault);
        *order++ = places[row];
        places[row] = LISTED;
    }
    return ST_OK;
}

static status check_all_listed(const case_model *c, const batch_plan *plan, const uint32_t *places, error *err)
{
    for (uint32_t i = 0; i < plan->table_count; i++) {
        const backup_table_row *table = backup_table_at(c, plan->tables[i].row);
        if (places[plan->tables[i].row] != LISTED)
            return error_set(err, ST_USAGE,
                             "%s.%s is missing; list every table that is restored, or narrow the restore with -f",
                             backup_table_database(c, table)->name, table->name);
    }
    return ST_OK;
}

/* BR makes one batch of a slice's tables of each database, even if they are not adjacent. */
static void gather_databases(const batch_plan *plan, uint32_t *tables, uint32_t count)
{
    for (uint32_t next = 1; next < count; next++) {
        uint32_t table = tables[next];
        uint32_t at = next;
        while (at > 0 && plan->tables[tables[at - 1]].db != plan->tables[table].db)
            at--;
        if (at > 0) {
            memmove(tables + at + 1, tables + at, (next - at) * sizeof *tables);
            tables[at] = table;
        }
    }
}

status order_parse(const case_model *c, const batch_plan *plan, const char *name, slice text, uint32_t *order,
                   error *err)
{
    size_t row_count = backup_table_rows(c).count;
    uint32_t *places = NEW_ARRAY(uint32_t, row_count);

    for (size_t row = 0; row < row_count; row++)
        places[row] = NO_ROW;
    for (uint32_t i = 0; i < plan->table_count; i++)
        places[plan->tables[i].row] = i;

    status st = read_lines(c, text, places, order, err);
    if (st == ST_OK)
        st = check_all_listed(c, plan, places, err);
    free(places);
    if (st != ST_OK)
        return error_wrap(err, st, "%s", name);

    for (uint32_t first = 0; first < plan->table_count; first += plan_slice_size(plan))
        gather_databases(plan, order + first, MIN_OF(plan->batch_size, plan->table_count - first));
    return ST_OK;
}
