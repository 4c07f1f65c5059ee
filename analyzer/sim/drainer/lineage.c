/*
 * Follows every table through the successful jobs. JSON has all ids. Rows lack those of a batch's tables and the new
 * one after a truncate, so such a table goes by its name until a later job shows its id.
 */
#include "analyzer/sim/drainer/auditor.h"

#include "formats/base/memory.h"

/* A table as a job refers to it. Either the id or the name may be missing. */
typedef struct {
    int64_t id;
    uint32_t db;
    const char *name;
} mention;

static uint32_t row_of(const auditor *a, const job_row *job)
{
    return (uint32_t)(job - job_rows(a->c).items);
}

/* Ids only rise, so an object that is newer than a job was created after that job. */
bool lineage_spans(const auditor *a, int64_t id)
{
    const history_extent *extent = &a->audit->extent;
    return extent->is_whole ||
           (!extent->unsound && !a->has_blind_exchange && extent->oldest && id > extent->oldest->id);
}

uint32_t lineage_database_of(auditor *a, const job_row *job)
{
    uint32_t row = catalog_find_database(&a->known, job->schema_id, job->db);
    if (row != NO_ROW)
        return row;
    const job_row *oldest = a->audit->extent.oldest;
    bool is_from_bootstrap = job->schema_id ? !oldest || job->schema_id < oldest->id : text_equal(job->db, "test");
    bool is_lost = lineage_spans(a, job->schema_id) && !is_from_bootstrap && !database_is_system(job->db);
    return catalog_add_database(
        &a->known, (tracked_database){job->db, job->schema_id, job, .origin = is_lost ? ORIGIN_LOST : ORIGIN_EARLIER});
}

/* The drainer passes over a job whose schema version is not above the last. */
static origin origin_of_new(const auditor *a)
{
    return a->replay.job || a->replay.is_in_snapshot ? ORIGIN_CREATED : ORIGIN_UNSEEN;
}

static origin origin_of_stranger(const auditor *a, mention table)
{
    bool is_suspect = !a->audit->extent.unsound && id_map_get(&a->suspect_tables, table.id) != NO_ROW;
    /* A name alone is too easily misspelt by an export to show a loss that nothing else hints at. */
    if ((!lineage_spans(a, table.id) && !is_suspect) || (!table.id && !a->has_suspects))
        return ORIGIN_EARLIER;
    return a->has_tables_without_id && (!table.name || a->blind_rename) ? ORIGIN_UNSURE : ORIGIN_LOST;
}

static uint32_t find_table(auditor *a, mention table)
{
    uint32_t row = table.id ? catalog_table_by_id(&a->known, table.id) : NO_ROW;
    if (row != NO_ROW)
        return row;
    row = catalog_table_by_name(&a->known, table.db, table.name);
    if (row == NO_ROW || table_at(a, row)->is_dropped || !table_may_have_id(a, table_at(a, row), table.id))
        return NO_ROW;
    catalog_set_id(&a->known, row, table.id);
    return row;
}

static uint32_t add_table(auditor *a, const job_row *job, mention table, origin from)
{
    a->has_tables_without_id |= !table.id;
    return catalog_add_table(
        &a->known, (tracked_table){table.name, table.id, table.db, .job = row_of(a, job), .origin = (uint8_t)from});
}

static uint32_t meet_table(auditor *a, const job_row *job, mention table)
{
    uint32_t row = find_table(a, table);
    return row != NO_ROW ? row : add_table(a, job, table, origin_of_stranger(a, table));
}

static uint32_t database_named(auditor *a, const job_name_row *name, uint32_t fallback)
{
    uint32_t db = name ? catalog_find_database(&a->known, 0, name->db) : NO_ROW;
    return db == NO_ROW ? fallback : db;
}

/* The name that the job's query, or the job itself, gives in this role. */
static mention named_in(auditor *a, const job_row *job, job_name_role role, mention table)
{
    FOR_EACH(name, job_names(a->c, job))
        if (name->role == role)
            return (mention){table.id, database_named(a, name, table.db), name->name};
    return table;
}

static void create_table(auditor *a, const job_row *job, mention table)
{
    replay_need_database(a, table.db);
    uint32_t replaced = job->type == JOB_CREATE_VIEW ? catalog_table_by_name(&a->known, table.db, table.name) : NO_ROW;
    if (replaced != NO_ROW && (!table.id || table_at(a, replaced)->id != table.id))
        table_at(a, replaced)->is_dropped = true;

    uint32_t row = table.id ? catalog_table_by_id(&a->known, table.id) : NO_ROW;
    if (row == NO_ROW) {
        (void)add_table(a, job, table, origin_of_new(a));
        return;
    }
    replay_need_new_table(a, row);
    tracked_table *back = table_at(a, row);
    back->is_dropped = false;
    back->home = table.db;
    back->job = row_of(a, job);
    if (job->type != JOB_RECOVER_TABLE)
        back->origin = ORIGIN_CREATED;
    catalog_set_name(&a->known, row, table.db, table.name);
}

static const job_name_row *last_in_role(job_name_list names, job_name_role role)
{
    const job_name_row *last = NULL;
    FOR_EACH(name, names)
        last = name->role == role ? name : last;
    return last;
}

/* A job on several tables ends with the id of the last. */
static int64_t id_of(const job_row *job, const job_name_row *name, const job_name_row *last)
{
    return name->id || name != last ? name->id : job->table_id;
}

static void create_tables(auditor *a, const job_row *job, uint32_t db)
{
    job_name_list names = job_names(a->c, job);
    const job_name_row *last = last_in_role(names, NAME_CARRIED);
    FOR_EACH(name, names)
        if (name->role == NAME_CARRIED)
            create_table(a, job, (mention){id_of(job, name, last), db, name->name});
}

/* The table lives on under a new id, which may be unknown. */
static uint32_t renew(auditor *a, const job_row *job, uint32_t old, int64_t id, bool drainer_follows)
{
    tracked_table was = *table_at(a, old);
    origin from = was.origin;
    table_at(a, old)->is_renewed = true;
    if (from == ORIGIN_CREATED || from == ORIGIN_EARLIER)
        from = drainer_follows || a->replay.is_in_snapshot ? ORIGIN_CREATED : ORIGIN_UNSEEN;
    return add_table(a, job, (mention){id, was.db, was.name}, from);
}

static void drop_table(auditor *a, const job_row *job, uint32_t row)
{
    table_at(a, row)->is_dropped = true;
    table_at(a, row)->job = row_of(a, job);
}

static void move_table(auditor *a, const job_row *job, uint32_t row, mention to)
{
    tracked_table old = *table_at(a, row);
    catalog_set_name(&a->known, row, to.db, to.name);
    if (old.origin != ORIGIN_UNSEEN) /* else it keeps the job at which the drainer lost it */
        table_at(a, row)->job = row_of(a, job);
    if (job->type == JOB_RENAME_TABLE || a->replay.is_in_snapshot)
        table_at(a, row)->home = to.db;

    /* The old name is remembered as dropped, so that an older list or backup raises no alarm. */
    if (old.name && !old.is_displaced && catalog_table_by_name(&a->known, old.db, old.name) == NO_ROW)
        drop_table(a, job, catalog_add_table(&a->known, (tracked_table){old.name, .db = old.db}));
}

static void rename_table(auditor *a, const job_row *job, uint32_t db)
{
    mention from = named_in(a, job, NAME_SUBMITTED, (mention){job->table_id, db});
    uint32_t row = meet_table(a, job, named_in(a, job, NAME_RENAMED_FROM, from));
    if (!table_at(a, row)->name)
        catalog_set_name(&a->known, row, db, job->table);
    replay_need_table(a, row);
    replay_need_database(a, db);
    move_table(a, job, row, (mention){job->table_id, db, job->table});
}

static const job_name_row *next_in_role(const job_name_row **next, const job_name_row *end, job_name_role role)
{
    while (*next < end && (*next)->role != role)
        ++*next;
    return *next < end ? (*next)++ : NULL;
}

/* The drainer only replaces the last table's definition. */
static void rename_tables(auditor *a, const job_row *job, uint32_t db)
{
    job_name_list names = job_names(a->c, job);
    const job_name_row *end = names.count ? names.items + names.count : names.items;
    const job_name_row *sources = names.items;
    const job_name_row *targets = names.items;
    /* Rows join the new names with commas, which a name may hold too, so the query is the better source. */
    const job_name_row *last = job_shows(a->c, job, FIELD_BINLOG) ? NULL : last_in_role(names, NAME_RENAMED_TO);
    last = last ? last : last_in_role(names, NAME_CARRIED);
    uint32_t row = NO_ROW;
    FOR_EACH(name, names) {
        if (!last || name->role != last->role)
            continue;
        const job_name_row *from = next_in_role(&sources, end, NAME_RENAMED_FROM);
        mention to = {id_of(job, name, last), database_named(a, next_in_role(&targets, end, NAME_RENAMED_TO), db),
                      name->name};
        bool is_blind = !to.id && !from;
        if (is_blind && !a->blind_rename)
            a->blind_rename = job;
        if (!from)
            id_map_set(&a->blind_names, (int64_t)catalog_name_key(&a->known, 0, name->name), 0);
        if (is_blind)
            row = add_table(a, job, to, ORIGIN_UNSURE);
        else
            row = meet_table(a, job, (mention){to.id, database_named(a, from, db), from ? from->name : NULL});
        move_table(a, job, row, to);
    }
    if (a->blind_rename && a->has_exchange)
        replay_cannot_tell(a);
    replay_need_database(a, db);
    if (row != NO_ROW)
        replay_need_table(a, row);
}

/* The job's own table takes the partition's id, which the job does not show. */
static void exchange_partition(auditor *a, const job_row *job, uint32_t db)
{
    mention owner = named_in(a, job, NAME_EXCHANGED_PARTITION_OF, (mention){job->info_table_id, db, job->table});
    a->has_exchange = true;
    if (a->blind_rename)
        replay_cannot_tell(a);
    uint32_t row = owner.id || job->name_count ? meet_table(a, job, owner) : find_table(a, owner);
    replay_need_database(a, db);
    if (row != NO_ROW)
        replay_need_table(a, row);
    else if (a->has_suspects)
        replay_cannot_tell(a);

    mention other = named_in(a, job, NAME_SUBMITTED, (mention){job->table_id, db});
    other = named_in(a, job, NAME_EXCHANGED_WITH, other);
    row = other.name ? meet_table(a, job, other) : find_table(a, other);
    a->has_blind_exchange |= row == NO_ROW;
    if (row == NO_ROW || table_at(a, row)->origin == ORIGIN_UNSURE)
        replay_cannot_tell(a);
    if (row != NO_ROW)
        (void)renew(a, job, row, 0, false);
}

static void change_table(auditor *a, const job_row *job, uint32_t db)
{
    bool renews = job->type == JOB_PARTITION_BY || job->type == JOB_REMOVE_PARTITIONING;
    bool drops = job->type == JOB_DROP_TABLE || job->type == JOB_DROP_VIEW || job->type == JOB_DROP_SEQUENCE;
    bool truncates = job->type == JOB_TRUNCATE_TABLE;
    int64_t id = renews || drops || truncates || !job->info_table_id ? job->table_id : job->info_table_id;
    uint32_t row = meet_table(a, job, (mention){id, db, job->table});
    catalog_set_name(&a->known, row, db, job->table);

    uint32_t old = row;
    renews &= job->info_table_id != job->table_id;
    if (renews)
        row = renew(a, job, old, job->info_table_id, false);
    replay_need_database(a, db);
    replay_need_table(a, row);
    if (truncates)
        (void)renew(a, job, old, job->info_table_id, true);
    if (drops || truncates || renews)
        drop_table(a, job, old);
}

static void create_database(auditor *a, const job_row *job)
{
    uint32_t db = job->schema_id ? catalog_find_database(&a->known, job->schema_id, NULL) : NO_ROW;
    if (db != NO_ROW)
        replay_need_new_database(a, db);
    (void)catalog_add_database(&a->known,
                               (tracked_database){job->db, job->schema_id, job, .origin = (uint8_t)origin_of_new(a)});
}

static void change_database(auditor *a, const job_row *job)
{
    uint32_t db = lineage_database_of(a, job);
    if (job->type == JOB_FLASHBACK_SCHEMA) {
        replay_need_definition(a);
        catalog_rename_database(&a->known, db, job->db);
    } else {
        replay_need_database(a, db);
    }
    a->has_drop_after_blind_rename |= job->type == JOB_DROP_SCHEMA && a->blind_rename;
    if (job->type != JOB_MODIFY_SCHEMA_CHARSET)
        database_at(a, db)->dropped_by = job->type == JOB_DROP_SCHEMA ? job : NULL;
}

static bool concerns_no_table(const auditor *a, const job_row *job)
{
    return job_shows(a->c, job, FIELD_TABLE_ID) ? !job->table_id && !job->info_table_id : !job->table;
}

static void apply(auditor *a, const job_row *job)
{
    replay_begin(a, job);
    a->has_cluster_flashback |= job->type == JOB_FLASHBACK_CLUSTER;
    if (job->type == JOB_CREATE_SCHEMA)
        create_database(a, job);
    else if (job->type == JOB_DROP_SCHEMA || job->type == JOB_MODIFY_SCHEMA_CHARSET ||
             job->type == JOB_FLASHBACK_SCHEMA)
        change_database(a, job);
    else if (job->type == JOB_CREATE_TABLES)
        create_tables(a, job, lineage_database_of(a, job));
    else if (job->type == JOB_RENAME_TABLES)
        rename_tables(a, job, lineage_database_of(a, job));
    else if (concerns_no_table(a, job))
        replay_need_definition(a);
    else if (job_type_creates_tables(job->type) || job->type == JOB_RECOVER_TABLE)
        create_table(a, job,
                     (mention){job->info_table_id ? job->info_table_id : job->table_id, lineage_database_of(a, job),
                               job->table});
    else if (job->type == JOB_RENAME_TABLE)
        rename_table(a, job, lineage_database_of(a, job));
    else if (job->type == JOB_EXCHANGE_PARTITION)
        exchange_partition(a, job, lineage_database_of(a, job));
    else
        change_table(a, job, lineage_database_of(a, job));
}

typedef struct {
    int64_t version;
    const job_row *job;
} turn;

static int compare_turns(const void *a, const void *b)
{
    const turn *left = a;
    const turn *right = b;
    return left->version != right->version ? COMPARE(left->version, right->version)
                                           : COMPARE(left->job->id, right->job->id);
}

/* The drainer goes by schema version. Rows have none, but jobs that depend on each other also run in order of id. */
void lineage_follow(auditor *a)
{
    bool needs_sorting = false;
    int64_t version = 0;
    FOR_EACH(job, a->history->jobs) {
        needs_sorting |= (*job)->schema_version && (*job)->schema_version < version;
        version = MAX_OF(version, (*job)->schema_version);
    }
    turn *turns = needs_sorting ? NEW_ARRAY(turn, a->history->jobs.count) : NULL;
    version = 0;
    for (size_t i = 0; turns && i < a->history->jobs.count; i++) {
        const job_row *job = a->history->jobs.items[i];
        version = MAX_OF(version, job->schema_version);
        turns[i] = (turn){job->schema_version ? job->schema_version : version, job};
    }
    if (turns)
        sort_array(turns, a->history->jobs.count, sizeof(turn), compare_turns);

    for (size_t i = 0; i < a->history->jobs.count; i++) {
        const job_row *job = turns ? turns[i].job : a->history->jobs.items[i];
        if (job_state_succeeded(job->state) && !replay_ignores(a, job))
            apply(a, job);
        else if (job_state_failed(job->state))
            cancelled_place(a, job);
    }
    free(turns);
}
