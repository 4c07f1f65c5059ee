#include "analyzer/model/backup_selection.h"

#include "analyzer/model/relations/claims.h"
#include "formats/backup/table_filter.h"
#include "formats/base/memory.h"

static void free_selection(void *value)
{
    backup_selection *selection = value;
    vec_free(&selection->idle_rules);
    table_filter_free(selection->filter);
    free(selection);
}

const attachment_kind backup_selection_kind = {free_selection};

/* A log comes from another host, and must not make brlint open a file of this one. */
static status add_rules(case_model *c, table_filter *filter, const claim_row *rules, error *err)
{
    status st = ST_OK;
    slice rule;
    for (slice rest = slice_of(rules->value); st == ST_OK && slice_split(&rest, CLAIM_LIST_SEPARATOR, &rule);)
        st = rules->at.input != NO_ROW && slice_starts_with(slice_trim(rule), "@")
                 ? error_set(err, ST_USAGE, "the file of filter rules that an input names is not read")
                 : table_filter_add(filter, arena_copy(&c->memory, rule), err);
    return st;
}

/* An option of brlint replaces what a pasted command or a log says, whichever form either takes. */
static status build_filter(case_model *c, backup_selection *selection, error *err)
{
    const claim_row *rules = claim_best(c, "br.filter");
    const claim_row *db = claim_best(c, "br.db");
    const claim_row *table = claim_best(c, "br.table");
    if (rules && db && rules->rank == db->rank && db->rank == CLAIM_OPTION)
        return error_set(err, ST_USAGE, "give either -f or --db, as with BR");
    if (table && !db)
        return error_set(err, ST_USAGE, "--table needs --db");

    bool has_rules = rules && (!db || rules->rank > db->rank);
    selection->origin = has_rules ? FILTER_RULES : db ? FILTER_NAMES : FILTER_DEFAULT;
    selection->filter = table_filter_new(has_rules && claim_flag(c, "br.case-sensitive", false));
    if (has_rules)
        return add_rules(c, selection->filter, rules, err);
    if (!db) {
        table_filter_add_defaults(selection->filter, c->settings.br);
        return ST_OK;
    }

    const char *table_name = table && table->rank >= db->rank ? table->value : NULL;
    if (!db->value || !db->value[0] || (table_name && !table_name[0]))
        return error_set(err, ST_USAGE, "--db and --table may not be empty");
    table_filter_add_names(selection->filter, db->value, table_name);
    if (selection->backup != NO_ROW) {
        selection->lacks_database = backup_find_database(c, selection->backup, slice_of(db->value)) == NO_ROW;
        selection->lacks_table =
            table_name && backup_find_table(c, selection->backup, slice_of(db->value), slice_of(table_name)) == NO_ROW;
    }
    return ST_OK;
}

static bool is_filter_only_logged(const case_model *c)
{
    static const char *const names[] = {"br.filter", "br.db", "br.table"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (claim_best(c, names[i]) && claim_best(c, names[i])->rank >= CLAIM_RESTORE_COMMAND)
            return false;
    return true;
}

static void select_in(const case_model *c, const backup_row *b, table_filter *filter, bool *databases, bool *tables)
{
    bool *are_alike = NEW_ARRAY(bool, backup_database_rows(c).count + 1);
    for (uint32_t row = b->first_database; row < b->first_database + b->database_count; row++) {
        databases[row] = table_filter_selects_database(filter, slice_of(backup_database_at(c, row)->name));
        are_alike[row] = table_filter_treats_tables_alike(filter, slice_of(backup_database_at(c, row)->name));
    }
    for (uint32_t row = b->first_table; row < b->first_table + b->table_count; row++) {
        const backup_table_row *table = backup_table_at(c, row);
        tables[row] = are_alike[table->database]
                          ? databases[table->database]
                          : table_filter_selects_table(filter, slice_of(backup_table_database(c, table)->name),
                                                       slice_of(table->name));
    }
    free(are_alike);

    if (!release_is_known(c->settings.br) || release_has(c->settings.br, RESTORE_CREATES_EMPTY_DATABASES))
        return;
    memset(databases + b->first_database, 0, b->database_count * sizeof *databases);
    for (uint32_t row = b->first_table; row < b->first_table + b->table_count; row++)
        databases[backup_table_at(c, row)->database] |= tables[row];
}

static void sum_up(const backup_row *b, backup_selection *selection)
{
    for (uint32_t i = 0; i < b->database_count; i++)
        selection->database_count += selection->databases[b->first_database + i];
    for (uint32_t i = 0; i < b->table_count; i++)
        selection->table_count += selection->tables[b->first_table + i];
    for (size_t i = 0; selection->origin == FILTER_RULES && i < table_filter_rule_count(selection->filter); i++)
        if (table_filter_rule_is_idle(selection->filter, i))
            *vec_push(&selection->idle_rules) = table_filter_rule_text(selection->filter, i);
}

status backup_select(case_model *c, error *err)
{
    bool *databases = ARENA_ARRAY(&c->memory, bool, backup_database_rows(c).count);
    bool *tables = ARENA_ARRAY(&c->memory, bool, backup_table_rows(c).count);
    uint32_t restored = restored_backup(c);
    backup_selection *selection = NEW(backup_selection);
    selection->backup = restored != NO_ROW && backup_is_snapshot(backup_at(c, restored)) ? restored : NO_ROW;
    selection->databases = databases;
    selection->tables = tables;
    case_attach(c, &backup_selection_kind, selection);
    status st = build_filter(c, selection, err);
    if (st != ST_OK && !is_filter_only_logged(c))
        return st;
    if (st != ST_OK) { /* BR died of it, which the log's own findings tell */
        table_filter_free(selection->filter);
        selection->origin = FILTER_DEFAULT;
        selection->filter = table_filter_new(false);
        table_filter_add_defaults(selection->filter, c->settings.br);
    }

    /* The restored backup goes first, so that the other backups do not count towards a rule's use. */
    if (selection->backup != NO_ROW) {
        select_in(c, backup_at(c, restored), selection->filter, databases, tables);
        sum_up(backup_at(c, restored), selection);
    }
    for (uint32_t row = 0; row < backup_rows(c).count; row++)
        if (row != selection->backup)
            select_in(c, backup_at(c, row), selection->filter, databases, tables);
    return ST_OK;
}
