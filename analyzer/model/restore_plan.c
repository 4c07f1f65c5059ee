#include "analyzer/model/restore_plan.h"

#include "analyzer/model/relations/claims.h"

static const char *const subcommand_names[] = {
    [RESTORE_FULL] = "full",   [RESTORE_DB] = "db",   [RESTORE_TABLE] = "table",
    [RESTORE_POINT] = "point", [RESTORE_RAW] = "raw", [RESTORE_TXN] = "txn",
};

const char *restore_subcommand_name(restore_subcommand subcommand)
{
    return subcommand_names[subcommand];
}

static restore_subcommand fitting_subcommand(const case_model *c, backup_kind kind)
{
    if (kind == BACKUP_RAW || kind == BACKUP_TXN)
        return kind == BACKUP_RAW ? RESTORE_RAW : RESTORE_TXN;
    FOR_EACH(b, backup_rows(c))
        if (b->kind == BACKUP_LOG)
            return RESTORE_POINT;
    return RESTORE_FULL;
}

static void choose_subcommand(const case_model *c, backup_kind kind, restore_plan *plan)
{
    plan->subcommand = fitting_subcommand(c, kind);
    const char *given = claim_value(c, "br.subcommand");
    for (size_t i = 0; i < COUNT_OF(subcommand_names); i++)
        if (text_equal(given, subcommand_names[i])) {
            plan->subcommand = (restore_subcommand)i;
            plan->subcommand_is_given = true;
        }

    /* An option of brlint may have replaced the pasted command's way of choosing tables. */
    filter_origin origin = backup_selection_of(c)->origin;
    if (plan->subcommand <= RESTORE_TABLE && origin != FILTER_DEFAULT)
        plan->subcommand = origin == FILTER_RULES       ? RESTORE_FULL
                           : claim_value(c, "br.table") ? RESTORE_TABLE
                                                        : RESTORE_DB;
    plan->is_filtered = origin != FILTER_DEFAULT;
}

restore_plan restore_plan_of(const case_model *c)
{
    release br = c->settings.br;
    uint32_t restored = restored_backup(c);
    backup_kind kind = restored == NO_ROW ? BACKUP_UNKNOWN : backup_at(c, restored)->kind;
    restore_plan plan = {
        .is_incremental = kind == BACKUP_INCREMENTAL,
        .checks_requirements = claim_flag(c, "br.check-requirements", true),
        .creates_schema = !claim_flag(c, "br.no-schema", false),
        .uses_checkpoints = claim_flag(c, "br.use-checkpoint", true) && kind != BACKUP_INCREMENTAL,
        .with_system_tables = !release_has(br, BR_HAS_SYSTEM_TABLE_FLAG) ||
                              claim_flag(c, "br.with-sys-table", release_has(br, BR_DEFAULTS_TO_SYSTEM_TABLES)),
        .with_checksum =
            claim_flag(c, "br.checksum", !release_is_known(br) || release_has(br, BR_DEFAULTS_TO_CHECKSUM)),
        .with_statistics = claim_flag(c, "br.load-stats", true),
        .with_placement = release_has(br, HAS_PLACEMENT_POLICIES) &&
                          release_has(c->settings.target, HAS_PLACEMENT_POLICIES) &&
                          !slice_is_nocase(slice_of(claim_value(c, "br.with-tidb-placement-mode")), "ignore"),
    };
    choose_subcommand(c, kind, &plan);

    bool names_snapshot =
        plan.subcommand_is_given ? claim_value(c, "br.full-backup-storage") != NULL : restored != NO_ROW;
    plan.restores_snapshot = plan.subcommand == RESTORE_POINT ? names_snapshot : plan.subcommand <= RESTORE_TABLE;
    return plan;
}

bool restore_plan_takes_whole_cluster(const restore_plan *plan)
{
    return plan->restores_snapshot && plan->with_system_tables && !plan->is_filtered && !plan->is_incremental;
}
