#include "analyzer/sim/rebuild/owner_traces.h"

#include "analyzer/model/backup_index.h"

#define HALF_FOLLOWS_WITHIN (10 * MICROS_PER_MINUTE)

typedef struct {
    case_model *c;
    restore_log *log;
    id_map backup_tables; /* by id, where BR keeps ids */
    id_map last_ids;      /* of every `create tables` job */
    id_map loads;         /* each such id to the first record that lists it */
} traces;

typedef VEC(table_ref) table_list;

/* BR moves the id counter past the backup's largest, so an id that the backup has is that table's. */
static void index_backup(traces *t)
{
    uint32_t backup = restored_backup(t->c);
    if (backup == NO_ROW || !release_has(t->c->settings.br, BR_KEEPS_IDS))
        return;
    const backup_row *b = backup_at(t->c, backup);
    for (uint32_t row = b->first_table; row < b->first_table + b->table_count; row++)
        id_map_set(&t->backup_tables, backup_table_at(t->c, row)->id, row);
}

static bool take_id(slice *ids, int64_t *id)
{
    slice digits;
    return slice_split(ids, ',', &digits) && slice_to_i64(digits, id);
}

static void index_loads(traces *t)
{
    FOR_EACH(job, t->log->jobs)
        if (job->type == JOB_CREATE_TABLES && job->table_id && !job->existing_table)
            id_map_set(&t->last_ids, job->table_id, 0);
    for (uint32_t number = 0; number < t->log->tidb_records.count; number++) {
        slice ids = slice_of(log_record_text(t->c, t->log->tidb_records.items[number], "ids"));
        for (int64_t id; take_id(&ids, &id);)
            if (id_map_get(&t->last_ids, id) != NO_ROW && id_map_get(&t->loads, id) == NO_ROW)
                id_map_set(&t->loads, id, number);
    }
}

static table_ref table_with_id(const traces *t, int64_t id)
{
    uint32_t row = id_map_get(&t->backup_tables, id);
    if (row == NO_ROW)
        return (table_ref){.id = id};
    const backup_table_row *table = backup_table_at(t->c, row);
    return (table_ref){backup_table_database(t->c, table)->name, table->name, id};
}

/* One load can take in several jobs, in order: this one's tables run from the last id of the one before. */
static void add_loaded_tables(const traces *t, const logged_job *job, table_list *held)
{
    uint32_t number = id_map_get(&t->loads, job->table_id);
    if (number == NO_ROW || !release_has(job->owner, OWNER_COMMITS_CANCELLED_TABLES))
        return;
    slice ids = slice_of(log_record_text(t->c, t->log->tidb_records.items[number], "ids"));
    for (int64_t id; take_id(&ids, &id) && id != job->table_id;) {
        if (id_map_get(&t->last_ids, id) != NO_ROW)
            held->count = 0;
        else if (table_with_id(t, id).name)
            *vec_push(held) = table_with_id(t, id);
    }
}

static bool list_holds(const table_list *held, const char *name)
{
    FOR_EACH(table, *held)
        if (slice_is_nocase(slice_of(table->name), name))
            return true;
    return false;
}

/* The halves that follow it, up to the next job of its database that was too large. */
static void add_existing_tables(const traces *t, logged_job *job, table_list *held)
{
    for (logged_job *half = job + 1; half < t->log->jobs.items + t->log->jobs.count; half++) {
        bool is_near = half->schema_id == job->schema_id && half->type == JOB_CREATE_TABLES;
        if (half->first_seen - job->last_seen > HALF_FOLLOWS_WITHIN || (is_near && half->outcome == LOGGED_TOO_LARGE))
            break;
        if (is_near && half->outcome == LOGGED_SYNCED && half->table_id && half->table_id == job->table_id)
            job->conduct = CONDUCT_ROLLED_BACK;
        if (!is_near || !half->existing_table || half->is_echo)
            continue;
        half->is_echo = true;
        job->conduct = CONDUCT_COMMITTED;
        if (!list_holds(held, half->existing_table))
            *vec_push(held) = (table_ref){job->db, half->existing_table, half->table_id};
    }
}

static void find_tables(const traces *t, logged_job *job)
{
    table_list held = {0};
    add_loaded_tables(t, job, &held);
    table_ref last =
        job->last_table ? (table_ref){job->db, job->last_table, job->table_id} : table_with_id(t, job->table_id);
    job->db = job->db ? job->db : last.db;
    if (last.name || last.id)
        *vec_push(&held) = last;
    job->holds_no_more = last.name && job->type != JOB_CREATE_TABLES;
    add_existing_tables(t, job, &held);

    job->held = ARENA_ARRAY(&t->c->memory, table_ref, held.count + 1);
    FOR_EACH(table, held)
        job->held[job->held_count++] = *table;
    vec_free(&held);
}

void owner_traces_read(case_model *c, restore_log *log)
{
    traces t = {c, log};
    bool is_indexed = false;
    FOR_EACH(job, log->jobs) {
        if (job->outcome != LOGGED_TOO_LARGE || job->held_count || !job_type_creates_tables(job->type))
            continue;
        if (!is_indexed) {
            index_backup(&t);
            index_loads(&t);
            is_indexed = true;
        }
        find_tables(&t, job);
    }
    id_map_free(&t.backup_tables);
    id_map_free(&t.last_ids);
    id_map_free(&t.loads);
}
