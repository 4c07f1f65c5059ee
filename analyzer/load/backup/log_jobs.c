/* A job's JSON is written to the default column family, and a later entry in the write family commits it. */
#include "analyzer/load/backup/job_document.h"
#include "analyzer/load/backup/log_folder.h"

static int64_t commit_key(slice key, uint64_t start_ts)
{
    return (int64_t)hash_pair(slice_hash(key), start_ts);
}

static void add_row(log_folder *folder, const json_value *job, const json_value *table, const log_entry *entry)
{
    case_model *c = folder->c;
    const json_value *database = json_member(json_member(job, "binlog"), "DBInfo");
    const char *table_name = job_name(table, "name", json_member_text(job, "table_name"));
    *vec_push(&folder->awaited_commits) = commit_key(entry->key, entry->ts);
    *log_job_add(c) = (log_job_row){
        .log = folder->log,
        .type = (uint32_t)job_number(job, "type"),
        .commit_ts = entry->ts,
        .id = job_number(job, "id"),
        .database_id = job_number(job, "schema_id"),
        .old_table_id = job_number(job, "table_id"),
        .table_id = table ? job_number(table, "id") : job_number(job, "table_id"),
        .database = case_intern(c, slice_of(job_name(database, "db_name", json_member_text(job, "schema_name")))),
        .table = table_name ? case_intern(c, slice_of(table_name)) : NULL,
    };
}

static status add_job(log_folder *folder, const log_entry *entry, error *err)
{
    arena memory = {0};
    const json_value *job = NULL;
    status st = json_parse(entry->value, &memory, &job, err);
    if (st == ST_OK && job_state_succeeded((job_state)job_number(job, "state")) &&
        log_job_effect_of((uint32_t)job_number(job, "type")) != LOG_JOB_NO_EFFECT) {
        const json_value *binlog = json_member(job, "binlog");
        const json_value *table = json_member(binlog, "TableInfo");
        const json_value *tables = json_member(binlog, "MultipleTableInfos");
        JSON_EACH(each, tables)
            add_row(folder, job, each, entry);
        if (!json_first(tables))
            add_row(folder, job, json_first(table) ? table : NULL, entry);
    }
    arena_free(&memory);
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
