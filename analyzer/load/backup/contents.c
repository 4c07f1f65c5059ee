#include "analyzer/load/backup/contents.h"

static bool take_system_prefix(slice *name)
{
    slice real = *name;
    bool is_system = slice_take(&real, SYSTEM_DATABASE_PREFIX) &&
                     (slice_is(real, "mysql") || slice_is(real, "sys") || slice_is(real, "workload_schema"));
    *name = is_system ? real : *name;
    return is_system;
}

/* Every schema record repeats its database. */
static uint32_t enter_database(backup_contents *contents, const database_info *info)
{
    case_model *c = contents->c;
    slice name = info->name.original;
    uint64_t hash = slice_hash(name);
    bool is_system = take_system_prefix(&name);
    if (slice_find_byte(name, '\0') != NOT_FOUND)
        name = slice_of(case_intern(c, name));
    uint32_t row = NO_ROW;
    for (hash_probe p = hash_probe_for(hash); hash_index_next(&contents->database_by_name, &p, &row);)
        if (slice_is(name, backup_database_at(c, row)->name) && backup_database_at(c, row)->is_system == is_system)
            return row;

    row = (uint32_t)backup_database_rows(c).count;
    hash_index_add(&contents->database_by_name, hash, row);
    *backup_database_add(c) = (backup_database_row){
        .name = case_intern(c, name),
        .charset = case_intern(c, info->charset),
        .collation = case_intern(c, info->collation),
        .policy = info->policy ? case_intern(c, info->policy->name.original) : NULL,
        .id = info->id,
        .backup = contents->backup,
        .is_system = is_system,
    };
    return row;
}

static const char *joined_members(case_model *c, string_list members)
{
    buf joined = {0};
    FOR_EACH(member, members) {
        buf_put(&joined, *member);
        buf_put_byte(&joined, BACKUP_MEMBER_END);
    }
    const char *kept = members.items ? case_intern(c, buf_slice(&joined)) : NULL;
    buf_free(&joined);
    return kept;
}

static void add_columns(backup_contents *contents, uint32_t table, slice json)
{
    case_model *c = contents->c;
    table_info info;
    error ignored; /* it was digested already */
    if (table_info_parse(json, &contents->scratch, NULL, &info, &ignored) != ST_OK)
        return;
    FOR_EACH(each, info.columns)
        *backup_column_add(c) = (backup_column_row){
            .table = table,
            .type = (uint32_t)each->type.code,
            .flags = (uint32_t)each->type.flags,
            .length = each->type.length,
            .decimals = each->type.decimals,
            .name = case_intern(c, each->name.original),
            .charset = case_intern(c, each->type.charset),
            .collation = case_intern(c, each->type.collation),
            .members = joined_members(c, each->type.members),
        };
    arena_reset(&contents->scratch);
}

/* Only the pool makes a whole string of a name with a zero byte in it. */
static const char *keep_name(case_model *c, slice name)
{
    return slice_find_byte(name, '\0') == NOT_FOUND ? arena_copy(&c->memory, name) : case_intern(c, name);
}

uint32_t contents_add_schema(backup_contents *contents, const digested_record *item)
{
    case_model *c = contents->c;
    uint32_t database = enter_database(contents, &item->database);
    const table_digest *digest = item->table;
    if (!digest)
        return NO_ROW;

    uint32_t row = (uint32_t)backup_table_rows(c).count;
    backup_table_row *table = backup_table_add(c);
    *table = (backup_table_row){
        .name = keep_name(c, digest->name),
        .id = digest->id,
        .measure = digest->measure,
        .traits = digest->traits,
        .database = database,
        .has_statistics = item->record.schema.has_statistics,
        .has_checksum = kv_totals_are_recorded(item->record.schema.totals),
    };
    table->measure.terms = case_intern(c, slice_of(digest->measure.terms));
    backup_database_edit(c, database)->table_count++;
    FOR_EACH(detail, digest->details)
        *backup_detail_add(c) = (backup_detail_row){row, detail->kind, case_intern(c, detail->name),
                                                    case_intern(c, detail->text), detail->number};
    if (backup_database_at(c, database)->is_system)
        add_columns(contents, row, item->record.schema.table);
    return row;
}

status contents_add_policy(backup_contents *contents, slice json, error *err)
{
    case_model *c = contents->c;
    policy_info info;
    if (policy_info_parse(json, &contents->scratch, &info, err) != ST_OK)
        return error_wrap(err, ST_CORRUPT, "a placement policy cannot be read");
    const placement_settings *placement = &info.settings;
    *backup_policy_add(c) = (backup_policy_row){
        .backup = contents->backup,
        .name = case_intern(c, info.name.original),
        .primary_region = case_intern(c, placement->primary_region),
        .regions = case_intern(c, placement->regions),
        .schedule = case_intern(c, placement->schedule),
        .survival_preferences = case_intern(c, placement->survival_preferences),
        .constraints = case_intern(c, placement->constraints),
        .leader_constraints = case_intern(c, placement->leader_constraints),
        .follower_constraints = case_intern(c, placement->follower_constraints),
        .learner_constraints = case_intern(c, placement->learner_constraints),
        .voter_constraints = case_intern(c, placement->voter_constraints),
        .followers = placement->followers,
        .learners = placement->learners,
        .voters = placement->voters,
    };
    arena_reset(&contents->scratch);
    return ST_OK;
}

/* The binlog info spells a name as it was created; the job itself has it in lower case. */
static const char *job_name(case_model *c, slice spelt, slice lower)
{
    return spelt.len || lower.len ? case_intern(c, spelt.len ? spelt : lower) : NULL;
}

static void add_job(backup_contents *contents, json_reader *r)
{
    case_model *c = contents->c;
    job_record *job = &contents->job;
    job_json_read(r, job);
    if (!r->problem)
        *backup_job_add(c) = (backup_job_row){
            .backup = contents->backup,
            .type = job->type,
            .id = job->id,
            .database_id = job->schema_id,
            .table_id = job->table_id,
            .database = job_name(c, job->database.name, job->schema_name),
            .table = job_name(c, job->table.name, job->table_name),
            .query = job->query.len ? case_excerpt(c, job->query) : NULL,
        };
}

status contents_add_jobs(backup_contents *contents, slice json, error *err)
{
    json_reader r = json_open(json);
    if (json_peek(&r) == JSON_OBJECT)
        add_job(contents, &r);
    else
        for (bool more = json_enter_array(&r); more && json_next_item(&r);)
            add_job(contents, &r);
    return json_finish(&r, err) == ST_OK ? ST_OK : error_wrap(err, ST_CORRUPT, "its DDL jobs cannot be read");
}

void contents_free(backup_contents *contents)
{
    hash_index_free(&contents->database_by_name);
    job_record_free(&contents->job);
    arena_free(&contents->scratch);
}
