#include "analyzer/model/existing.h"

#include "formats/base/memory.h"
#include "formats/base/utf8.h"

static void free_views(void *value)
{
    existing_view *views = value;
    for (size_t side = 0; side < CLUSTER_COUNT; side++) {
        vec_free(&views[side].tables);
        vec_free(&views[side].databases);
        hash_index_free(&views[side].table_index);
        hash_index_free(&views[side].database_index);
    }
    free(views);
}

static const attachment_kind views_kind = {free_views};

const existing_view *existing_of(const case_model *c, cluster_side side)
{
    static const existing_view empty;
    const existing_view *views = case_attached(c, &views_kind);
    return views ? &views[side] : &empty;
}

static uint64_t name_hash(const char *name)
{
    buf scratch = {0};
    uint64_t hash = slice_hash(utf8_lower(slice_of(name), &scratch));
    buf_free(&scratch);
    return hash;
}

static bool names_match(const char *a, const char *b)
{
    buf left = {0}, right = {0};
    bool match = a == b || slice_equal(utf8_lower(slice_of(a), &left), utf8_lower(slice_of(b), &right));
    buf_free(&left);
    buf_free(&right);
    return match;
}

static uint32_t find_table(const existing_view *view, uint64_t hash, const char *db, const char *name)
{
    uint32_t row = 0;
    for (hash_probe probe = hash_probe_for(hash); hash_index_next(&view->table_index, &probe, &row);)
        if (names_match(view->tables.items[row]->name, name) && names_match(view->tables.items[row]->db, db))
            return row;
    return NO_ROW;
}

const listed_table_row *existing_find_table(const existing_view *view, const char *db, const char *name)
{
    uint32_t row = find_table(view, hash_pair(name_hash(db), name_hash(name)), db, name);
    return row == NO_ROW ? NULL : view->tables.items[row];
}

static existing_database *find_database(const existing_view *view, const char *name)
{
    uint32_t row = 0;
    for (hash_probe probe = hash_probe_for(name_hash(name)); hash_index_next(&view->database_index, &probe, &row);)
        if (names_match(view->databases.items[row].name, name))
            return &view->databases.items[row];
    return NULL;
}

const existing_database *existing_find_database(const existing_view *view, const char *name)
{
    return find_database(view, name);
}

bool existing_covers(const existing_view *view, const char *db)
{
    const existing_database *database = find_database(view, db);
    return view->has_all_tables || (database ? database->has_all_tables : view->has_all_databases);
}

static existing_database *add_database(existing_view *view, const char *name, location at)
{
    existing_database *database = find_database(view, name);
    if (database)
        return database;
    hash_index_add(&view->database_index, name_hash(name), (uint32_t)view->databases.count);
    database = vec_push(&view->databases);
    *database = (existing_database){.name = name, .at = at};
    return database;
}

static bool is_sound(const table_listing_row *listing)
{
    return !listing->is_flawed && !listing->is_filtered;
}

/* A higher id is from a later list, since a truncate gives a new one. */
static bool shows_more(const case_model *c, const listed_table_row *table, const listed_table_row *best)
{
    if (table->id != best->id)
        return table->id > best->id;
    if (table->key != best->key)
        return table->key > best->key;
    return text_compare(input_at(c, table->at.input)->path, input_at(c, best->at.input)->path) < 0;
}

static void add_table(const case_model *c, existing_view *view, const listed_table_row *table)
{
    uint64_t hash = hash_pair(name_hash(table->db), name_hash(table->name));
    uint32_t row = find_table(view, hash, table->db, table->name);
    if (row == NO_ROW) {
        hash_index_add(&view->table_index, hash, (uint32_t)view->tables.count);
        *vec_push(&view->tables) = table;
    } else if (shows_more(c, table, view->tables.items[row])) {
        view->tables.items[row] = table;
    }
    if (table->db) {
        existing_database *database = add_database(view, table->db, table->at);
        database->table_count += row == NO_ROW;
        database->has_all_tables |= is_sound(table_listing_at(c, table->listing));
    }
}

/* Reads history from its newest job back, for the tables that a list gives no database. */
typedef struct {
    id_map table_of_id; /* rows of listed tables; NO_ROW once a rename has hidden where one was before */
    id_map renamed_to;  /* hashes of names, since rows lack the ids of a rename of several tables */
} database_search;

static void weigh_mention(case_model *c, database_search *search, const job_row *job, int64_t id, const char *name)
{
    if (job->type == JOB_RENAME_TABLE || job->type == JOB_RENAME_TABLES) {
        if (id)
            id_map_set(&search->table_of_id, id, NO_ROW);
        else if (name)
            id_map_set(&search->renamed_to, (int64_t)name_hash(name), 0);
        return;
    }
    uint32_t row = id ? id_map_get(&search->table_of_id, id) : NO_ROW;
    if (row == NO_ROW || job->type == JOB_EXCHANGE_PARTITION)
        return;
    const listed_table_row *table = listed_table_at(c, row);
    if (!table_listing_at(c, table->listing)->db &&
        id_map_get(&search->renamed_to, (int64_t)name_hash(table->name)) == NO_ROW)
        table_listing_edit(c, table->listing)->db = job->db;
}

static void search_history(case_model *c, cluster_side side)
{
    database_search search = {0};
    for (uint32_t row = 0; row < listed_table_rows(c).count; row++) {
        const listed_table_row *table = listed_table_at(c, row);
        if (!table->db && table->id && table->listing != NO_ROW &&
            cluster_of(c, table_listing_at(c, table->listing)->at) == side)
            id_map_set(&search.table_of_id, table->id, row);
    }
    for (size_t i = history_of(c, side)->jobs.count; i-- && search.table_of_id.entries.count;) {
        const job_row *job = history_of(c, side)->jobs.items[i];
        weigh_mention(c, &search, job, job->info_table_id ? job->info_table_id : job->table_id, NULL);
        FOR_EACH(name, job_names(c, job))
            if (name->role == NAME_CARRIED)
                weigh_mention(c, &search, job, name->id, name->name);
    }
    id_map_free(&search.table_of_id);
    id_map_free(&search.renamed_to);
}

/* /schema/<db> does not name its database. The newest job on a table that was not renamed afterwards does. */
static void name_databases_by_history(case_model *c)
{
    for (cluster_side side = 0; side < CLUSTER_COUNT; side++)
        search_history(c, side);

    for (size_t row = 0; row < listed_table_rows(c).count; row++) {
        listed_table_row *table = listed_table_edit(c, row);
        if (!table->db && table->listing != NO_ROW)
            table->db = table_listing_at(c, table->listing)->db;
    }
}

static void add_listing(existing_view *view, const table_listing_row *listing)
{
    view->has_lists = true;
    if (!is_sound(listing))
        return;
    if (listing->subject == LIST_OF_DATABASES)
        view->has_all_databases = true;
    else if (listing->spans_all)
        view->has_all_tables = true;
    else if (listing->db)
        add_database(view, listing->db, listing->at)->has_all_tables = true;
}

void existing_merge(case_model *c)
{
    name_databases_by_history(c);
    existing_view *views = NEW_ARRAY(existing_view, CLUSTER_COUNT);
    FOR_EACH(listed, listed_database_rows(c)) {
        existing_database *database = add_database(&views[cluster_of(c, listed->at)], listed->name, listed->at);
        database->id = MAX_OF(database->id, listed->id);
    }
    FOR_EACH(table, listed_table_rows(c))
        if (table->listing != NO_ROW && table->at.input != NO_ROW)
            add_table(c, &views[cluster_of(c, table->at)], table);
    FOR_EACH(listing, table_listing_rows(c))
        add_listing(&views[cluster_of(c, listing->at)], listing);
    case_attach(c, &views_kind, views);
}
