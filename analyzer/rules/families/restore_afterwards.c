/* What a restore that succeeds leaves unverified or undone. */
#include "analyzer/rules/restore/preview.h"

#include <inttypes.h>

static bool holds_rows(const preview *p, const backup_table_row *table)
{
    (void)p;
    return table->traits.kind == TABLE_KIND_TABLE;
}

static bool lacks_checksum(const preview *p, const backup_table_row *table)
{
    (void)p;
    return table->file_count && !table->has_checksum;
}

static const char *check_checksum_runs(preview *p)
{
    bool is_off = !p->plan.with_checksum || p->plan.is_incremental;
    if ((!is_off && br_does(p, BR_CHECKSUMS_FROM_FILES)) || !preview_pick(p, is_off ? holds_rows : lacks_checksum))
        return CHECKED;
    finding *f = preview_report(p, SEV_NOTE, CERTAINTY_CERTAIN, "BR does not verify the rows of %s: %s.", PICKED(p),
                                p->plan.is_incremental ? "the backup is incremental"
                                : is_off               ? "--checksum is off"
                                                       : "the backup has no table checksums");
    finding_advise(f, "Run `brlint verify` on the backup, and check the tables afterwards:");
    preview_offer_each(p, f, "ADMIN CHECK TABLE ", ";");
    return CHECKED;
}

static bool has_other_checksum(const preview *p, const backup_table_row *table)
{
    (void)p;
    return table->checksum_differs;
}

static const char *check_checksums_agree(preview *p)
{
    if (p->plan.is_incremental)
        return MOOT;
    if (!preview_pick(p, has_other_checksum))
        return CHECKED;
    bool fails = p->plan.with_checksum && !br_does(p, BR_CHECKSUMS_FROM_FILES);
    finding *f = preview_report(p, fails ? SEV_ERROR : SEV_WARNING, fails ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                                "The data files of %s do not add up to the checksum taken on the source. %s.",
                                PICKED(p), fails ? "BR loads everything, then fails" : "This BR does not notice");
    FOR_EACH(row, p->picked) {
        const backup_table_row *table = backup_table_at(p->c, *row);
        preview_evidence(p, f, *row, "%s, %s", human_count(table->file_count, "file").text,
                         human_bytes(table->size).text);
    }
    finding_advise(f, "Take the backup again. If you cannot, restore with --checksum=false and check the tables:");
    preview_offer_each(p, f, "ADMIN CHECK TABLE ", ";");
    return CHECKED;
}

static bool lacks_statistics(const preview *p, const backup_table_row *table)
{
    return holds_rows(p, table) && !(table->has_statistics && p->plan.with_statistics);
}

static const char *check_statistics(preview *p)
{
    if (!preview_pick(p, lacks_statistics))
        return CHECKED;
    finding *f = preview_report(p, SEV_NOTE, CERTAINTY_CERTAIN, "The restore brings no statistics for %s.", PICKED(p));
    finding_advise(f, "Afterwards, before queries arrive:");
    preview_offer_each(p, f, "ANALYZE TABLE ", ";");
    return CHECKED;
}

static bool keeps_ttl(const preview *p)
{
    return p->plan.creates_schema && br_does(p, SCHEMA_TTL) && release_has(p->target, SCHEMA_TTL);
}

static const char *check_ttl_off(preview *p)
{
    if (!keeps_ttl(p) || !br_does(p, RESTORE_SWITCHES_TTL_OFF) || !preview_pick_traits(p, TRAIT_TTL_ENABLED))
        return CHECKED;
    finding *f = preview_report(p, SEV_NOTE, CERTAINTY_CERTAIN, "BR switches TTL off on %s.", PICKED(p));
    finding_advise(f, "Afterwards, when expired rows may go:");
    preview_offer_each(p, f, "ALTER TABLE ", " TTL_ENABLE = 'ON';");
    return CHECKED;
}

static const char *check_ttl_on(preview *p)
{
    if (!keeps_ttl(p) || br_does(p, RESTORE_SWITCHES_TTL_OFF) || !preview_pick_traits(p, TRAIT_TTL_ENABLED))
        return CHECKED;
    finding *f = preview_report(p, SEV_NOTE, CERTAINTY_CERTAIN,
                                "BR %s leaves TTL on for %s, so restored rows can expire at once.",
                                release_text(p->br).text, PICKED(p));
    finding_advise(f, "To keep them, run this on the target first:");
    finding_command(f, "SET GLOBAL tidb_ttl_job_enable = OFF;");
    return CHECKED;
}

static bool has_row_id(const backup_table_row *table)
{
    return !(table->traits.flags & (TRAIT_PK_IS_HANDLE | TRAIT_COMMON_HANDLE));
}

static bool has_stale_counter(const preview *p, const backup_table_row *table)
{
    const uint32_t own_allocator = TRAIT_AUTO_ID_CACHE_1 | TRAIT_AUTO_INCREMENT;
    release writer = p->backup->br_release;
    if ((table->traits.flags & own_allocator) != own_allocator || table->traits.version < TABLE_VERSION_OWN_AUTO_ID)
        return false;
    return release_has(writer, BACKUP_SAVES_WRONG_AUTO_ID) ||
           (has_row_id(table) && !(table->traits.flags & TRAIT_AUTO_INC_ID_EXTRA) &&
            !release_has(writer, SCHEMA_AUTO_INC_ID_EXTRA)) ||
           (p->plan.subcommand == RESTORE_POINT && br_does(p, POINT_RESTORE_LEAVES_AUTO_ID));
}

static const char *check_auto_ids(preview *p)
{
    if (!preview_pick(p, has_stale_counter))
        return CHECKED;
    finding *f = preview_report(p, SEV_NOTE, CERTAINTY_POSSIBLE,
                                "%s with AUTO_ID_CACHE=1 may come back with a counter below the ids in use, and "
                                "inserts then fail with Duplicate entry.",
                                PICKED(p));
    finding_evidence(f, in_backup(p), "written by BR %s", release_text(p->backup->br_release).text);
    finding_advise(f, "Afterwards, before applications write:");
    preview_offer_each(p, f, "ALTER TABLE ", " AUTO_INCREMENT = <largest id + 1>;");
    return CHECKED;
}

static bool is_near_limit(const preview *p, const backup_detail_row *detail)
{
    return detail->kind == DETAIL_AUTO_ID_HALF_USED && preview_restores(p, detail->table) &&
           (uint64_t)backup_table_at(p->c, detail->table)->traits.auto_inc_id >= detail->number - detail->number / 10;
}

static const char *check_auto_id_room(preview *p)
{
    FOR_EACH(detail, backup_detail_rows(p->c))
        if (is_near_limit(p, detail))
            preview_pick_row(p, detail->table);
    if (!p->picked.count)
        return CHECKED;
    finding *f = preview_report(p, SEV_NOTE, CERTAINTY_CERTAIN,
                                "The AUTO_INCREMENT counter of %s has used 90%% of its column's range.", PICKED(p));
    FOR_EACH(detail, backup_detail_rows(p->c))
        if (is_near_limit(p, detail))
            preview_evidence(p, f, detail->table, "%s is at %" PRIu64 " of %" PRIu64, detail->name,
                             (uint64_t)backup_table_at(p->c, detail->table)->traits.auto_inc_id, detail->number);
    finding_advise(
        f, "Widen the column. If the ids in use are far lower, use ALTER TABLE ... FORCE AUTO_INCREMENT instead.");
    return CHECKED;
}

static const char *check_accounts(preview *p)
{
    uint32_t users = backup_find_table(p->c, p->selection->backup, SLICE("mysql"), SLICE("user"));
    if (users == NO_ROW || (p->plan.with_system_tables && p->selection->tables[users]))
        return CHECKED;
    finding *f = preview_report(p, SEV_NOTE, CERTAINTY_CERTAIN, "The backup's user accounts are left out: %s.",
                                p->selection->tables[users] ? "--with-sys-table is off"
                                                            : "the filter does not select mysql.user");
    finding_advise(f, "For each account that is needed, run these on the source, and their output on the target:");
    finding_command(f, "SHOW CREATE USER 'name'@'host';");
    finding_command(f, "SHOW GRANTS FOR 'name'@'host';");
    return CHECKED;
}

#define RULES(X) \
    X("checksum-inconsistent", "backup", COST_FAILS_LATE, NEED_TABLES | NEED_WHOLE | ANY_PHASE, check_checksums_agree) \
    X("checksum-skipped", "restore", COST_ADVICE, NEED_TABLES | ANY_PHASE, check_checksum_runs) \
    X("auto-id-stale", "restore", COST_SILENT_HARM, NEED_TABLES | ANY_PHASE, check_auto_ids) \
    X("auto-id-near-limit", "restore", COST_ADVICE, NEED_TABLES, check_auto_id_room) \
    X("ttl-disabled", "restore", COST_ADVICE, NEED_TABLES | ANY_PHASE, check_ttl_off) \
    X("ttl-stays-on", "restore", COST_SILENT_HARM, NEED_TABLES, check_ttl_on) \
    X("accounts-not-restored", "restore", COST_ADVICE, NEED_TABLES | ANY_PHASE, check_accounts) \
    X("statistics-absent", "restore", COST_ADVICE, NEED_TABLES | ANY_PHASE, check_statistics)

PREVIEW_FAMILY(restore_afterwards, RULES);
