/* What the filter selects, and whether all that those tables refer to will be there. */
#include "analyzer/rules/restore/target_objects.h"

static void report_absent_name(preview *p)
{
    const char *db = claim_value(p->c, "br.db");
    bool lacks_database = p->selection->lacks_database;
    const char *wanted = lacks_database ? db : claim_value(p->c, "br.table");
    finding *f = preview_report(
        p, SEV_ERROR, CERTAINTY_CERTAIN, "The backup has no %s %s%s%s, so BR refuses the restore.",
        lacks_database ? "database" : "table", lacks_database ? "" : db, lacks_database ? "" : ".", wanted);
    finding_table(f, db, lacks_database ? NULL : wanted, 0);

    suggestion nearest = {.word = wanted};
    uint32_t database = backup_find_database(p->c, p->selection->backup, slice_of(db));
    for (uint32_t i = 0; lacks_database && i < p->backup->database_count; i++)
        suggestion_consider(&nearest, backup_database_at(p->c, p->backup->first_database + i)->name);
    for (uint32_t i = 0; !lacks_database && i < p->backup->table_count; i++)
        if (backup_table_at(p->c, p->backup->first_table + i)->database == database)
            suggestion_consider(&nearest, backup_table_at(p->c, p->backup->first_table + i)->name);
    if (nearest.best)
        finding_advise(f, "Did you mean %s?", nearest.best);
    finding_advise(f, "See what the backup holds:");
    finding_command(f, "brlint inspect %s", quote_shell(f->memory, backup_path(p->c, p->backup)));
}

static bool only_excludes(const preview *p)
{
    slice text;
    for (slice rest = slice_of(claim_value(p->c, "br.filter")); slice_split(&rest, CLAIM_LIST_SEPARATOR, &text);)
        if (!slice_starts_with(slice_trim(text), "!"))
            return false;
    return true;
}

/* A filter that names an empty database has found what it was meant to. */
static bool selects_nothing(const preview *p)
{
    const backup_selection *selection = p->selection;
    return !selection->table_count && (!selection->database_count || selection->idle_rules.count);
}

static const char *check_filter(preview *p)
{
    const backup_selection *selection = p->selection;
    if (selection->lacks_database || selection->lacks_table) {
        report_absent_name(p);
        return CHECKED;
    }
    if (selection->origin != FILTER_RULES || (!selects_nothing(p) && !selection->idle_rules.count))
        return CHECKED;

    size_t idle = selection->idle_rules.count;
    finding *f =
        selects_nothing(p)
            ? preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN,
                             "The filter selects no table of the backup. BR restores none, and reports success.")
            : preview_report(p, SEV_WARNING, CERTAINTY_CERTAIN, "%s of the filter %s nothing in the backup.",
                             human_count(idle, "rule").text, plural(idle, "matches", "match"));
    json_writer *rules = finding_data(f, "rules");
    json_begin_array(rules, NULL);
    FOR_EACH(text, selection->idle_rules) {
        json_put_text(rules, NULL, *text);
        finding_evidence(f, in_backup(p), "nothing for -f %s", quote_shell(f->memory, *text));
    }
    json_end_array(rules);
    if (only_excludes(p))
        finding_advise(f, "What no rule includes is left out, so put -f '*.*' first.");
    finding_advise(f, "Compare the rules with what the backup holds:");
    finding_command(f, "brlint inspect %s", quote_shell(f->memory, backup_path(p->c, p->backup)));
    return CHECKED;
}

typedef enum { REFERENCE_HOLDS, REFERENCE_UNKNOWN, REFERENCE_MAY_DANGLE, REFERENCE_DANGLES } reference_state;

static const char *referenced_database(const preview *p, const backup_detail_row *detail)
{
    return slice_of(detail->text).len ? detail->text
                                      : backup_table_database(p->c, backup_table_at(p->c, detail->table))->name;
}

static reference_state judge_reference(const preview *p, const backup_detail_row *detail)
{
    const char *db = referenced_database(p, detail);
    uint32_t row = backup_find_table(p->c, p->selection->backup, slice_of(db), slice_of(detail->name));
    const existing_view *target = target_objects(p);
    if ((row != NO_ROW && p->selection->tables[row]) || target_database_is_builtin(db) ||
        existing_find_table(target, db, detail->name))
        return REFERENCE_HOLDS;
    if (target->has_lists && existing_covers(target, db))
        return REFERENCE_DANGLES;
    return row == NO_ROW ? REFERENCE_UNKNOWN : REFERENCE_MAY_DANGLE;
}

static const char *check_references(preview *p, table_detail_kind kind, const char *noun, const char *consequence)
{
    reference_state worst = REFERENCE_HOLDS;
    FOR_EACH(detail, backup_detail_rows(p->c)) {
        reference_state state =
            detail->kind == kind && preview_restores(p, detail->table) ? judge_reference(p, detail) : REFERENCE_HOLDS;
        worst = MAX_OF(worst, state);
        if (state >= REFERENCE_MAY_DANGLE)
            preview_pick_row(p, detail->table);
    }
    if (!p->picked.count)
        return worst == REFERENCE_UNKNOWN ? preview_lacks(p, "tables") : CHECKED;

    finding *f =
        preview_report(p, SEV_WARNING, worst == REFERENCE_DANGLES ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                       "%s %s to a table that this restore leaves out. BR reports success, and %s.",
                       human_count(p->picked.count, noun).text, PICKED_VERB(p, "refers", "refer"), consequence);
    FOR_EACH(detail, backup_detail_rows(p->c))
        if (detail->kind == kind && preview_restores(p, detail->table) &&
            judge_reference(p, detail) >= REFERENCE_MAY_DANGLE)
            preview_evidence(p, f, detail->table, "needs %s.%s", referenced_database(p, detail), detail->name);
    finding_advise(f, "Restore the missing tables too, or create them in the target.");
    return CHECKED;
}

static const char *check_foreign_keys(preview *p)
{
    return check_references(p, DETAIL_FOREIGN_KEY_PARENT, "table", "writes fail where the foreign key is enforced");
}

static const char *check_views(preview *p)
{
    return check_references(p, DETAIL_VIEW_SOURCE, "view", "queries on the view fail");
}

#define RULES(X) \
    X("filter-matches-nothing", "restore", COST_SILENT_HARM, NEED_TABLES | NEED_WHOLE, check_filter) \
    X("foreign-key-parent-missing", "restore", COST_SILENT_HARM, NEED_TABLES | NEED_WHOLE, check_foreign_keys) \
    X("view-source-missing", "restore", COST_SILENT_HARM, NEED_TABLES | NEED_WHOLE, check_views)

PREVIEW_FAMILY(restore_references, RULES);
