/* Tables and databases of the target that stand in the restore's way. */
#include "analyzer/rules/restore/target_objects.h"

static const listed_table_row *in_target(const preview *p, const backup_table_row *table)
{
    return existing_find_table(target_objects(p), backup_table_database(p->c, table)->name, table->name);
}

static bool exists_in_target(const preview *p, const backup_table_row *table)
{
    return in_target(p, table) != NULL;
}

/* Returns what is lacking unless the lists cover every database that is restored. */
static const char *lack_of_table_lists(const preview *p)
{
    for (uint32_t row = p->backup->first_database; row < p->backup->first_database + p->backup->database_count; row++) {
        const backup_database_row *db = backup_database_at(p->c, row);
        if (p->selection->databases[row] && !db->is_system && db->table_count &&
            !existing_covers(target_objects(p), db->name))
            return preview_lacks(p, "tables");
    }
    return CHECKED;
}

static void write_rename(const preview *p, finding *f, const backup_table_row *table, const char *name)
{
    const char *aside = arena_printf(f->memory, "%s_old", table->name);
    finding_command(f, "RENAME TABLE %s TO %s;", name,
                    quote_sql_table(f->memory, backup_table_database(p->c, table)->name, aside));
}

static void show_listed(const preview *p, finding *f)
{
    for (size_t i = 0; i < MIN_OF(p->picked.count, (size_t)MOST_EVIDENCE); i++) {
        const listed_table_row *listed = in_target(p, backup_table_at(p->c, p->picked.items[i]));
        finding_evidence(f, listed->at, "%s.%s%s", listed->db, listed->name,
                         listed->key == KEY_UNKNOWN        ? ""
                         : listed->key == KEY_NONCLUSTERED ? ", NONCLUSTERED"
                                                           : ", CLUSTERED");
    }
}

static const char *check_existing_tables(preview *p)
{
    resume_state resume = target_resume_state(p);
    if (p->plan.is_incremental || !p->plan.creates_schema || resume == RESUME_CERTAIN)
        return MOOT;
    if (!target_objects(p)->has_lists)
        return preview_lacks(p, "tables");
    if (!preview_pick(p, exists_in_target))
        return lack_of_table_lists(p);

    bool is_named = p->plan.subcommand == RESTORE_DB || p->plan.subcommand == RESTORE_TABLE;
    bool refuses = p->plan.checks_requirements &&
                   br_does(p, is_named ? BR_REFUSES_EXISTING_NAMED_TABLES : BR_REFUSES_EXISTING_TABLES);
    finding *f = preview_report(
        p, SEV_ERROR, resume == RESUME_NONE ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
        "%s of the backup %s already in the target. %s.", PICKED(p), PICKED_VERB(p, "is", "are"),
        refuses                 ? "BR refuses the restore"
        : p->plan.with_checksum ? "BR loads the backup's rows on top, and any other row then fails the checksum"
                                : "BR mixes the backup's rows with those there, and reports success");
    json_put_bool(finding_data(f, "br_refuses"), NULL, refuses);
    show_listed(p, f);
    finding_advise(f, "Narrow the restore with -f, or drop or rename what is in the way:");
    preview_offer_sql(p, f, write_rename);
    return CHECKED;
}

static bool has_common_handle(const backup_table_row *table)
{
    return table->traits.flags & TRAIT_COMMON_HANDLE;
}

static bool key_differs(const preview *p, const backup_table_row *table)
{
    const listed_table_row *listed = in_target(p, table);
    if (!listed || listed->key == KEY_UNKNOWN || listed->key == KEY_CLUSTERED)
        return false;
    return has_common_handle(table) != (listed->key == KEY_COMMON_HANDLE);
}

/* CLUSTERED may mean a single integer, which BR counts as not clustered. */
static bool key_may_differ(const preview *p, const backup_table_row *table)
{
    const listed_table_row *listed = in_target(p, table);
    return listed && listed->key == KEY_CLUSTERED &&
           !(table->traits.flags & (TRAIT_COMMON_HANDLE | TRAIT_PK_IS_HANDLE));
}

static bool key_is_unknown(const preview *p, const backup_table_row *table)
{
    const listed_table_row *listed = in_target(p, table);
    return listed && listed->key == KEY_UNKNOWN && table->traits.kind == TABLE_KIND_TABLE;
}

static const char *check_clustered_keys(preview *p)
{
    if (!target_objects(p)->has_lists)
        return preview_lacks(p, "tables");
    bool is_certain = preview_pick(p, key_differs) > 0;
    if (!preview_pick(p, key_may_differ))
        return preview_pick(p, key_is_unknown) ? NEEDS_FACTS : lack_of_table_lists(p);
    finding *f =
        preview_report(p, SEV_ERROR, is_certain ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                       "%s %s in the target with another kind of primary key than the backup's, which BR refuses.",
                       PICKED(p), PICKED_VERB(p, "exists", "exist"));
    show_listed(p, f);
    finding_advise(f, "Drop or rename %s, and let BR create %s. Setting tidb_enable_clustered_index does not help.",
                   PICKED_VERB(p, "it", "them"), PICKED_VERB(p, "it", "them"));
    return CHECKED;
}

static bool wants_fresh_cluster(const preview *p)
{
    const restore_plan *plan = &p->plan;
    if (plan->is_incremental || (plan->subcommand != RESTORE_FULL && plan->subcommand != RESTORE_POINT))
        return false;
    if (br_does(p, BR_WANTS_FRESH_FOR_SYSTEM_TABLES) && restore_plan_takes_whole_cluster(plan) &&
        backup_find_database(p->c, p->selection->backup, SLICE("mysql")) != NO_ROW)
        return true;
    return br_does(p, BR_WANTS_FRESH_ALWAYS) || (br_does(p, BR_WANTS_FRESH_UNLESS_FILTERED) && !plan->is_filtered) ||
           (br_does(p, BR_WANTS_FRESH_FOR_POINT) && plan->subcommand == RESTORE_POINT);
}

static void advise_fresh(const preview *p, finding *f)
{
    bool filter_helps = !br_does(p, BR_WANTS_FRESH_ALWAYS) &&
                        !(br_does(p, BR_WANTS_FRESH_FOR_POINT) && p->plan.subcommand == RESTORE_POINT);
    if (p->plan.subcommand == RESTORE_POINT)
        finding_advise(f, "Restore into a new cluster, or drop those databases.");
    else if (filter_helps)
        finding_advise(f, "Restore into a new cluster, drop those databases, or name what to restore with -f, which "
                          "skips this check.");
    else
        finding_advise(f, "Restore into a new cluster, drop those databases, or use `br restore db` for each. In this "
                          "release -f does not help.");
}

static bool is_users(const existing_database *db)
{
    return !target_database_is_builtin(db->name) && (db->table_count || !slice_is_nocase(slice_of(db->name), "test"));
}

static const char *check_fresh_cluster(preview *p)
{
    resume_state resume = target_resume_state(p);
    if (!wants_fresh_cluster(p) || resume == RESUME_CERTAIN)
        return MOOT;
    const existing_view *target = target_objects(p);
    size_t count = 0;
    FOR_EACH(db, target->databases)
        count += is_users(db);
    if (!count)
        return target->has_all_databases && existing_covers(target, "test") ? CHECKED : preview_lacks(p, "databases");

    finding *f = preview_report(p, SEV_ERROR, resume == RESUME_NONE ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                                "BR %s refuses `restore %s` into a cluster that is in use, and the target has %s.",
                                release_text(p->br).text, restore_subcommand_name(p->plan.subcommand),
                                human_count(count, "user database").text);
    FOR_EACH(db, target->databases)
        if (is_users(db)) {
            finding_table(f, db->name, NULL, db->id);
            finding_evidence(f, db->at, "%s, with %s listed", db->name, human_count(db->table_count, "table").text);
        }
    advise_fresh(p, f);
    return CHECKED;
}

static const char *check_checkpoint(preview *p)
{
    bool is_in_target = br_does(p, BR_CHECKPOINTS_IN_TARGET);
    if (!p->plan.uses_checkpoints || !(is_in_target || br_does(p, BR_CHECKPOINTS_IN_BACKUP)))
        return MOOT;
    const existing_view *target = target_objects(p);
    if (target_resume_state(p) == RESUME_NONE)
        return !is_in_target || target->has_all_databases || target->has_all_tables ? CHECKED
                                                                                    : preview_lacks(p, "databases");

    finding *f = preview_report(
        p, SEV_WARNING, CERTAINTY_POSSIBLE,
        "An unfinished restore left a checkpoint in the %s. BR resumes from it: it skips the data listed there, "
        "and its checks of the target%s.",
        is_in_target ? "target" : "backup",
        is_in_target ? ", and fails if the checkpoint is of another backup" : ", if the target is the same");
    finding_advise(f, "To resume, repeat the same command and leave the restored tables alone.");
    finding_advise(f, "To start again, drop those tables and %s",
                   is_in_target ? "the checkpoint:" : "remove checkpoints/restore-* from the backup.");
    if (!is_in_target)
        finding_evidence(f, in_backup(p), "it has checkpoints/restore-*");
    FOR_EACH(db, target->databases)
        if (is_in_target && target_database_is_checkpoint(db->name)) {
            finding_evidence(f, db->at, "%s", db->name);
            finding_command(f, "DROP DATABASE %s;", quote_sql_name(f->memory, db->name));
        }
    return CHECKED;
}

#define RULES(X) \
    X("table-exists", "target", COST_SILENT_HARM, NEED_TABLES, check_existing_tables) \
    X("clustered-index-mismatch", "target", COST_FAILS_AT_ONCE, NEED_TABLES, check_clustered_keys) \
    X("cluster-not-fresh", "target", COST_FAILS_AT_ONCE, NEED_TABLES, check_fresh_cluster) \
    X("checkpoint-stale", "target", COST_SILENT_HARM, NEED_TABLES, check_checkpoint)

PREVIEW_FAMILY(restore_occupied, RULES);
