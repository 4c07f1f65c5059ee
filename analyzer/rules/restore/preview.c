#include "analyzer/rules/restore/preview.h"

enum { MOST_STATEMENTS = 1000 };

const char MOOT[] = "does not apply to this restore";
static const char DAMAGED[] = NEEDS_WHOLE_BACKUP;

static const char *run_if_possible(preview *p, const preview_rule *entry)
{
    bool has_backups = backup_rows(p->c).count > 0;
    if (!has_backups && (entry->needs & NEED_BACKUP || !p->plan.subcommand_is_given))
        return NEEDS_BACKUP;
    if (entry->needs & NEED_BACKUP && !p->backup)
        return p->plan.restores_snapshot ? NEEDS_BACKUP : MOOT;
    if (p->backup &&
        (p->backup->kind == BACKUP_UNKNOWN || ((entry->needs & NEED_WHOLE) == NEED_WHOLE && !p->backup->is_whole)))
        return DAMAGED;
    if ((entry->needs & NEED_TABLES) == NEED_TABLES && !(p->plan.restores_snapshot && p->selection->backup != NO_ROW))
        return MOOT;
    if (!release_is_known(p->br) || (entry->needs & NEED_TARGET && p->c->settings.target_is_assumed))
        return "the target's release (--target)";

    p->id = entry->id;
    p->picked.count = 0;
    p->saw_partial_input = false;
    result_rely_on(p->out, SETTING_BR);
    return entry->check(p);
}

void preview_run(const case_model *c, result *out, const preview_rule *rules)
{
    uint32_t restored = restored_backup(c);
    preview p = {
        .c = c,
        .out = out,
        .plan = restore_plan_of(c),
        .br = c->settings.br,
        .target = c->settings.target,
        .backup = restored == NO_ROW ? NULL : backup_at(c, restored),
        .selection = backup_selection_of(c),
    };
    bool is_before = c->settings.phase == PHASE_BEFORE;
    if (is_before && p.backup && !p.plan.subcommand_is_given && result_check(out, rules->id))
        result_assume(out, "restore", restore_subcommand_name(p.plan.subcommand),
                      "with BR's default flags; give --restore");

    for (const preview_rule *entry = rules; entry->id; entry++) {
        if (!result_check(out, entry->id))
            continue;
        if (!is_before && !(entry->needs & ANY_PHASE)) {
            check_rule_out(out, entry->id, "applies only before a restore");
            continue;
        }
        const char *lack = run_if_possible(&p, entry);
        if (lack == MOOT)
            check_rule_out(out, entry->id, "%s", MOOT);
        else if (lack == DAMAGED || (!lack && entry->needs & NEED_BACKUP && !p.backup->is_whole))
            check_leave_uncleared(out, entry->id, "%s", DAMAGED);
        else if (lack)
            check_skip(out, entry->id, "needs %s", lack);
        else if (p.saw_partial_input)
            check_leave_uncleared(out, entry->id, "an input is partial");
        else
            check_ran(out, entry->id);
    }
    vec_free(&p.picked);
}

const fact_list_row *preview_use_list(preview *p, const fact_list_row *list)
{
    p->saw_partial_input |= list && input_is_partial(p->c, list->at.input);
    return list;
}

const char *preview_lacks(const preview *p, const char *query)
{
    FOR_EACH(asked, fact_query_rows(p->c))
        if (text_equal(asked->name, query) && asked->outcome == QUERY_FAILED &&
            !input_at(p->c, asked->at.input)->is_downstream)
            return arena_printf(&p->out->memory, "the query '%s' of facts-sql, which failed", query);
    return NEEDS_FACTS;
}

bool preview_restores(const preview *p, uint32_t table)
{
    const backup_database_row *db = backup_table_database(p->c, backup_table_at(p->c, table));
    return p->selection->tables[table] && db->backup == p->selection->backup && !db->is_system;
}

size_t preview_pick(preview *p, bool (*test)(const preview *p, const backup_table_row *table))
{
    const backup_table_row *tables = backup_table_rows(p->c).items;
    for (uint32_t row = p->backup->first_table; row < p->backup->first_table + p->backup->table_count; row++)
        if (test(p, &tables[row]) && preview_restores(p, row))
            *vec_push(&p->picked) = row;
    return p->picked.count;
}

uint32_t preview_pick_traits(preview *p, uint32_t traits)
{
    const backup_table_row *tables = backup_table_rows(p->c).items;
    uint32_t found = 0;
    for (uint32_t row = p->backup->first_table; traits && row < p->backup->first_table + p->backup->table_count; row++)
        if (tables[row].traits.flags & traits && preview_restores(p, row)) {
            found |= tables[row].traits.flags & traits;
            *vec_push(&p->picked) = row;
        }
    return found;
}

void preview_pick_row(preview *p, uint32_t table)
{
    if (!p->picked.count || p->picked.items[p->picked.count - 1] != table)
        *vec_push(&p->picked) = table;
}

finding *preview_list_picked(const preview *p, finding *f)
{
    FOR_EACH(row, p->picked) {
        const backup_table_row *table = backup_table_at(p->c, *row);
        finding_table(f, backup_table_database(p->c, table)->name, table->name, table->id);
    }
    return f;
}

void preview_evidence(const preview *p, finding *f, uint32_t table, const char *format, ...)
{
    if (f->evidence.count == MOST_EVIDENCE)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(f->memory, format, arguments);
    va_end(arguments);
    const backup_table_row *row = backup_table_at(p->c, table);
    finding_evidence(f, in_backup(p), "%s.%s: %s", backup_table_database(p->c, row)->name, row->name, text);
}

/* The quoted name of picked table number `i`; NULL after the last that gets a statement. */
static const char *name_to_offer(const preview *p, finding *f, size_t i)
{
    if (i == p->picked.count)
        return NULL;
    if (i == MOST_STATEMENTS) {
        finding_command(f, "-- and likewise for %s, which --format json lists",
                        human_count(p->picked.count - i, "more table").text);
        return NULL;
    }
    const backup_table_row *table = backup_table_at(p->c, p->picked.items[i]);
    return quote_sql_table(f->memory, backup_table_database(p->c, table)->name, table->name);
}

void preview_offer_sql(const preview *p, finding *f, statement_writer *write)
{
    const char *name = NULL;
    for (size_t i = 0; (name = name_to_offer(p, f, i)); i++)
        write(p, f, backup_table_at(p->c, p->picked.items[i]), name);
}

void preview_offer_each(const preview *p, finding *f, const char *before, const char *after)
{
    const char *name = NULL;
    for (size_t i = 0; (name = name_to_offer(p, f, i)); i++)
        finding_command(f, "%s%s%s", before, name, after);
}
