/* Whether the backup's privilege tables can be merged into the target's. */
#include "analyzer/rules/restore/column_fit.h"
#include "analyzer/rules/restore/preview.h"

static const char *const privilege_tables[] = {"user",          "db",         "tables_priv", "columns_priv",
                                               "default_roles", "role_edges", "global_priv", "global_grants"};

enum { MOST_SYSTEM_COLUMNS = 1017 };

typedef struct {
    preview *p;
    const fact_list_row *list;
    bool is_compared_first; /* if not, only the merge at the end can fail */
    finding *f;
    bool only_collations_convert;

    /* Of the table in hand. */
    uint32_t table;
    const char *name;
    VEC(const backup_column_row *) source;
    VEC(const system_column_row *) target;
} comparison;

static void note_difference(comparison *cmp, location at, certainty sureness, const char *column,
                            const char *difference)
{
    const preview *p = cmp->p;
    bool fails = cmp->is_compared_first || br_does(p, BR_FAILS_ON_SYSTEM_MERGE);
    if (!cmp->f)
        cmp->f = preview_report(p, fails ? SEV_ERROR : SEV_WARNING, sureness,
                                "The backup's privilege tables do not fit the target's, so %s.",
                                cmp->is_compared_first ? "BR refuses the restore"
                                : fails                ? "BR fails after loading everything"
                                                       : "BR leaves them out, with only a warning");
    cmp->f->certainty = MAX_OF(cmp->f->certainty, sureness);
    finding_table(cmp->f, "mysql", cmp->name, backup_table_at(p->c, cmp->table)->id);
    finding_evidence(cmp->f, at, "mysql.%s%s%s %s", cmp->name, column ? "." : "", column ? column : "", difference);
}

static bool br_can_convert(const comparison *cmp, const backup_column_row *source, const system_column_row *target)
{
    slice name = slice_of(source->name);
    return text_equal(source->collation, "utf8mb4_bin") && text_equal(target->collation, "utf8mb4_general_ci") &&
           br_does(cmp->p, BR_CONVERTS_SYSTEM_COLLATION) &&
           (slice_is_nocase(name, "db") || slice_is_nocase(name, "table_name") || slice_is_nocase(name, "column_name"));
}

static void compare_pair(comparison *cmp, const backup_column_row *source, const system_column_row *target)
{
    arena *memory = &cmp->p->out->memory;
    bool converts = br_can_convert(cmp, source, target) && !column_misfit(source, target, true, memory);
    const char *difference =
        column_misfit(source, target, converts && claim_flag(cmp->p->c, "br.sys-check-collation", false), memory);
    if (!difference)
        return;
    cmp->only_collations_convert = converts && (!cmp->f || cmp->only_collations_convert);
    note_difference(cmp, target->at, CERTAINTY_CERTAIN, target->name, difference);
}

static void note_absence(comparison *cmp, location at, const char *column, const char *side)
{
    cmp->only_collations_convert = false;
    note_difference(cmp, at, column ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE, column,
                    arena_printf(&cmp->p->out->memory, "is not in the %s", side));
}

static void compare_columns(comparison *cmp, bool target_is_whole)
{
    bool may_be_shorter = text_equal(cmp->name, "user") && br_does(cmp->p, BR_ALLOWS_SHORTER_USER_TABLE);
    FOR_EACH(source, cmp->source) {
        const system_column_row *match = NULL;
        FOR_EACH(target, cmp->target)
            if (*target && slice_is_nocase(slice_of((*source)->name), (*target)->name)) {
                match = *target;
                *target = NULL;
            }
        if (!match && target_is_whole)
            note_absence(cmp, in_backup(cmp->p), (*source)->name, "target");
        else if (match && cmp->is_compared_first)
            compare_pair(cmp, *source, match);
    }
    FOR_EACH(target, cmp->target)
        if (*target && cmp->is_compared_first && !may_be_shorter)
            note_absence(cmp, (*target)->at, (*target)->name, "backup");
}

static void gather_columns(comparison *cmp)
{
    cmp->source.count = cmp->target.count = 0;
    FOR_EACH(source, backup_column_rows(cmp->p->c))
        if (source->table == cmp->table && cmp->source.count < MOST_SYSTEM_COLUMNS)
            *vec_push(&cmp->source) = source;
    FOR_EACH(target, system_column_rows(cmp->p->c))
        if (target->at.input == cmp->list->at.input && text_equal(target->table, cmp->name))
            *vec_push(&cmp->target) = target;
}

/* An export of a few tables says nothing of the others. */
static bool lists_most_tables(const comparison *cmp)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(privilege_tables); i++)
        FOR_EACH(target, system_column_rows(cmp->p->c))
            if (target->at.input == cmp->list->at.input && text_equal(target->table, privilege_tables[i])) {
                count++;
                break;
            }
    return 2 * count > COUNT_OF(privilege_tables);
}

static void advise(const comparison *cmp)
{
    if (cmp->only_collations_convert) {
        finding_advise(cmp->f, "Only the collation of names differs. Let BR convert them:");
        finding_command(cmp->f, "--sys-check-collation");
        return;
    }
    finding_advise(cmp->f, "Leave the system tables out, and create the accounts again afterwards:");
    finding_command(cmp->f, "%s",
                    br_does(cmp->p, BR_HAS_SYSTEM_TABLE_FLAG) ? "--with-sys-table=false" : "-f '!mysql.*'");
}

static const char *check_system_tables(preview *p)
{
    comparison cmp = {
        .p = p,
        .list = fact_list_find(p->c, TOPIC_SYSTEM_COLUMNS),
        .is_compared_first = br_does(p, BR_HAS_SYSTEM_TABLE_FLAG) && restore_plan_takes_whole_cluster(&p->plan),
    };
    const char *lack = MOOT;
    for (size_t i = 0; p->plan.with_system_tables && i < COUNT_OF(privilege_tables); i++) {
        cmp.name = privilege_tables[i];
        cmp.table = backup_find_table(p->c, p->selection->backup, SLICE("mysql"), slice_of(cmp.name));
        if (cmp.table == NO_ROW || !p->selection->tables[cmp.table])
            continue;
        if (!preview_use_list(p, cmp.list))
            return preview_lacks(p, "system-columns");
        lack = CHECKED;
        gather_columns(&cmp);
        bool target_is_whole = !input_is_partial(p->c, cmp.list->at.input);
        if (cmp.target.count)
            compare_columns(&cmp, target_is_whole);
        else if (cmp.is_compared_first && target_is_whole && lists_most_tables(&cmp))
            note_absence(&cmp, cmp.list->at, NULL, "target");
        else
            p->saw_partial_input = true;
    }
    if (cmp.f)
        advise(&cmp);
    vec_free(&cmp.source);
    vec_free(&cmp.target);
    return lack;
}

#define RULES(X) X("system-table-incompatible", "target", COST_FAILS_AT_ONCE, NEED_TABLES, check_system_tables)

PREVIEW_FAMILY(restore_system_tables, RULES);
