/* Finds the tables and databases that exist, and that no successful job created. */
#include "analyzer/sim/drainer/auditor.h"

#include "analyzer/model/backup_selection.h"
#include "analyzer/model/existing.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/model/restore_log.h"

static const existing_view *listed(const auditor *a)
{
    return existing_of(a->c, CLUSTER_RESTORED);
}

static bool is_covered(const auditor *a, const tracked_database *db)
{
    return db->name && existing_covers(listed(a), db->name);
}

/* Whether the export begins before anything was restored into this database. */
static bool spans_restore(const auditor *a, const tracked_database *db)
{
    const history_extent *extent = &a->audit->extent;
    return !extent->unsound && extent->oldest->type != JOB_CREATE_TABLES && db->least_batch_id > extent->oldest->id;
}

static bool is_in_suspect_query(auditor *a, uint32_t db, const char *name)
{
    return id_map_get(&a->suspect_names, (int64_t)catalog_name_key(&a->known, db, name)) != NO_ROW;
}

/* Whether the table's create job, if it had one, would be in the export. */
static bool can_judge(auditor *a, uint32_t row, table_ref table)
{
    const tracked_database *db = database_at(a, row);
    const job_row *oldest = a->audit->extent.oldest;
    if (lineage_spans(a, table.id) || (lineage_spans(a, db->id) && !a->blind_rename))
        return true;
    if (table.id || !spans_restore(a, db))
        return false;
    return job_is_of_bootstrap(oldest) || db->is_in_backup || is_in_suspect_query(a, row, table.name);
}

static void report(auditor *a, const tracked_database *db, missing_create missing)
{
    if (database_is_system(db->name))
        return;
    const history_extent *extent = &a->audit->extent;
    if (missing.kind == MISSING_SHOWN && missing.object.id > extent->newest->id)
        missing.kind = MISSING_AFTER_EXPORT;
    *vec_push(&a->audit->missing) = missing;
    const job_row *by = db->last_suspect && missing.kind == MISSING_SHOWN ? db->last_suspect : extent->newest;
    a->audit->lost_by = MAX_OF(a->audit->lost_by, job_latest_end(extent, by));
}

static uint32_t database_named(auditor *a, const char *name)
{
    uint32_t row = catalog_find_database(&a->known, 0, name);
    if (row != NO_ROW)
        return row;
    const existing_database *seen = existing_find_database(listed(a), name);
    bool is_lost = lineage_spans(a, seen ? seen->id : 0) && !database_is_system(name) && !text_equal(name, "test");
    return catalog_add_database(
        &a->known, (tracked_database){name, seen ? seen->id : 0, .origin = is_lost ? ORIGIN_LOST : ORIGIN_EARLIER});
}

/* A name that history has freed belongs to a new table only if a restore may have taken it since. */
static bool is_same_table(const auditor *a, const tracked_table *tracked, int64_t id)
{
    const job_row *suspect = database_at(a, tracked->db)->last_suspect;
    if (!table_may_have_id(a, tracked, id))
        return false;
    return !tracked->is_dropped || a->has_cluster_flashback || !suspect || suspect->id < job_at(a->c, tracked->job)->id;
}

/* Marks the table as seen, and gives NO_ROW if history does not know it. */
static uint32_t recognise(auditor *a, uint32_t db, table_ref table)
{
    uint32_t row = table.id ? catalog_table_by_id(&a->known, table.id) : NO_ROW;
    if (row == NO_ROW) {
        row = catalog_table_by_name(&a->known, db, table.name);
        if (row == NO_ROW || !is_same_table(a, table_at(a, row), table.id))
            return NO_ROW;
        catalog_set_id(&a->known, row, table.id);
    }
    table_at(a, row)->is_seen = true;
    if (db != NO_ROW && !table_at(a, row)->is_dropped)
        catalog_set_name(&a->known, row, db, table.name);
    return row;
}

static void add_stranger(auditor *a, uint32_t db, missing_create missing)
{
    tracked_table table = {missing.object.name, missing.object.id, db, .job = NO_ROW, .is_seen = true};
    if (id_map_get(&a->blind_names, (int64_t)catalog_name_key(&a->known, 0, table.name)) != NO_ROW && a->blind_rename) {
        table.job = (uint32_t)(a->blind_rename - job_rows(a->c).items);
        table.origin = ORIGIN_UNSURE;
        (void)catalog_add_table(&a->known, table);
        return;
    }
    bool is_judged = can_judge(a, db, missing.object);
    bool is_suspect = missing.job || id_map_get(&a->suspect_tables, missing.object.id) != NO_ROW;
    bool is_lost = is_judged || (is_suspect && !a->audit->extent.unsound);
    if (is_judged)
        report(a, database_at(a, db), missing);
    database_at(a, db)->has_unjudged |= !is_judged;
    a->audit->has_unjudged_tables |= !is_judged;
    database_at(a, db)->lost_count += is_lost && missing.kind == MISSING_SHOWN;
    table.origin = is_lost ? ORIGIN_LOST : ORIGIN_EARLIER;
    (void)catalog_add_table(&a->known, table);
}

static void see_listed_tables(auditor *a)
{
    const job_row *newest = a->audit->extent.newest;
    FOR_EACH(next, listed(a)->tables)
        if (database_is_system((*next)->db) && (*next)->id > newest->id && (*next)->id <= LARGEST_GLOBAL_ID)
            a->audit->newer = (missing_create){{(*next)->db, (*next)->name, (*next)->id}, (*next)->at};
    FOR_EACH(next, listed(a)->tables) {
        table_ref table = {(*next)->db, (*next)->name, (*next)->id};
        uint32_t db = table.db ? database_named(a, table.db) : NO_ROW;
        if (recognise(a, db, table) != NO_ROW || database_is_system(table.db))
            continue;
        bool is_too_new = a->audit->extent.ends_in_bootstrap || (a->audit->newer.object.name && table.id > newest->id);
        if (is_too_new || (db == NO_ROW && !(table.id && lineage_spans(a, table.id))))
            a->audit->has_unjudged_tables = true;
        else if (db != NO_ROW)
            add_stranger(a, db, (missing_create){table, (*next)->at});
        else
            report(a, &(tracked_database){0}, (missing_create){table, (*next)->at});
    }
}

static void see_cancelled_rows(auditor *a)
{
    release target = a->c->settings.target;
    if (release_is_known(target) ? !release_has(target, CANCELLED_BATCH_NAMES_LIVE_TABLE) : a->has_newer_owner)
        return;
    FOR_EACH(cancelled, a->audit->cancelled) {
        const job_row *job = history_find_in_rows(a->c, a->history, cancelled->job->id);
        if (!job || job->type != JOB_CREATE_TABLES || !job->table)
            continue;
        uint32_t db = lineage_database_of(a, job);
        table_ref table = {database_at(a, db)->name, job->table, job->table_id};
        uint32_t named = catalog_table_by_name(&a->known, db, table.name);
        bool is_unlisted = is_covered(a, database_at(a, db)) && (named == NO_ROW || !table_at(a, named)->is_seen);
        /* The name is the table's present one, which may be in another database. */
        bool is_tracked = table.id && catalog_table_by_id(&a->known, table.id) != NO_ROW;
        if (!is_unlisted && !is_tracked && recognise(a, db, table) == NO_ROW)
            add_stranger(a, db, (missing_create){table, job->at, job});
    }
}

/* On an owner that rolls back, a cancelled job whose tables never came is where the restore failed. */
static bool restore_may_have_stopped(const auditor *a)
{
    const restore_log *log = restore_log_of(a->c);
    if (log->runs.count)
        return log->runs.items[log->runs.count - 1].ending != RUN_SUCCEEDED;
    return a->audit->cancelled.count && (a->has_newer_owner || cancelled_owner_rolls_back(a));
}

/* A restore that failed, or that was filtered, never made some of its backup's tables. */
static void see_backup_table(auditor *a, const backup_table_row *table, location at, bool was_told)
{
    const char *db_name = backup_table_database(a->c, table)->name;
    uint32_t row = catalog_find_database(&a->known, 0, db_name);
    if (existing_covers(listed(a), db_name) || (row != NO_ROW && database_at(a, row)->dropped_by))
        return;
    missing_create missing = {{db_name, table->name}, at};
    if (row != NO_ROW)
        database_at(a, row)->is_in_backup = true;
    if (recognise(a, row, missing.object) != NO_ROW)
        return;

    const tracked_database *db = row == NO_ROW ? NULL : database_at(a, row);
    bool was_held = db && db->last_suspect && (db->has_blind_suspect || is_in_suspect_query(a, row, table->name));
    a->audit->rests_on_owner |= was_held;
    if (was_held && (db->lost_count || !cancelled_owner_rolls_back(a))) {
        add_stranger(a, row, missing);
    } else if ((was_told || db) && !restore_may_have_stopped(a)) {
        missing.kind = MISSING_IF_RESTORED;
        add_stranger(a, database_named(a, db_name), missing);
    } else {
        a->audit->has_unjudged_tables = true;
    }
}

/* What the restore made in a database that was dropped later is gone, even if that name is in use again. */
static void mark_dropped_restores(auditor *a, id_map *dropped)
{
    FOR_EACH(db, a->known.databases)
        if (db->last_suspect || db->dropped_by)
            id_map_set(dropped, (int64_t)catalog_name_key(&a->known, 0, db->name), db->dropped_by ? 0 : NO_ROW);
}

static void see_backup(auditor *a)
{
    const backup_selection *selection = backup_selection_of(a->c);
    if (a->c->settings.phase != PHASE_AFTER || !selection || selection->backup == NO_ROW)
        return;
    const backup_row *backup = backup_at(a->c, selection->backup);
    bool was_told = claim_best(a->c, "phase")->rank == CLAIM_OPTION;
    id_map dropped = {0};
    mark_dropped_restores(a, &dropped);
    for (uint32_t row = backup->first_table; row < backup->first_table + backup->table_count; row++) {
        const backup_database_row *db = backup_table_database(a->c, backup_table_at(a->c, row));
        if (selection->tables[row] && !db->is_system &&
            id_map_get(&dropped, (int64_t)catalog_name_key(&a->known, 0, db->name)) == NO_ROW)
            see_backup_table(a, backup_table_at(a->c, row), (location){backup->input, 0}, was_told);
    }
    id_map_free(&dropped);
    a->audit->knows_tables |= backup->is_whole;
    FOR_EACH(db, a->known.databases)
        db->is_in_backup &= backup->is_whole;
}

/*
 * An unsure table is one that history created under another name, or else a lost one. Each of the first kind leaves
 * a created table whose name no list has any more, so counting those can settle all of them at once.
 */
static origin settle_unsure_tables(auditor *a)
{
    size_t unsure = 0;
    size_t vanished = 0;
    size_t out_of_sight = 0;
    bool may_be_unseen = false;
    FOR_EACH(table, a->known.tables) {
        const tracked_database *db = database_at(a, table->db);
        bool is_moot = !table->id && (table->is_displaced || (is_covered(a, db) && !table->is_seen));
        unsure += table->origin == ORIGIN_UNSURE && !is_moot && !table->is_renewed;
        bool is_found = table->is_seen && (table->id || !table->is_displaced);
        if (table->origin > ORIGIN_UNSEEN || is_found || table->is_dropped || database_is_system(db->name) ||
            (table->id && !a->blind_rename))
            continue;
        may_be_unseen |= table->origin == ORIGIN_UNSEEN;
        if (table->is_displaced || (is_covered(a, db) && !db->dropped_by))
            vanished++;
        else
            out_of_sight++;
    }
    if (unsure && may_be_unseen)
        return ORIGIN_UNSURE;
    if (vanished >= unsure)
        return ORIGIN_CREATED;
    if (vanished + out_of_sight == 0 && !a->blind_rename && !a->has_blind_exchange)
        return ORIGIN_LOST;
    return a->has_suspects && (vanished || !cancelled_owner_rolls_back(a)) ? ORIGIN_UNSURE : ORIGIN_CREATED;
}

static void apply_settlement(auditor *a, origin settled)
{
    const replay_stop *stop = &a->replay.if_unsure;
    FOR_EACH(table, a->known.tables) {
        if (table->origin != ORIGIN_UNSURE)
            continue;
        table->origin = (uint8_t)settled;
        if (settled == ORIGIN_UNSURE && !a->audit->in_doubt)
            a->audit->in_doubt = stop->job ? stop->job : job_at(a->c, table->job);
    }
    if (settled == ORIGIN_LOST && stop->job)
        a->audit->stop = *stop;
    if (!a->audit->in_doubt && a->c->settings.drainer_use != DRAINER_NONE)
        a->audit->in_doubt = a->replay.unclear;
}

/* Those that jobs have dealt with, although none created them. */
static void report_touched_tables(auditor *a)
{
    FOR_EACH(table, a->known.tables) {
        tracked_database *db = database_at(a, table->db);
        if (table->job == NO_ROW || table_is_gone(a, table) || table->is_displaced ||
            (is_covered(a, db) && !table->is_seen))
            continue;
        const job_row *job = job_at(a->c, table->job);
        missing_create missing = {table_reference(a, table), job->at, job};
        db->lost_count += table->origin == ORIGIN_LOST;
        if (table->origin != ORIGIN_LOST)
            missing.kind = MISSING_UNDER_NEW_ID;
        bool is_untracked = replay_has_lost_track_of(a, table) && !a->audit->stop.job;
        if (table->origin == ORIGIN_LOST ? lineage_spans(a, table->id ? table->id : db->id) || spans_restore(a, db)
                                         : is_untracked)
            report(a, db, missing);
    }
}

static void report_databases(auditor *a)
{
    FOR_EACH(seen, listed(a)->databases)
        (void)database_named(a, seen->name);
    FOR_EACH(db, a->known.databases) {
        const existing_database *seen = db->name ? existing_find_database(listed(a), db->name) : NULL;
        if (a->audit->newer.object.name || db->origin != ORIGIN_LOST || db->dropped_by || !(seen || db->first_job))
            continue;
        missing_create missing = {{db->name, NULL, db->id}, seen ? seen->at : db->first_job->at};
        missing.job = seen ? NULL : db->first_job;
        report(a, db, missing);
    }
}

void missing_find(auditor *a)
{
    a->audit->knows_tables = listed(a)->tables.count || listed(a)->has_all_tables;
    see_listed_tables(a);
    see_cancelled_rows(a);
    see_backup(a);
    apply_settlement(a, settle_unsure_tables(a));
    report_touched_tables(a);
    report_databases(a);
}
