#include "analyzer/sim/drainer/catalog.h"

#include "formats/base/utf8.h"

#include <stdio.h>

uint64_t catalog_name_key(catalog *known, uint32_t db, const char *name)
{
    return hash_pair(db, slice_hash(utf8_lower(slice_trim(slice_of(name)), &known->scratch)));
}

void catalog_rename_database(catalog *known, uint32_t db, const char *name)
{
    if (!name)
        return;
    known->databases.items[db].name = name;
    id_map_set(&known->database_names, (int64_t)catalog_name_key(known, 0, name), db);
}

uint32_t catalog_add_database(catalog *known, tracked_database db)
{
    uint32_t row = (uint32_t)known->databases.count;
    *vec_push(&known->databases) = db;
    if (db.id)
        id_map_set(&known->database_ids, db.id, row);
    catalog_rename_database(known, row, db.name);
    return row;
}

uint32_t catalog_find_database(catalog *known, int64_t id, const char *name)
{
    if (id)
        return id_map_get(&known->database_ids, id);
    return name ? id_map_get(&known->database_names, (int64_t)catalog_name_key(known, 0, name)) : NO_ROW;
}

uint32_t catalog_table_by_id(const catalog *known, int64_t id)
{
    uint32_t row = 0;
    for (hash_probe probe = hash_probe_for(hash_number((uint64_t)id));
         hash_index_next(&known->table_ids, &probe, &row);)
        if (known->tables.items[row].id == id)
            return row;
    return NO_ROW;
}

static uint64_t key_of(catalog *known, uint32_t row)
{
    return catalog_name_key(known, known->tables.items[row].db, known->tables.items[row].name);
}

static uint32_t find_named(catalog *known, uint32_t db, const char *name)
{
    uint64_t key = catalog_name_key(known, db, name);
    uint32_t row = 0;
    for (hash_probe probe = hash_probe_for(key); hash_index_next(&known->table_names, &probe, &row);)
        if (key_of(known, row) == key && !known->tables.items[row].is_displaced)
            return row;
    return NO_ROW;
}

uint32_t catalog_table_by_name(catalog *known, uint32_t db, const char *name)
{
    if (!name || db == NO_ROW)
        return NO_ROW;
    uint32_t row = find_named(known, db, name);

    /* Rows join a batch's names with commas, so a name that holds one was read as several. */
    const char *comma = strchr(name, ',');
    if (row != NO_ROW || !comma)
        return row;
    char first[256];
    (void)snprintf(first, sizeof first, "%.*s", (int)(comma - name), name);
    row = find_named(known, db, first);
    return row != NO_ROW && !known->tables.items[row].id ? row : NO_ROW;
}

/* Takes over the slot of the name's last holder, so that reusing one name keeps look-ups short. */
static void index_name(catalog *known, uint32_t table)
{
    uint64_t key = key_of(known, table);
    hash_index *index = &known->table_names;
    hash_slot *free_slot = NULL;
    uint32_t row = 0;
    for (hash_probe probe = hash_probe_for(key); hash_index_next(index, &probe, &row);) {
        uint64_t present = key_of(known, row);
        if (present == key && row != table)
            known->tables.items[row].is_displaced = true;
        if (present == key || (uint32_t)present != probe.hash)
            free_slot = &index->slots[(probe.position - 1) & (index->capacity - 1)];
    }
    if (free_slot)
        free_slot->row_plus_one = table + 1;
    else
        hash_index_add(index, key, table);
}

void catalog_set_name(catalog *known, uint32_t table, uint32_t db, const char *name)
{
    tracked_table *t = &known->tables.items[table];
    if (!name || (t->name == name && t->db == db && !t->is_displaced))
        return;
    t->name = name;
    t->db = db;
    t->is_displaced = false;
    index_name(known, table);
}

void catalog_set_id(catalog *known, uint32_t table, int64_t id)
{
    if (!id || catalog_table_by_id(known, id) != NO_ROW)
        return;
    known->tables.items[table].id = id;
    hash_index_add(&known->table_ids, hash_number((uint64_t)id), table);
}

uint32_t catalog_add_table(catalog *known, tracked_table table)
{
    uint32_t row = (uint32_t)known->tables.count;
    *vec_push(&known->tables) = (tracked_table){
        .db = table.db, .home = table.db, .job = table.job, .origin = table.origin, .is_seen = table.is_seen};
    catalog_set_id(known, row, table.id);
    catalog_set_name(known, row, table.db, table.name);
    return row;
}

void catalog_free(catalog *known)
{
    vec_free(&known->databases);
    vec_free(&known->tables);
    id_map_free(&known->database_ids);
    id_map_free(&known->database_names);
    hash_index_free(&known->table_ids);
    hash_index_free(&known->table_names);
    buf_free(&known->scratch);
}
