#include "analyzer/load/backup/reread.h"

#include "analyzer/load/backup/sites.h"

void backups_expect_reread(case_model *c)
{
    backup_sites_of(c)->keeps_owners = true;
}

void backups_expect_data_reads(case_model *c)
{
    backups_expect_reread(c);
    backup_sites_of(c)->expects_data_reads = true;
}

uint32_t backup_owner_of(const case_model *c, uint32_t backup, int64_t physical_id)
{
    backup_site *site = backup_site_of(c, backup);
    return site && site->owner->keeps_owners ? ledger_owner(&site->ledger, physical_id) : NO_ROW;
}

source *backup_folder(const case_model *c, uint32_t backup)
{
    const backup_site *site = backup_site_of(c, backup);
    return site ? site->location.folder : NULL;
}

const cipher_key *backup_key(const case_model *c, uint32_t backup)
{
    static const cipher_key plaintext;
    const backup_site *site = backup_site_of(c, backup);
    return site && backup_at(c, backup)->encryption ? site->location.key : &plaintext;
}

status backup_reread(const case_model *c, uint32_t backup, meta_reader **out, error *err)
{
    const backup_site *site = backup_site_of(c, backup);
    if (!site)
        return error_set(err, ST_USAGE, "a case file keeps too little of %s for this; give the backup itself",
                         backup_path(c, backup_at(c, backup)));
    return meta_open(&site->location, out, err);
}

static status refuse_damaged(const case_model *c, uint32_t backup, error *err)
{
    const char *path = backup_path(c, backup_at(c, backup));
    FOR_EACH(damage, backup_damage_rows(c))
        if (damage->backup == backup)
            return error_set(err, ST_CORRUPT, "%s: %s: %s", path, damage->file, damage->cause);
    return ST_OK;
}

status backup_visit_selected(const case_model *c, uint32_t backup, backup_table_visitor *visit, void *context,
                             error *err)
{
    const backup_row *b = backup_at(c, backup);
    const bool *is_selected = backup_selection_of(c)->tables;
    meta_reader *r = NULL;
    status st = refuse_damaged(c, backup, err);
    if (st == ST_OK)
        st = backup_reread(c, backup, &r, err);

    arena memory = {0};
    meta_record record;
    for (uint32_t row = b->first_table; st == ST_OK && row < b->first_table + b->table_count; arena_reset(&memory)) {
        st = meta_next(r, &memory, &record, err);
        if (st == ST_END || (st == ST_OK && record.kind == META_DAMAGE))
            st = error_set(err, ST_IO, "%s changed while it was being read", backup_path(c, b));
        if (st != ST_OK || record.kind != META_SCHEMA || !record.schema.table.len)
            continue;
        if (is_selected[row])
            st = visit(context, backup_table_at(c, row), &record.schema, err);
        row++;
    }
    arena_free(&memory);
    meta_close(r);
    return st;
}
