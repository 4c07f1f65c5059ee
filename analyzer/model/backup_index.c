#include "analyzer/model/backup_index.h"

#include "analyzer/model/relations/claims.h"
#include "formats/base/memory.h"
#include "formats/base/utf8.h"

typedef struct {
    hash_index databases, tables;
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

uint32_t backup_find_database(const case_model *c, uint32_t backup, slice name)
{
    const backup_index *index = case_attached(c, &index_kind);
    uint32_t row = NO_ROW;
    for (hash_probe p = hash_probe_for(hash_name(backup, name)); index && hash_index_next(&index->databases, &p, &row);)
        if (backup_database_at(c, row)->backup == backup && is_same_name(name, backup_database_at(c, row)->name))
            return row;
    return NO_ROW;
}

static uint32_t find_in_database(const case_model *c, uint32_t database, slice name, uint64_t hash)
{
    const backup_index *index = case_attached(c, &index_kind);
    uint32_t row = NO_ROW;
    for (hash_probe p = hash_probe_for(hash); hash_index_next(&index->tables, &p, &row);)
        if (backup_table_at(c, row)->database == database && is_same_name(name, backup_table_at(c, row)->name))
            return row;
    return NO_ROW;
}

uint32_t backup_find_table(const case_model *c, uint32_t backup, slice database, slice name)
{
    uint32_t parent = backup_find_database(c, backup, database);
    return parent == NO_ROW ? NO_ROW : find_in_database(c, parent, name, hash_name(parent, name));
}

/* Without an archive's extension, so that erp.tar.zst/erp, erp.zip and s3://bucket/erp/ are all "erp". */
static slice last_folder_name(slice path)
{
    if (slice_ends_with(path, "/" META_ROOT_NAME))
        path.len -= strlen(META_ROOT_NAME);
    while (slice_ends_with(path, "/"))
        path.len--;
    path = slice_from(path, slice_find_last_byte(path, '/') + 1);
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
        const backup_database_row *db = backup_database_at(c, row);
        backup_row *b = backup_edit(c, db->backup);
        b->first_database = b->database_count++ ? b->first_database : row;
        if (backup_find_database(c, db->backup, slice_of(db->name)) == NO_ROW)
            hash_index_add(&index->databases, hash_name(db->backup, slice_of(db->name)), row);
    }
    for (uint32_t row = 0; row < backup_table_rows(c).count; row++) {
        const backup_table_row *table = backup_table_at(c, row);
        backup_row *b = backup_edit(c, backup_table_database(c, table)->backup);
        b->first_table = b->table_count++ ? b->first_table : row;
        uint64_t hash = hash_name(table->database, slice_of(table->name));
        if (find_in_database(c, table->database, slice_of(table->name), hash) == NO_ROW)
            hash_index_add(&index->tables, hash, row);
    }
}
