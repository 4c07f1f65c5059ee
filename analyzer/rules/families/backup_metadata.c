/* Backups whose metadata is damaged, encrypted with another key, or was never finished. */
#include "analyzer/model/relations/log_backups.h"
#include "analyzer/rules/family.h"
#include "formats/base/quote.h"

typedef struct {
    const backup_row *backup;
    const backup_damage_row *damage; /* the backup's rows */
    size_t count;
    const char *path;
} damaged_backup;

static void add_evidence(finding *f, const damaged_backup *d)
{
    f->cause = d->path;
    json_put_text(finding_data(f, "backup"), NULL, d->path);
    json_writer *files = finding_data(f, "files");
    json_begin_array(files, NULL);
    for (size_t i = 0; i < d->count; i++) {
        finding_evidence(f, (location){d->backup->input, 0}, "%s: %s", d->damage[i].file, d->damage[i].cause);
        if (i == 0 || d->damage[i].file != d->damage[i - 1].file)
            json_put_text(files, NULL, d->damage[i].file);
    }
    json_end_array(files);
}

static void report_unfinished(const damaged_backup *d, result *out)
{
    bool has_root = d->backup->kind != BACKUP_UNKNOWN;
    finding *f = finding_add(
        out, "backup-unfinished", SEV_ERROR, CERTAINTY_OBSERVED, "%s is not a finished backup: %s.", d->path,
        has_root ? "its backupmeta lists data files but no table, so a restore would bring back nothing"
                 : "it has no backupmeta, which BR writes last, so a restore fails with \"load backupmeta failed\"");
    add_evidence(f, d);
    json_put_bool(finding_data(f, "resumable"), NULL, d->backup->has_backup_checkpoint);
    if (!has_root)
        finding_advise(f, "If this is a copy, or one TiKV host's share of a local:// backup, add the backupmeta files "
                          "from where BR ran.");
    finding_advise(f, "%s",
                   d->backup->has_backup_checkpoint
                       ? "If the backup was interrupted, run the same br backup command again: it resumes from the "
                         "checkpoint in this folder."
                       : "If the backup was interrupted, take it again into an empty folder.");
}

static void report_wrong_key(const damaged_backup *d, result *out)
{
    finding *f =
        finding_add(out, "encryption-key", SEV_ERROR, CERTAINTY_OBSERVED,
                    d->backup->encryption ? "The backupmeta of %s cannot be read whole with this key. Its start "
                                            "decrypts well, so the key is not wrong: the file is cut or damaged."
                                          : "The backupmeta of %s cannot be read with this key. The key or the method "
                                            "is wrong, or the file is damaged.",
                    d->path);
    add_evidence(f, d);
    if (!d->backup->encryption)
        finding_advise(f, "Give the --crypter.method and --crypter.key-file that br backup was given. Nothing in a "
                          "backup records them.");
    finding_advise(f, "If the key is right, copy backupmeta again from the original storage.");
}

static void report_corrupt(const damaged_backup *d, result *out)
{
    const backup_damage_row *first = d->damage;
    finding *f = NULL;
    if (first->fault == META_ROOT_UNREADABLE) {
        f = finding_add(out, "metafile-corrupt", SEV_ERROR, CERTAINTY_OBSERVED,
                        "The backupmeta of %s cannot be read: it is encrypted, or damaged.", d->path);
        finding_advise(f, "If the backup is encrypted, give its method and key:");
        finding_command(f, "brlint check %s --crypter.method aes256-ctr --crypter.key-file KEY_FILE",
                        quote_shell(f->memory, d->path));
    } else {
        f = finding_add(out, "metafile-corrupt", SEV_ERROR, CERTAINTY_OBSERVED,
                        "The metadata of %s is cut or damaged, so it cannot be restored whole. %s: %s%s.", d->path,
                        first->file, first->cause, d->count > 1 ? "; and more" : "");
    }
    add_evidence(f, d);
    finding_advise(f, "Copy %s again from the original storage. If it is damaged there too, use another backup.",
                   d->backup->kind == BACKUP_LOG ? "the file" : "backupmeta and every backupmeta.* file");
    if (first->fault == META_ROOT_DAMAGED && !d->backup->key_was_given)
        finding_advise(f, "An encrypted backup cannot be read without --crypter.method and --crypter.key-file either.");
}

static void report_damage(const damaged_backup *d, result *out)
{
    bool is_root_broken = false;
    bool is_unfinished = false;
    for (size_t i = 0; i < d->count; i++) {
        is_root_broken |= d->damage[i].fault == META_ROOT_UNREADABLE || d->damage[i].fault == META_ROOT_DAMAGED;
        is_unfinished |= d->damage[i].fault == META_UNFINISHED;
    }
    if (is_unfinished)
        report_unfinished(d, out);
    else if (is_root_broken && d->backup->key_was_given)
        report_wrong_key(d, out);
    else
        report_corrupt(d, out);
    if (is_unfinished || (is_root_broken && d->backup->key_was_given))
        check_leave_uncleared(out, "metafile-corrupt", NEEDS_WHOLE_BACKUP);
    if (d->backup->kind == BACKUP_UNKNOWN)
        check_leave_uncleared(out, "encryption-key", NEEDS_WHOLE_BACKUP);
}

/* BR decrypts whatever it is told to, so a key is a fault unless some backup among the inputs is encrypted. */
static void check_needless_key(const case_model *c, result *out)
{
    const backup_row *plain = NULL;
    FOR_EACH(b, backup_rows(c)) {
        if (b->encryption)
            return;
        if (!plain && b->key_was_given && b->is_whole && !b->is_decoded && b->kind != BACKUP_LOG &&
            b->kind != BACKUP_EBS)
            plain = b;
    }
    if (!plain)
        return;
    finding *f = finding_add(out, "encryption-key", SEV_ERROR, CERTAINTY_CERTAIN,
                             "%s is not encrypted, but a key was given. With it, BR fails with \"wrong aes cipher\".",
                             backup_path(c, plain));
    finding_evidence(f, (location){plain->input, 0}, "backupmeta reads as plaintext");
    finding_advise(f, "Leave out --crypter.method and the key.");
}

static void check_log_keys(const case_model *c, result *out)
{
    FOR_EACH(log, log_backup_rows(c)) {
        if (!log->has_wrong_key)
            continue;
        const backup_row *b = backup_at(c, log->backup);
        finding *f = finding_add(out, "encryption-key", SEV_ERROR, CERTAINTY_OBSERVED,
                                 "The log backup %s cannot be read with this key.", backup_path(c, b));
        f->cause = backup_path(c, b);
        finding_evidence(f, (location){b->input, 0}, "%s", log->unread_cause ? log->unread_cause : "");
        finding_advise(f, "Give the --log.crypter.key-file or --master-key that br log start was given.");
    }
}

static void check_metadata(const case_model *c, result *out)
{
    if (!backup_rows(c).count)
        return;
    check_ran(out, "metafile-corrupt");
    check_ran(out, "encryption-key");
    check_ran(out, "backup-unfinished");

    backup_damage_list rows = backup_damage_rows(c);
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        while (end < rows.count && rows.items[end].backup == rows.items[first].backup)
            end++;
        const backup_row *b = backup_at(c, rows.items[first].backup);
        report_damage(&(damaged_backup){b, &rows.items[first], end - first, backup_path(c, b)}, out);
    }
    check_needless_key(c, out);
    check_log_keys(c, out);
}

const rule_family backup_metadata_family = {
    .rules =
        (const rule[]){
            {.id = "metafile-corrupt", .group = "backup", .cost = COST_FAILS_AT_ONCE, .needs = NEEDS_BACKUP},
            {.id = "encryption-key", .group = "backup", .cost = COST_FAILS_AT_ONCE, .needs = NEEDS_BACKUP},
            {.id = "backup-unfinished", .group = "backup", .cost = COST_FAILS_AT_ONCE, .needs = NEEDS_BACKUP},
            {0},
        },
    .check = check_metadata,
};
