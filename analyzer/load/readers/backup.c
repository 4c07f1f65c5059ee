/* Backups. Their files are gathered during the walk, and read once it is over. */
#include "analyzer/load/backup/log.h"
#include "analyzer/load/backup/snapshot.h"

static int bid_on_root(const input_file *file, slice head)
{
    return meta_is_root(head, &file->options->key) ? BID_SURE : BID_NONE;
}

static status load_backups(loader *l, error *err)
{
    sites_settle(l);
    backup_sites *sites = backup_sites_of(l->c);
    status st = ST_OK;
    for (size_t i = 0; i < sites->all.count && st == ST_OK; i++) {
        backup_site *site = &sites->all.items[i];
        st = load_backup(l->c, site, err);
        if (st == ST_OK && backup_at(l->c, site->backup)->kind == BACKUP_LOG)
            st = load_log_backup(l->c, site, err);
        if (st != ST_OK)
            error_wrap(err, st, "reading the backup %s", input_at(l->c, site->input)->path);
    }
    sites_forget_listing(sites);
    return st;
}

const reader backup_reader = {
    .claim_name = sites_note_name,
    .bid = bid_on_root,
    .is_binary = true,
    .load = sites_keep,
    .finish = load_backups,
};
