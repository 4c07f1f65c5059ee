/* A job names its database by id alone, and its query names tables without database or id. Other inputs add them. */
#include "analyzer/model/backup_index.h"
#include "analyzer/model/existing.h"
#include "analyzer/sim/rebuild/batch.h"
#include "analyzer/sim/rebuild/jobs.h"
#include "formats/base/memory.h"

static bool database_has_all(const logged_batch *batch, uint32_t backup, const char *database)
{
    FOR_EACH(table, batch->tables)
        if (backup_find_table(batch->c, backup, slice_of(database), slice_of(table->name)) == NO_ROW)
            return false;
    return true;
}

static bool was_made_by_a_job(const logged_batch *batch, const char *database)
{
    FOR_EACH(job, batch->log->jobs)
        if (job->type == JOB_CREATE_SCHEMA && job->run == batch->jobs[0]->run && job_has_succeeded(batch->log, job) &&
            slice_is_nocase(slice_of(job->db), database))
            return true;
    return false;
}

/* A database that no job of the run made is one that the target had, such as `test`. */
static const char *only_database_without_job(const logged_batch *batch)
{
    enum { MOST_COMPARED = 2000 };
    const char *found = NULL;
    size_t compared = 0;
    FOR_EACH(record, batch->run->records) {
        const char *name =
            log_record_is(*record, "br.create-database") ? log_record_text(batch->c, *record, "name") : NULL;
        if (name && (++compared > MOST_COMPARED || (*record)->count > 1))
            return NULL;
        if (!name || name == found || was_made_by_a_job(batch, name))
            continue;
        if (found)
            return NULL;
        found = name;
    }
    return found;
}

static const char *only_database_with_tables(const logged_batch *batch, uint32_t backup)
{
    const char *found = NULL;
    FOR_EACH(database, backup_database_rows(batch->c)) {
        if (database->backup != backup || database->table_count < batch->tables.count ||
            !database_has_all(batch, backup, database->name) || was_made_by_a_job(batch, database->name))
            continue;
        if (found)
            return NULL;
        found = database->name;
    }
    return found;
}

static const char *database_of(const logged_batch *batch, uint32_t backup)
{
    const char *name = NULL;
    for (uint32_t i = 0; !name && i < batch->job_count; i++)
        name = batch->jobs[i]->db;
    if (!name && backup != NO_ROW)
        name = only_database_with_tables(batch, backup);
    if (!name && batch->run && !batch->run->lacks_lines)
        name = only_database_without_job(batch);
    uint32_t row = name && backup != NO_ROW ? backup_find_database(batch->c, backup, slice_of(name)) : NO_ROW;
    return row == NO_ROW ? name : backup_database_at(batch->c, row)->name;
}

/* BR logs the range of ids that it kept. Without that line, a job that ends with a table's own id shows it. */
static int64_t first_kept_id(const logged_batch *batch)
{
    if (batch->run && batch->run->ids) {
        int64_t first = log_record_number(batch->c, batch->run->ids, "first");
        return first ? first : INT64_MAX;
    }
    int64_t first = INT64_MAX;
    for (size_t i = 0; release_has(batch->c->settings.br, BR_KEEPS_IDS) && i < batch->tables.count; i++) {
        const backup_table_row *table = backup_table_at(batch->c, batch->backup_rows[i]);
        for (uint32_t job = 0; job < batch->job_count; job++)
            if (batch->jobs[job]->table_id == table->id)
                first = MIN_OF(first, table->measure.lowest_id);
    }
    return first;
}

static void find_in_backup(logged_batch *batch, uint32_t backup, const char *database)
{
    batch->backup_rows = NEW_ARRAY(uint32_t, batch->tables.count);
    for (size_t i = 0; i < batch->tables.count; i++)
        batch->backup_rows[i] =
            backup_find_table(batch->c, backup, slice_of(database), slice_of(batch->tables.items[i].name));
    int64_t first_kept = first_kept_id(batch);
    for (size_t i = 0; i < batch->tables.count; i++) {
        const backup_table_row *table = backup_table_at(batch->c, batch->backup_rows[i]);
        batch->tables.items[i].id = table->measure.lowest_id >= first_kept ? table->id : 0;
    }
}

void batch_name_tables(logged_batch *batch)
{
    case_model *c = batch->c;
    slice name;
    for (slice names = slice_of(batch->jobs[0]->names); slice_split(&names, LOGGED_NAME_END, &name);)
        vec_push(&batch->tables)->name = case_intern(c, name);

    uint32_t backup = restored_backup(c);
    int64_t key = (int64_t)hash_pair(batch->jobs[0]->run, (uint64_t)batch->jobs[0]->schema_id);
    uint32_t alike = id_map_get(batch->databases, key);
    const char *database = alike == NO_ROW ? NULL : batch->log->jobs.items[alike].db;
    if (!database)
        database = database_of(batch, backup);
    id_map_set(batch->databases, key, (uint32_t)(batch->jobs[0] - batch->log->jobs.items));
    for (uint32_t i = 0; i < batch->job_count; i++)
        batch->jobs[i]->db = database;
    if (database && backup != NO_ROW && database_has_all(batch, backup, database))
        find_in_backup(batch, backup, database);
    FOR_EACH(table, batch->tables) {
        const listed_table_row *listed = existing_find_table(existing_of(c, CLUSTER_RESTORED), database, table->name);
        table->db = database;
        table->id = listed && !table->id ? listed->id : table->id;
    }
}
