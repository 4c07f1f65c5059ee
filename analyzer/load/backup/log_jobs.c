/* A job's JSON is written to the default column family, and a later entry in the write family commits it. */
#include "analyzer/load/backup/log_folder.h"
#include "formats/history/job_json.h"

static int64_t commit_key(slice key, uint64_t start_ts)
{
    return (int64_t)hash_pair(slice_hash(key), start_ts);
}

static void add_row(log_folder *folder, const job_record *job, const schema_object *table, const log_entry *entry)
{
    case_model *c = folder->c;
    slice table_name = table->name.len ? table->name : job->table_name;
    *vec_push(&folder->awaited_commits) = commit_key(entry->key, entry->ts);
    *log_job_add(c) = (log_job_row){
        .log = folder->log,
        .type = job->type,
        .commit_ts = entry->ts,
        .id = job->id,
        .database_id = job->schema_id,
        .old_table_id = job->table_id,
        .table_id = table->id ? table->id : job->table_id,
        .database = case_intern(c, job->database.name.len ? job->database.name : job->schema_name),
        .table = table_name.len ? case_intern(c, table_name) : NULL,
    };
}

static status add_job(log_folder *folder, const log_entry *entry, error *err)
{
    job_record job = {0};
    json_reader r = json_open(entry->value);
    job_json_read(&r, &job);
    status st = json_finish(&r, err);
    if (st == ST_OK && job_state_succeeded(job.state) && log_job_effect_of(job.type) != LOG_JOB_NO_EFFECT) {
        FOR_EACH(table, job.tables)
            add_row(folder, &job, table, entry);
        if (!job.tables.count)
            add_row(folder, &job, &job.table, entry);
    }
    job_record_free(&job);
    return st == ST_OK ? ST_OK : error_wrap(err, ST_CORRUPT, "a DDL job in it cannot be read");
}

status log_collect_jobs(log_folder *folder, const Br__LogSlice *info, error *err)
{
    bool holds_commits = slice_is(wire_bytes(info->cf), "write");
    folder->has_commit_slices |= holds_commits;
    slice rest = buf_slice(&folder->entries);
    status st = ST_OK;
    for (log_entry entry; st == ST_OK && log_entry_take(&rest, &entry);) {
        uint64_t commit_ts = entry.ts;
        if (!log_entry_is_job(&entry) || (holds_commits && !log_entry_commits(&entry, &entry.ts, &entry.value)))
            continue;
        if (holds_commits) {
            id_map_set(&folder->commits, commit_key(entry.key, entry.ts), (uint32_t)folder->commit_times.count);
            *vec_push(&folder->commit_times) = commit_ts;
        }
        if (entry.value.len)
            st = add_job(folder, &entry, err);
    }
    return st == ST_OK && rest.len ? error_set(err, ST_CORRUPT, "a slice ends inside an entry") : st;
}

/* With no commit in sight, as when their files are lost, a job's start is the best time there is. */
void log_settle_jobs(log_folder *folder)
{
    size_t kept = folder->first_job;
    for (size_t i = 0; i < folder->awaited_commits.count; i++) {
        log_job_row job = *log_job_at(folder->c, folder->first_job + i);
        uint32_t commit = id_map_get(&folder->commits, folder->awaited_commits.items[i]);
        if (commit != NO_ROW)
            job.commit_ts = folder->commit_times.items[commit];
        if (commit != NO_ROW || !folder->has_commit_slices)
            *log_job_edit(folder->c, kept++) = job;
    }
    relation_truncate(folder->c, &log_job_relation, kept);
    id_map_free(&folder->commits);
    vec_free(&folder->commit_times);
    vec_free(&folder->awaited_commits);
}
