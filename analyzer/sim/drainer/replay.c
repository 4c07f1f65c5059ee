/* What a drainer needs in order to apply a job, and the words with which it stops. */
#include "analyzer/sim/drainer/auditor.h"

#include <inttypes.h>

enum { MYSQL_DATABASE_ID = 1 };

bool replay_ignores(const auditor *a, const job_row *job)
{
    release drainer = a->replay.drainer;
    switch (job->type) {
    case JOB_UPDATE_TIFLASH_STATUS:
        return true;
    case JOB_LOCK_TABLE:
    case JOB_UNLOCK_TABLE:
        return release_has(drainer, DRAINER_SKIPS_LOCKS);
    case JOB_TABLE_ATTRIBUTES:
    case JOB_PARTITION_ATTRIBUTES:
        return release_has(drainer, DRAINER_SKIPS_ATTRIBUTES);
    case JOB_CACHE_TABLE:
    case JOB_NOCACHE_TABLE:
    case JOB_CREATE_PLACEMENT_POLICY:
    case JOB_ALTER_PLACEMENT_POLICY:
    case JOB_DROP_PLACEMENT_POLICY:
    case JOB_PARTITION_PLACEMENT:
    case JOB_SCHEMA_PLACEMENT:
    case JOB_TABLE_PLACEMENT:
        return release_has(drainer, DRAINER_SKIPS_CACHE_AND_PLACEMENT);
    case JOB_CREATE_RESOURCE_GROUP:
    case JOB_ALTER_RESOURCE_GROUP:
    case JOB_DROP_RESOURCE_GROUP:
        return release_has(drainer, DRAINER_SKIPS_RESOURCE_GROUPS);
    case JOB_DROP_COLUMN:
        if (job->schema_state == SCHEMA_DELETE_ONLY)
            return true;
        break;
    default:
        break;
    }
    return job->table_id > LARGEST_GLOBAL_ID && release_has(drainer, DRAINER_SKIPS_RESERVED_TABLES);
}

static bool is_in_snapshot(const auditor *a, const job_row *job)
{
    drainer_snapshot snapshot = a->replay.snapshot;
    return snapshot.is_loaded && (!snapshot.taken || (job && job_latest_end(&a->audit->extent, job) <= snapshot.taken));
}

static void stop(auditor *a, replay_stop where)
{
    where.job = a->replay.job;
    if (!a->audit->stop.job)
        a->audit->stop = where;
}

static bool is_running(const auditor *a)
{
    return a->replay.job && !a->audit->stop.job;
}

void replay_begin(auditor *a, const job_row *job)
{
    replay *r = &a->replay;
    bool has_version = job_shows(a->c, job, FIELD_BINLOG);
    r->is_in_snapshot = is_in_snapshot(a, job);
    r->job = r->is_in_snapshot || (has_version && job->schema_version <= r->version) ? NULL : job;
    if (!r->job)
        return;
    r->version = has_version ? job->schema_version : r->version;
    r->has_seen_query |= (job->flags & JOB_HAS_QUERY) != 0; /* else a client may have blanked the column */
    if (job_shows(a->c, job, FIELD_QUERY) && !(job->flags & JOB_HAS_QUERY) && (has_version || r->has_seen_query) &&
        release_has(r->drainer, DRAINER_NEEDS_QUERY_TEXT))
        stop(a, (replay_stop){.error = "[ddl job sql miss]", .cause = STOP_NO_QUERY});
    if (job->type == JOB_CREATE_TABLES && !release_has(r->drainer, DRAINER_KNOWS_CREATE_TABLES))
        replay_need_definition(a);
}

void replay_cannot_tell(auditor *a)
{
    if (is_running(a) && !a->replay.unclear)
        a->replay.unclear = a->replay.job;
}

void replay_need_definition(auditor *a)
{
    if (is_running(a))
        stop(a,
             (replay_stop){.error = arena_printf(&a->c->memory, "table %" PRId64 " not found", a->replay.job->table_id),
                           .cause = STOP_NO_TABLE});
}

/* An object as the drainer names it: test(2). Rows may not show a new id. */
static const char *named(const auditor *a, const char *name, int64_t id)
{
    name = name ? name : "?";
    return id ? arena_printf(&a->c->memory, "%s(%" PRId64 ")", name, id) : arena_printf(&a->c->memory, "%s(?)", name);
}

static bool lacks_mysql(const auditor *a, const tracked_database *db)
{
    return db->id == MYSQL_DATABASE_ID && db->origin == ORIGIN_EARLIER && a->audit->extent.is_whole &&
           database_is_system(db->name) && !release_has(a->replay.drainer, DRAINER_KNOWS_MYSQL_DATABASE);
}

void replay_need_database(auditor *a, uint32_t row)
{
    const tracked_database *db = database_at(a, row);
    bool is_lost = db->origin == ORIGIN_LOST && !a->replay.snapshot.is_loaded;
    if (!is_running(a) || !(is_lost || (db->dropped_by && !a->audit->extent.unsound) || db->origin == ORIGIN_UNSEEN ||
                            lacks_mysql(a, db)))
        return;
    const char *error = a->replay.job->type == JOB_MODIFY_SCHEMA_CHARSET
                            ? arena_printf(&a->c->memory, "schema %s not found", named(a, db->name, db->id))
                            : arena_printf(&a->c->memory, "schema %" PRId64 " not found", db->id);
    stop_cause cause = database_is_system(db->name) ? STOP_SYSTEM_TABLE
                       : is_lost                    ? STOP_LOST_OBJECT
                                                    : STOP_UNSEEN_TABLE;
    stop(a,
         (replay_stop){.earlier = db->dropped_by, .object = {db->name, NULL, db->id}, .error = error, .cause = cause});
}

static const char *unknown_table_error(const auditor *a, const tracked_table *table)
{
    switch (a->replay.job->type) {
    case JOB_RENAME_TABLE:
        return arena_printf(&a->c->memory, "table(%" PRId64 ") or it's schema not found", table->id);
    case JOB_DROP_TABLE:
    case JOB_DROP_VIEW:
    case JOB_DROP_SEQUENCE:
    case JOB_TRUNCATE_TABLE:
        return arena_printf(&a->c->memory, "table %" PRId64 " not found", table->id);
    default:
        return arena_printf(&a->c->memory, "table %s not found", named(a, table->name, table->id));
    }
}

bool replay_has_lost_track_of(const auditor *a, const tracked_table *table)
{
    const job_row *home_dropped_by = database_at(a, table->home)->dropped_by;
    /* A job that the export has lost may have put it right. */
    return !a->audit->extent.unsound &&
           (table->origin == ORIGIN_UNSEEN || (home_dropped_by && table->home != table->db));
}

void replay_need_table(auditor *a, uint32_t row)
{
    const tracked_table *table = table_at(a, row);
    const tracked_database *db = database_at(a, table->db);
    bool is_unsure = table->origin == ORIGIN_UNSURE && !a->replay.if_unsure.job;
    bool is_lost = (table->origin == ORIGIN_LOST || is_unsure) && !is_in_snapshot(a, db->last_suspect);
    if (table->origin == ORIGIN_UNSURE && a->has_drop_after_blind_rename)
        replay_cannot_tell(a);
    if (!is_running(a) ||
        !(is_lost || (table->is_dropped && !a->audit->extent.unsound) || replay_has_lost_track_of(a, table)))
        return;

    replay_stop where = {a->replay.job, .object = table_reference(a, table), .error = unknown_table_error(a, table)};
    if (!is_lost) {
        where.cause = STOP_UNSEEN_TABLE;
        where.earlier = table->job == NO_ROW ? NULL : job_at(a->c, table->job);
    } else if (database_is_system(db->name) && (!db->last_suspect || table->id > LARGEST_GLOBAL_ID)) {
        where.cause = STOP_SYSTEM_TABLE;
    }
    if (is_lost && is_unsure)
        a->replay.if_unsure = where;
    else
        stop(a, where);
}

void replay_need_new_database(auditor *a, uint32_t row)
{
    const tracked_database *db = database_at(a, row);
    if (is_running(a) && db->origin == ORIGIN_CREATED && !db->dropped_by && !database_is_system(db->name))
        stop(a,
             (replay_stop){.object = {db->name, NULL, db->id},
                           .error = arena_printf(&a->c->memory, "schema %s already exists", named(a, db->name, db->id)),
                           .cause = STOP_CREATED_TWICE});
}

void replay_need_new_table(auditor *a, uint32_t row)
{
    const tracked_table *table = table_at(a, row);
    table_ref object = table_reference(a, table);
    if (is_running(a) && !a->audit->extent.unsound && table->origin == ORIGIN_CREATED && !table_is_gone(a, table))
        stop(a, (replay_stop){.object = object,
                              .error = arena_printf(&a->c->memory, "table %.*s.%.*s already exists",
                                                    SLICE_ARG(slice_of(object.db)), SLICE_ARG(slice_of(object.name))),
                              .cause = STOP_CREATED_TWICE});
}
