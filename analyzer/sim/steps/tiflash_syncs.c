/* Follows each TiFlash node through its schema syncs and GC, to tell faulty tombstones from real drops. */
#include "analyzer/model/log_sources.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/model/relations/story.h"
#include "analyzer/model/tiflash.h"
#include "analyzer/sim/analysis.h"

#include <inttypes.h>

enum { RESTORE_POINT_VERSION_JUMP = 164 };
#define CLOCK_SKEW (2 * MICROS_PER_SECOND)   /* between PD's timestamps and the node's log */
#define LONGEST_SYNC (5 * MICROS_PER_MINUTE) /* for a sync whose end is not in the log */

typedef struct {
    release version;
    const log_record_row *start, *gap; /* of the sync under way */
    faulty_sync faulty;                /* the last one */
    moment faulty_end;
    bool is_in_faulty_sync;
} node;

typedef struct {
    case_model *c;
    tiflash_damage *damage;
    release given;
    VEC(node) nodes;
    id_map node_rows, database_rows, table_rows, restored_versions;
} follower;

static int64_t number(const follower *f, const log_record_row *record, const char *key)
{
    return record ? log_record_number(f->c, record, key) : 0;
}

static node *node_of(follower *f, const log_record_row *record)
{
    uint32_t row = log_source_number(f->c, &f->node_rows, record);
    if (row == f->nodes.count)
        vec_push(&f->nodes)->version = f->given;
    return &f->nodes.items[row];
}

static tiflash_database *database_of(follower *f, const log_record_row *record)
{
    int64_t id = number(f, record, "database");
    if (!id)
        return NULL;
    if (id_map_get(&f->database_rows, id) == NO_ROW) {
        id_map_set(&f->database_rows, id, (uint32_t)f->damage->databases.count);
        vec_push(&f->damage->databases)->id = id;
    }
    tiflash_database *db = &f->damage->databases.items[id_map_get(&f->database_rows, id)];
    if (!db->name)
        db->name = log_record_text(f->c, record, "db");
    if (!db->tombstone)
        db->tombstone = log_record_tso(f->c, record, "tombstone");
    return db;
}

static void note_table(follower *f, const tiflash_database *db, const log_record_row *record)
{
    int64_t id = number(f, record, "table_id");
    if (!id || number(f, record, "table_tombstone"))
        return;
    if (id_map_get(&f->table_rows, id) == NO_ROW) {
        id_map_set(&f->table_rows, id, (uint32_t)f->damage->tables.count);
        *vec_push(&f->damage->tables) = (tiflash_table){(uint32_t)(db - f->damage->databases.items), id};
    }
    tiflash_table *table = &f->damage->tables.items[id_map_get(&f->table_rows, id)];
    if (!table->name)
        table->name = log_record_text(f->c, record, "table");
}

static bool is_known_to_be_fixed(const node *n)
{
    return release_is_known(n->version) && !release_has(n->version, TIFLASH_TOMBSTONES_CACHED_DATABASES);
}

/* A restore leaves only its last version with a diff, so a gap before that one is expected. */
static sync_trigger trigger_of(const follower *f, const node *n, const log_record_row *flag)
{
    int64_t to = number(f, n->start, "to");
    int64_t gap = number(f, n->gap, "version");
    bool has_restore_jump = to - number(f, n->start, "from") >= RESTORE_POINT_VERSION_JUMP;
    bool is_logged_by_br = id_map_get(&f->restored_versions, to) != NO_ROW;
    if (is_logged_by_br || (has_restore_jump && gap == to - 1))
        return TRIGGER_RESTORE_POINT;
    bool may_misread = release_is_known(n->version) ? release_has(n->version, TIFLASH_MISREADS_MISSING_DIFF)
                                                    : !log_record_text(f->c, flag, "version");
    return n->gap && gap != to && may_misread ? TRIGGER_MISSING_DIFF : TRIGGER_FLAG;
}

/* Fixed releases add diff_type to the line, and the healthy syncer of v7.1 lives in a header. */
static void meet_flag(follower *f, node *n, const log_record_row *flag)
{
    if (is_known_to_be_fixed(n) || log_record_text(f->c, flag, "diff_type") ||
        slice_contains(slice_of(flag->caller), "TiDBSchemaSyncer.h") || (n->start && !number(f, n->start, "from")))
        return;
    n->faulty = (faulty_sync){n->start, n->gap, flag, trigger_of(f, n, flag)};
    n->faulty_end = flag->when + LONGEST_SYNC;
    n->is_in_faulty_sync = true;
}

static void end_sync(node *n, moment when)
{
    if (n->is_in_faulty_sync)
        n->faulty_end = MIN_OF(when, n->faulty_end);
    n->is_in_faulty_sync = false;
    n->start = n->gap = NULL;
}

static void make_victim(tiflash_database *db, const node *n, moment when)
{
    if (!db->is_victim) {
        db->sync = n->faulty;
        db->marked = when;
    }
    db->is_victim = true;
}

static void meet_mark(node *n, tiflash_database *db, const log_record_row *mark)
{
    if (!n->is_in_faulty_sync) {
        db->was_dropped_normally = !db->is_victim;
        return;
    }
    make_victim(db, n, mark->when);
    db->mark = db->mark ? db->mark : mark;
    n->faulty_end = MAX_OF(n->faulty_end, mark->when);
}

/* Where the mark itself is not in the log, GC's lines can still show that it was faulty. */
static void meet_gc_of(follower *f, const node *n, tiflash_database *db, const log_record_row *record)
{
    moment marked = moment_from_tso(db->tombstone);
    bool has_live_table = log_record_is(record, "tiflash.stale") && !number(f, record, "table_tombstone");
    bool is_from_the_sync =
        n->faulty.flag && marked >= n->faulty.flag->when - CLOCK_SKEW && marked <= n->faulty_end + CLOCK_SKEW;
    bool may_be_faulty = n->faulty.flag || release_has(n->version, TIFLASH_TOMBSTONES_CACHED_DATABASES);
    if (db->tombstone && !db->was_dropped_normally && (is_from_the_sync || (has_live_table && may_be_faulty)))
        make_victim(db, n, marked);
    if (!db->is_victim || number(f, record, "table_tombstone"))
        return;
    note_table(f, db, record);
    const log_record_row **first = log_record_is(record, "tiflash.stale")  ? &db->doomed
                                   : log_record_is(record, "tiflash.held") ? &db->held
                                                                           : &db->deleted;
    *first = *first ? *first : record;
}

static void follow_database(follower *f, node *n, tiflash_database *db, const log_record_row *record)
{
    if (log_record_is(record, "tiflash.mark")) {
        meet_mark(n, db, record);
    } else if (log_record_is(record, "tiflash.recovered")) {
        *db = (tiflash_database){db->id, db->name};
    } else if (!log_record_is(record, "tiflash.alive")) {
        meet_gc_of(f, n, db, record);
    } else if (n->is_in_faulty_sync) {
        db->alive = db->alive ? db->alive : record;
        note_table(f, db, record);
    }
}

static void follow(follower *f, const log_record_row *record)
{
    node *n = node_of(f, record);
    tiflash_database *db = database_of(f, record);
    if (db) {
        follow_database(f, n, db, record);
    } else if (log_record_is(record, "tiflash.release")) {
        (void)release_parse(slice_of(log_record_text(f->c, record, "release")), &n->version);
    } else if (log_record_is(record, "tiflash.gap")) {
        n->gap = record;
    } else if (log_record_is(record, "tiflash.flag")) {
        meet_flag(f, n, record);
    } else if (log_record_is(record, "tiflash.gc")) {
        f->damage->last_gc = record;
    } else if (log_record_is(record, "tiflash.sync")) {
        end_sync(n, record->when);
        n->start = record;
    } else if (record->starts_process || slice_ends_with(slice_of(record->kind), "-end") ||
               log_record_is(record, "tiflash.drop-all")) {
        end_sync(n, record->when);
    }
}

static void tell(const follower *f, const log_record_row *record)
{
    event_row event = {record->when, .component = "tiflash", .kind = record->kind + strlen("tiflash."),
                       .at = record->at};
    if (log_record_is(record, "tiflash.release"))
        story_add(f->c, event, "TiFlash %.*s starts", SLICE_ARG(slice_of(log_record_text(f->c, record, "release"))));
    else if (log_record_is(record, "tiflash.sync"))
        story_add(f->c, event, "schema sync from version %" PRId64 " to %" PRId64, number(f, record, "from"),
                  number(f, record, "to"));
    else if (log_record_is(record, "tiflash.gap"))
        story_add(f->c, event, "schema version %" PRId64 " has no diff", number(f, record, "version"));
    else if (log_record_is(record, "tiflash.flag"))
        story_add(f->c, event, "a diff asks for a full schema sync");
}

static void tell_victim(case_model *c, const tiflash_database *db)
{
    event_row event = {db->marked, .component = "tiflash", .kind = "database-tombstoned", .tone = TONE_ERROR};
    event.at = db->mark ? db->mark->at : NOWHERE;
    story_add(c, event, "live database %" PRId64 " is marked as dropped", db->id);
    if (tiflash_data_is_gone(db)) {
        const log_record_row *gone = db->deleted ? db->deleted : db->doomed;
        event =
            (event_row){gone->when, .component = "tiflash", .kind = "data-deleted", .tone = TONE_ERROR, .at = gone->at};
        story_add(c, event, "GC deletes the replicas of database %" PRId64, db->id);
    }
}

static status follow_syncs(case_model *c, error *err)
{
    (void)err;
    if (!case_has_input(c, "tiflash-log"))
        return ST_OK;
    follower f = {c, ARENA_NEW(&c->memory, tiflash_damage)};
    case_attach(c, &tiflash_damage_kind, f.damage);

    /* Any other input may show the release after an upgrade, which clears nothing. */
    const claim_row *given = claim_best(c, "tiflash");
    if (given && given->rank == CLAIM_OPTION)
        (void)release_parse(slice_of(given->value), &f.given);
    FOR_EACH(record, log_record_rows(c))
        if (log_record_is(record, "br.schema-version"))
            id_map_set(&f.restored_versions, number(&f, record, "version"), 0);

    log_record_order records = log_records_in_order(c, "tiflash.");
    FOR_EACH(record, records) {
        follow(&f, *record);
        tell(&f, *record);
    }
    FOR_EACH(db, f.damage->databases)
        if (db->is_victim)
            tell_victim(c, db);

    vec_free(&records);
    vec_free(&f.nodes);
    id_map_free(&f.node_rows);
    id_map_free(&f.database_rows);
    id_map_free(&f.table_rows);
    id_map_free(&f.restored_versions);
    return ST_OK;
}

const analysis tiflash_syncs_analysis = {STAGE_REBUILD, follow_syncs};
