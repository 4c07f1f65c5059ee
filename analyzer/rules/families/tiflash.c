/* TiFlash's faulty full schema sync: before it, between the mark and GC, and after. */
#include "analyzer/model/tiflash.h"
#include "analyzer/model/existing.h"
#include "analyzer/model/relations/cluster_facts.h"
#include "analyzer/model/relations/tiflash_objects.h"
#include "analyzer/rules/citation.h"
#include "analyzer/rules/family.h"
#include "analyzer/rules/tiflash/exposure.h"

#include <inttypes.h>

#define DEFAULT_GC_PERIOD (10 * MICROS_PER_MINUTE) /* both its life time and its run interval */
#define SYNC_INTERVAL MICROS_PER_MINUTE

/* The databases that TiDB still has, and those that it really dropped, by id. */
typedef struct {
    id_map listed, dropped;
} tidb_databases;

static tidb_databases find_tidb_databases(const case_model *c)
{
    tidb_databases found = {0};
    const existing_view *existing = existing_of(c, CLUSTER_RESTORED);
    FOR_EACH(db, existing->databases)
        if (db->id)
            id_map_set(&found.listed, db->id, (uint32_t)(db - existing->databases.items));
    FOR_EACH(next, history_of(c, CLUSTER_RESTORED)->jobs) {
        const job_row *job = *next;
        if (!job_state_succeeded(job->state))
            continue;
        if (job->type == JOB_DROP_SCHEMA || job->type == JOB_FLASHBACK_SCHEMA)
            id_map_set(&found.dropped, job->schema_id, job->type == JOB_DROP_SCHEMA ? 0 : NO_ROW);
        const existing_database *db = job->type == JOB_CREATE_SCHEMA ? existing_find_database(existing, job->db) : NULL;
        if (db && !db->id)
            id_map_set(&found.listed, job->schema_id, (uint32_t)(db - existing->databases.items));
    }
    return found;
}

static bool was_dropped(const tidb_databases *tidb, int64_t id)
{
    return id_map_get(&tidb->dropped, id) != NO_ROW;
}

/* NULL unless TiDB still has it. */
static const char *name_in_tidb(const case_model *c, const tidb_databases *tidb, int64_t id)
{
    uint32_t row = id_map_get(&tidb->listed, id);
    return row == NO_ROW || was_dropped(tidb, id) ? NULL : existing_of(c, CLUSTER_RESTORED)->databases.items[row].name;
}

static int64_t gc_setting(const case_model *c, const char *name, result *out)
{
    const cluster_fact_row *fact = cluster_fact_find(c, name, false);
    int64_t duration = 0;
    if (fact && duration_parse(slice_of(fact->value), &duration))
        return duration;
    result_assume(out, name, "10m", "TiDB's default");
    return DEFAULT_GC_PERIOD;
}

/* Sets the deadline, and returns it as a sentence. */
static const char *add_deadline(const case_model *c, finding *f, moment marked, result *out)
{
    if (!marked)
        return "";
    moment earliest = marked + gc_setting(c, "tikv_gc_life_time", out);
    moment latest = earliest + gc_setting(c, "tikv_gc_run_interval", out) + SYNC_INTERVAL;
    json_put_text(finding_data(f, "deadline"), NULL, moment_iso(earliest).text);
    json_put_text(finding_data(f, "deadline_latest"), NULL, moment_iso(latest).text);
    return arena_printf(f->memory, " GC deletes it between about %s and %s, unless its safe point is held back.",
                        moment_text(earliest).text, moment_text(latest).text);
}

static void advise(finding *f, bool is_gone)
{
    finding_advise(f, is_gone ? "Hold GC, in case more databases are marked:" : "Hold GC at once:");
    finding_command(f, "SET GLOBAL tidb_gc_life_time = '720h';");
    finding_advise(f,
                   "Keep queries off TiFlash, in every session and in isolation-read.engines of TiDB's configuration:");
    finding_command(f, "SET SESSION tidb_isolation_read_engines = 'tikv,tidb';");
    finding_advise(f, "Upgrade TiFlash to v7.5.1 or later, but not to v7.6.0.");
    finding_advise(f,
                   "Replace the affected nodes with empty ones, and let the replicas rebuild from TiKV. A restart does "
                   "not clear the mark, and setting replicas to 0 and back has brought nodes down.");
}

static void put_database(json_writer *list, int64_t id, const char *name, uint64_t tombstone)
{
    json_begin_object(list, NULL);
    json_put_int(list, "id", id);
    json_put_text(list, "name", name);
    if (tombstone)
        json_put_big(list, "tombstone", tombstone);
    else
        json_put_null(list, "tombstone");
    json_end_object(list);
}

/* Where TiDB's name is unknown, TiFlash's own stands in. A `table_id` of 0 means the database. */
static void add_object(finding *f, const char *db, int64_t db_id, const char *table, int64_t table_id)
{
    if (table_id && !table)
        table = arena_printf(f->memory, "t_%" PRId64, table_id);
    finding_table(f, db ? db : arena_printf(f->memory, "db_%" PRId64, db_id), table, table_id ? table_id : db_id);
}

/* Sets the sync's figures, and returns its trigger as a sentence. */
static const char *add_sync(const case_model *c, finding *f, faulty_sync sync)
{
    static const char *const sentences[] = {
        [TRIGGER_UNKNOWN] = " The sync itself is not in the log.",
        [TRIGGER_FLAG] = " FLASHBACK CLUSTER or `br restore point` asks for such a sync.",
        [TRIGGER_RESTORE_POINT] = " `br restore point` asked for the sync.",
        [TRIGGER_MISSING_DIFF] = " A missing schema diff, which this release misreads, started the sync.",
    };
    json_put_text(finding_data(f, "trigger"), NULL, sync_trigger_name(sync.trigger));
    json_put_known_int(finding_data(f, "from_version"), NULL,
                       sync.start ? log_record_number(c, sync.start, "from") : 0);
    json_put_known_int(finding_data(f, "to_version"), NULL, sync.start ? log_record_number(c, sync.start, "to") : 0);
    if (sync.trigger == TRIGGER_MISSING_DIFF) {
        json_put_int(finding_data(f, "missing_version"), NULL, log_record_number(c, sync.gap, "version"));
        cite_record(f, sync.gap);
    }
    cite_record(f, sync.flag);
    cite_record(f, sync.start);
    return sentences[sync.trigger];
}

static bool is_reported(const tidb_databases *tidb, const tiflash_database *db, bool is_gone)
{
    return db->is_victim && tiflash_data_is_gone(db) == is_gone && (db->alive || !was_dropped(tidb, db->id));
}

static const char *name_of(const case_model *c, const tidb_databases *tidb, const tiflash_database *db)
{
    return db->name ? db->name : name_in_tidb(c, tidb, db->id);
}

static void list_victims(const case_model *c, const tidb_databases *tidb, finding *f, bool is_gone)
{
    const tiflash_damage *damage = tiflash_damage_of(c);
    json_writer *list = finding_data(f, "databases");
    json_begin_array(list, NULL);
    FOR_EACH(db, damage->databases) {
        if (!is_reported(tidb, db, is_gone))
            continue;
        put_database(list, db->id, name_of(c, tidb, db), db->tombstone);
        add_object(f, name_of(c, tidb, db), db->id, NULL, 0);
        const log_record_row *lines[] = {db->deleted, db->held, db->doomed, db->mark, db->alive};
        for (size_t i = 0; i < COUNT_OF(lines); i++)
            cite_record(f, lines[i]);
    }
    json_end_array(list);
    FOR_EACH(table, damage->tables) {
        const tiflash_database *db = &damage->databases.items[table->database];
        if (is_reported(tidb, db, is_gone))
            add_object(f, name_of(c, tidb, db), db->id, table->name, table->id);
    }
    if (damage->last_gc)
        json_put_big(finding_data(f, "safe_point"), NULL, log_record_tso(c, damage->last_gc, "safepoint"));
}

static bool report_victims(const case_model *c, const tidb_databases *tidb, bool is_gone, result *out)
{
    const tiflash_database *first = NULL;
    size_t count = 0;
    bool was_live = false;
    bool is_held = false;
    FOR_EACH(db, tiflash_damage_of(c)->databases) {
        if (!is_reported(tidb, db, is_gone))
            continue;
        count++;
        first = !first || db->marked < first->marked ? db : first;
        was_live |= db->alive || name_in_tidb(c, tidb, db->id) || (db->doomed && db->sync.flag);
        is_held |= db->held != NULL;
    }
    if (!first)
        return false;
    finding *f = finding_add(out, is_gone ? "tiflash-data-dropped" : "tiflash-db-tombstoned", SEV_ERROR,
                             was_live ? CERTAINTY_OBSERVED : CERTAINTY_POSSIBLE, "");
    const char *trigger = add_sync(c, f, first->sync);
    list_victims(c, tidb, f, is_gone);
    const char *state =
        is_gone ? "GC has deleted the replicas, so queries on TiFlash return wrong results; TiKV's data is intact."
                : "The data is still there.";
    const char *deadline = is_gone   ? ""
                           : is_held ? " GC has reached it, and is held off only while the node has its Regions."
                                     : add_deadline(c, f, first->marked, out);
    f->message =
        arena_printf(f->memory, "A full schema sync in TiFlash marked %s as dropped%s%s, although TiDB %s. %s%s%s",
                     human_count(count, "database").text, first->marked ? " at " : "",
                     first->marked ? moment_text(first->marked).text : "",
                     was_live ? "did no such drop" : "very likely did no such drop", state, deadline, trigger);
    advise(f, is_gone);
    return true;
}

static int64_t node_key(const tiflash_object_row *object)
{
    return (int64_t)hash_pair((uintptr_t)object->folder, (uint64_t)object->database_id);
}

typedef VEC(const tiflash_object_row *) object_pointers;

/* The marked databases that hold a live table or that TiDB still has, each once, and those tables. */
static void find_marks(const case_model *c, const tidb_databases *tidb, object_pointers *databases,
                       object_pointers *tables)
{
    id_map marked = {0};
    id_map seen = {0};
    tiflash_object_list objects = tiflash_object_rows(c);
    FOR_EACH(object, objects)
        if (!object->table_id && object->tombstone && !was_dropped(tidb, object->database_id))
            id_map_set(&marked, node_key(object), (uint32_t)(object - objects.items));
    FOR_EACH(object, objects) {
        uint32_t row = id_map_get(&marked, node_key(object));
        if (row == NO_ROW || (object->table_id ? object->tombstone != 0 : !name_in_tidb(c, tidb, object->database_id)))
            continue;
        if (object->table_id)
            *vec_push(tables) = object;
        if (id_map_get(&seen, object->database_id) == NO_ROW)
            *vec_push(databases) = &objects.items[row];
        id_map_set(&seen, object->database_id, row);
    }
    id_map_free(&marked);
    id_map_free(&seen);
}

static int compare_database_ids(const void *a, const void *b)
{
    return COMPARE((*(const tiflash_object_row *const *)a)->database_id,
                   (*(const tiflash_object_row *const *)b)->database_id);
}

static void report_marks(const case_model *c, const tidb_databases *tidb, object_pointers databases,
                         object_pointers tables, result *out)
{
    finding *f = finding_add(out, "tiflash-meta-tombstone", SEV_WARNING, CERTAINTY_POSSIBLE, "");
    vec_sort(&databases, compare_database_ids);
    json_writer *list = finding_data(f, "databases");
    json_begin_array(list, NULL);
    uint64_t earliest = UINT64_MAX;
    FOR_EACH(next, databases) {
        const tiflash_object_row *db = *next;
        put_database(list, db->database_id, db->name, db->tombstone);
        add_object(f, db->name, db->database_id, NULL, 0);
        finding_evidence(f, db->at, "db_%" PRId64 ".sql has the tombstone %" PRIu64, db->database_id, db->tombstone);
        earliest = MIN_OF(earliest, db->tombstone);
        if (name_in_tidb(c, tidb, db->database_id)) {
            f->severity = SEV_ERROR;
            f->certainty = CERTAINTY_OBSERVED;
        }
    }
    json_end_array(list);
    FOR_EACH(table, tables) {
        const tiflash_object_row *const *db =
            bsearch(table, databases.items, databases.count, sizeof(void *), compare_database_ids);
        add_object(f, (*db)->name, (*db)->database_id, (*table)->name, (*table)->table_id);
    }
    const char *deadline = add_deadline(c, f, moment_from_tso(earliest), out);
    f->message = arena_printf(
        f->memory, "TiFlash's metadata marks %s as dropped, %s. The data is still there.%s",
        human_count(databases.count, "database").text,
        f->severity == SEV_ERROR ? "which TiDB still has" : "but not the tables, as a real drop would", deadline);
    if (f->severity != SEV_ERROR)
        finding_advise(f,
                       "Add the output of `curl http://HOST:10080/schema` to see whether TiDB still has them. If so:");
    advise(f, false);
}

static void check_tiflash(const case_model *c, result *out)
{
    bool has_metadata = case_has_input(c, "tiflash-metadata");
    bool has_victims = false;
    tidb_databases tidb = has_metadata || tiflash_damage_of(c) ? find_tidb_databases(c) : (tidb_databases){0};
    if (tiflash_damage_of(c)) {
        check_ran(out, "tiflash-db-tombstoned");
        check_ran(out, "tiflash-data-dropped");
        has_victims = report_victims(c, &tidb, true, out);
        has_victims |= report_victims(c, &tidb, false, out);
    }
    if (has_metadata) {
        object_pointers databases = {0};
        object_pointers tables = {0};
        check_ran(out, "tiflash-meta-tombstone");
        find_marks(c, &tidb, &databases, &tables);
        if (databases.count)
            report_marks(c, &tidb, databases, tables, out);
        vec_free(&databases);
        vec_free(&tables);
    }
    tiflash_check_exposure(c, has_victims, out);
    id_map_free(&tidb.listed);
    id_map_free(&tidb.dropped);
}

const rule_family tiflash_family = {
    .rules =
        (const rule[]){
            {"tiflash-exposed", "tiflash", COST_SILENT_HARM, NEEDS_FACTS, .uses_target = true},
            {"tiflash-db-tombstoned", "tiflash", COST_SILENT_HARM, "TiFlash's log"},
            {"tiflash-data-dropped", "tiflash", COST_SILENT_HARM, "TiFlash's log"},
            {"tiflash-meta-tombstone", "tiflash", COST_SILENT_HARM, "TiFlash's metadata folder"},
            {0},
        },
    .check = check_tiflash,
};
