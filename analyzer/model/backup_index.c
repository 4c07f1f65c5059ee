#include "analyzer/model/backup_index.h"

#include "analyzer/model/relations/claims.h"
#include "formats/backup/layout.h"
#include "formats/base/memory.h"
#include "formats/base/utf8.h"

typedef struct {
    hash_index databases, tables;
    uint32_t databases_seen, tables_seen;
    uint32_t restored;
} backup_index;

static void free_index(void *value)
{
    backup_index *index = value;
    hash_index_free(&index->databases);
    hash_index_free(&index->tables);
    free(index);
}

static const attachment_kind index_kind = {free_index};

static uint64_t hash_name(uint32_t parent, slice name)
{
    buf scratch = {0};
    uint64_t hash = hash_pair(parent, slice_hash(utf8_lower(name, &scratch)));
    buf_free(&scratch);
    return hash;
}

static bool is_same_name(slice a, const char *b)
{
    buf first = {0};
    buf second = {0};
    bool is_same = slice_equal(utf8_lower(a, &first), utf8_lower(slice_of(b), &second));
    buf_free(&first);
    buf_free(&second);
    return is_same;
}

static uint32_t find_database(const case_model *c, const backup_index *index, uint32_t backup, slice name)
{
    uint32_t row = NO_ROW;
    for (hash_probe p = hash_probe_for(hash_name(backup, name)); hash_index_next(&index->databases, &p, &row);)
        if (backup_database_at(c, row)->backup == backup && is_same_name(name, backup_database_at(c, row)->name))
            return row;
    return NO_ROW;
}

static uint32_t find_table(const case_model *c, const backup_index *index, uint32_t database, slice name)
{
    uint32_t row = NO_ROW;
    for (hash_probe p = hash_probe_for(hash_name(database, name)); hash_index_next(&index->tables, &p, &row);)
        if (backup_table_at(c, row)->database == database && is_same_name(name, backup_table_at(c, row)->name))
            return row;
    return NO_ROW;
}

/* The names are indexed at the first look-up, since a check of a backup alone makes none. */
uint32_t backup_find_database(const case_model *c, uint32_t backup, slice name)
{
    backup_index *index = case_attached(c, &index_kind);
    for (; index->databases_seen < backup_database_rows(c).count; index->databases_seen++) {
        const backup_database_row *db = backup_database_at(c, index->databases_seen);
        if (find_database(c, index, db->backup, slice_of(db->name)) == NO_ROW)
            hash_index_add(&index->databases, hash_name(db->backup, slice_of(db->name)), index->databases_seen);
    }
    return find_database(c, index, backup, name);
}

uint32_t backup_find_table(const case_model *c, uint32_t backup, slice database, slice name)
{
    uint32_t parent = backup_find_database(c, backup, database);
    if (parent == NO_ROW)
        return NO_ROW;
    backup_index *index = case_attached(c, &index_kind);
    for (; index->tables_seen < backup_table_rows(c).count; index->tables_seen++) {
        const backup_table_row *table = backup_table_at(c, index->tables_seen);
        if (find_table(c, index, table->database, slice_of(table->name)) == NO_ROW)
            hash_index_add(&index->tables, hash_name(table->database, slice_of(table->name)), index->tables_seen);
    }
    return find_table(c, index, parent, name);
}

/* Without an archive's extension, so that erp.tar.zst/erp, erp.zip and s3://bucket/erp/ are all "erp". */
static slice last_folder_name(slice path)
{
    if (slice_ends_with(path, "/" META_ROOT_NAME))
        path.len -= strlen(META_ROOT_NAME);
    while (slice_ends_with(path, "/"))
        path.len--;
    path = path_last_part(path);
    return slice_head(path, MIN_OF(slice_find(path, ".tar"), slice_find(path, ".zip")));
}

bool backup_is_named_by_command(const case_model *c, const backup_row *b)
{
    const char *snapshot = b->kind == BACKUP_LOG ? NULL : claim_value(c, "br.full-backup-storage");
    slice named = last_folder_name(slice_of(snapshot ? snapshot : claim_value(c, "br.storage")));
    return named.len && slice_equal(named, last_folder_name(slice_of(backup_path(c, b))));
}

static int restore_rank(const case_model *c, const backup_row *b)
{
    return 3 * backup_is_named_by_command(c, b) + (b->kind == BACKUP_FULL ? 2 : b->kind == BACKUP_INCREMENTAL);
}

static bool is_likelier(const case_model *c, const backup_row *b, const backup_row *other)
{
    int order = COMPARE(restore_rank(c, b), restore_rank(c, other));
    if (!order)
        order = b->kind == BACKUP_FULL ? COMPARE(b->end_ts, other->end_ts) : COMPARE(other->end_ts, b->end_ts);
    if (!order)
        order = COMPARE(b->is_whole, other->is_whole);
    return order ? order > 0 : text_compare(backup_path(c, b), backup_path(c, other)) < 0;
}

static uint32_t choose_restored(const case_model *c)
{
    uint32_t chosen = NO_ROW;
    for (uint32_t i = 0; i < backup_rows(c).count; i++) {
        const backup_row *b = backup_at(c, i);
        if (b->kind != BACKUP_LOG && (chosen == NO_ROW || is_likelier(c, b, backup_at(c, chosen))))
            chosen = i;
    }
    return chosen;
}

uint32_t restored_backup(const case_model *c)
{
    const backup_index *index = case_attached(c, &index_kind);
    return index ? index->restored : NO_ROW;
}

void backup_index_build(case_model *c)
{
    backup_index *index = NEW(backup_index);
    case_attach(c, &index_kind, index);
    index->restored = choose_restored(c);
    for (uint32_t row = 0; row < backup_rows(c).count; row++)
        backup_edit(c, row)->database_count = backup_edit(c, row)->table_count = 0;

    for (uint32_t row = 0; row < backup_database_rows(c).count; row++) {
        backup_row *b = backup_edit(c, backup_database_at(c, row)->backup);
        b->first_database = b->database_count++ ? b->first_database : row;
    }
    for (uint32_t row = 0; row < backup_table_rows(c).count; row++) {
        backup_row *b = backup_edit(c, backup_table_database(c, backup_table_at(c, row))->backup);
        b->first_table = b->table_count++ ? b->first_table : row;
    }
}
