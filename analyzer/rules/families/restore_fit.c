/* Whether the backup, the restoring BR and the target fit each other at all. */
#include "analyzer/rules/restore/preview.h"

#define COLLATION_QUERY "SELECT VARIABLE_VALUE FROM mysql.tidb WHERE VARIABLE_NAME = 'new_collation_enabled';"

enum { API_V1, API_V1_TTL, API_V2, NEWEST_BACKUP_SCHEMA = 1 };

/* As it was given: the settings hold the nearest known release, whose major number may differ. */
static release exact_release(const preview *p, const char *claim, release fallback)
{
    release_parse(slice_of(claim_value(p->c, claim)), &fallback);
    return fallback;
}

static release exact_br(const preview *p)
{
    return exact_release(p, "br", exact_release(p, "target", p->br));
}

typedef bool release_test(const preview *p, release store);

/* BR tests each store, and they differ during an upgrade. Unknown if all pass. */
static release find_misfit_store(preview *p, release_test *fits, location *at)
{
    const claim_row *target = claim_best(p->c, "target");
    const fact_list_row *stores = target->rank == CLAIM_OPTION ? NULL : cluster_store_list(p->c);
    bool saw_any = false;
    FOR_EACH(node, cluster_node_rows(p->c)) {
        if (!cluster_node_is_in(node, stores) || node->role != NODE_TIKV || !release_is_known(node->version))
            continue;
        saw_any = true;
        *at = node->at;
        if (!fits(p, node->version))
            return node->version;
    }
    *at = target->at;
    release only = exact_release(p, "target", p->target);
    return saw_any || fits(p, only) ? (release){0} : only;
}

static void advise_own_br(const preview *p, finding *f, release store, location at)
{
    if (at.input != NO_ROW)
        finding_evidence(f, at, "the target runs %s", release_text(store).text);
    finding_advise(f, "Use the BR of the target's release:");
    finding_command(f, "tiup br:%s restore %s ...",
                    release_compare(store, RELEASE_MASTER) ? release_text(store).text : "nightly",
                    restore_subcommand_name(p->plan.subcommand));
}

static bool br_fits(const preview *p, release store)
{
    int lead = exact_br(p).major - store.major;
    return lead >= 0 && lead <= br_does(p, BR_ALLOWS_ONE_MAJOR) + br_does(p, BR_ALLOWS_TWO_MAJORS);
}

static const char *check_br_release(preview *p)
{
    location at;
    release store = find_misfit_store(p, br_fits, &at);
    if (!release_is_known(store))
        return CHECKED;
    bool refuses =
        p->plan.checks_requirements || (br_does(p, BR_ALWAYS_CHECKS_RELEASES) && p->plan.subcommand != RESTORE_POINT);
    finding *f =
        preview_report(p, refuses ? SEV_ERROR : SEV_WARNING, refuses ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                       "BR %s does not support TiKV %s: %s.", release_text(exact_br(p)).text, release_text(store).text,
                       refuses ? "it refuses to start" : "only --check-requirements=false lets it start");
    advise_own_br(p, f, store, at);
    return CHECKED;
}

static bool point_restore_fits(const preview *p, release store)
{
    return br_does(p, POINT_RESTORE_EXISTS) && release_has(store, POINT_RESTORE_EXISTS) &&
           br_does(p, POINT_RESTORE_IS_EXPERIMENTAL) == release_has(store, POINT_RESTORE_IS_EXPERIMENTAL) &&
           (!br_does(p, POINT_RESTORE_MAPS_IDS_IN_TABLE) || release_has(store, POINT_RESTORE_MAPS_IDS_IN_TABLE));
}

static const char *check_point_release(preview *p)
{
    if (p->plan.subcommand != RESTORE_POINT)
        return MOOT;
    location at;
    release store = find_misfit_store(p, point_restore_fits, &at);
    if (!release_is_known(store))
        return CHECKED;
    finding *f = preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN, "BR %s cannot run `restore point` against TiKV %s.",
                                release_text(exact_br(p)).text, release_text(store).text);
    if (release_has(store, POINT_RESTORE_EXISTS))
        advise_own_br(p, f, store, at);
    else
        finding_advise(f, "Restore into a cluster of %s or later.",
                       release_text(release_next_change(store, POINT_RESTORE_EXISTS)).text);
    return CHECKED;
}

static bool backup_fits(const preview *p, release store)
{
    return p->backup->cluster_release.major - store.major <= br_does(p, BR_ALLOWS_ONE_MAJOR);
}

static const char *check_backup_release(preview *p)
{
    location at;
    release store = find_misfit_store(p, backup_fits, &at);
    if (!release_is_known(store))
        return CHECKED;
    bool refuses = p->plan.checks_requirements;
    finding *f = preview_report(p, refuses ? SEV_ERROR : SEV_WARNING, refuses ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                                "The backup is of %s, too far ahead of the target's %s: %s.",
                                release_text(p->backup->cluster_release).text, release_text(store).text,
                                refuses ? "BR refuses it" : "only --check-requirements=false lets BR take it");
    finding_evidence(f, in_backup(p), "cluster_version is %s", release_text(p->backup->cluster_release).text);
    finding_advise(f, "Restore into a cluster of %s or later.", release_text(p->backup->cluster_release).text);
    return CHECKED;
}

static const char *check_backup_schema(preview *p)
{
    bool refuses = br_does(p, BR_READS_SCHEMA_VERSION);
    /* A BR that does not know the field reads the layout that the field's first value names. */
    if (p->backup->schema_version <= NEWEST_BACKUP_SCHEMA)
        return CHECKED;
    finding *f = preview_report(p, refuses ? SEV_ERROR : SEV_WARNING, CERTAINTY_POSSIBLE,
                                "The backup's metadata has layout %u, and BR %s is known to read only layout %d.",
                                p->backup->schema_version, release_text(p->br).text, NEWEST_BACKUP_SCHEMA);
    finding_evidence(f, in_backup(p), "backup_schema_version is %u", p->backup->schema_version);
    finding_advise(f, "Use the BR that wrote the backup (%s), or a later one.",
                   release_text(p->backup->br_release).text);
    return CHECKED;
}

static restore_subcommand subcommand_for(const backup_row *b)
{
    return b->kind == BACKUP_RAW   ? RESTORE_RAW
           : b->kind == BACKUP_TXN ? RESTORE_TXN
           : b->kind == BACKUP_LOG ? RESTORE_POINT
                                   : RESTORE_FULL;
}

static bool command_reads(const preview *p, const backup_row *b)
{
    if (backup_is_snapshot(b))
        return p->plan.restores_snapshot;
    return b->kind == BACKUP_UNKNOWN || !b->is_whole || subcommand_for(b) == p->plan.subcommand;
}

static const char *check_backup_kind(preview *p)
{
    if (!p->plan.subcommand_is_given)
        return "the restore command (--restore)";
    const backup_row *misfit = NULL;
    FOR_EACH(b, backup_rows(p->c)) {
        if (command_reads(p, b))
            return CHECKED;
        misfit = p->backup ? p->backup : b;
    }
    if (!misfit)
        return NEEDS_BACKUP;

    bool finds_nothing =
        p->plan.subcommand == RESTORE_FULL &&
        (misfit->kind == BACKUP_LOG || (misfit->kind == BACKUP_TXN && !br_does(p, BR_REFUSES_TXN_AS_TABLES)));
    finding *f = preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN, "`br restore %s` %s a backup of kind %s.",
                                restore_subcommand_name(p->plan.subcommand),
                                finds_nothing ? "reports success, but restores nothing from" : "cannot read",
                                backup_kind_name(misfit->kind));
    finding_evidence(f, (location){misfit->input, 0}, "its kind is %s", backup_kind_name(misfit->kind));
    if (p->plan.subcommand == RESTORE_POINT && backup_is_snapshot(misfit))
        finding_advise(f, "Give it as --full-backup-storage, and the log backup as --storage.");
    else
        finding_advise(f, "Use `br restore %s`.", restore_subcommand_name(subcommand_for(misfit)));
    return CHECKED;
}

static const char *check_keyspace(preview *p)
{
    bool has_keyspace = p->backup->api_version == API_V2 || slice_of(claim_value(p->c, "br.keyspace-name")).len;
    if (!has_keyspace || (br_does(p, TIKV_REWRITES_KEYSPACES) && release_has(p->target, TIKV_REWRITES_KEYSPACES)))
        return CHECKED;
    /* An older cluster on API V2 has no keyspaces, and its tables have ordinary keys. */
    if (p->backup->api_version == API_V2 && !release_has(p->backup->cluster_release, TIKV_REWRITES_KEYSPACES))
        return CHECKED;
    finding *f = preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN,
                                "The restore moves data of a keyspace, which BR %s with TiKV %s cannot rewrite.",
                                release_text(p->br).text, release_text(p->target).text);
    finding_advise(f, "Use a BR and a target of %s or later.",
                   release_text(release_next_change(RELEASE(1, 0, 0), TIKV_REWRITES_KEYSPACES)).text);
    return CHECKED;
}

static const char *check_api_version(preview *p)
{
    static const char *const names[] = {[API_V1] = "V1", [API_V1_TTL] = "V1 with TTL", [API_V2] = "V2"};
    if (backup_is_snapshot(p->backup))
        return check_keyspace(p);
    if (p->backup->kind == BACKUP_EBS)
        return MOOT;
    const claim_row *version = claim_best(p->c, "api-version");
    if (!version)
        return preview_lacks(p, "config");

    uint32_t source = MIN_OF(p->backup->api_version, (uint32_t)API_V2);
    uint32_t target = text_equal(version->value, "2")         ? API_V2
                      : claim_flag(p->c, "enable-ttl", false) ? API_V1_TTL
                                                              : API_V1;
    if (source == target || (source == API_V1 && target == API_V1_TTL))
        return CHECKED;
    finding *f = preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN,
                                "The backup's keys are in API %s, which a TiKV on API %s refuses to import.",
                                names[source], names[target]);
    finding_evidence(f, version->at, "storage.api-version is %s", version->value);
    finding_advise(f, "Restore into a cluster with storage.api-version = %d and storage.enable-ttl = %s.",
                   source == API_V2 ? 2 : 1, source == API_V1 ? "false" : "true");
    return CHECKED;
}

static const char *check_collation_mode(preview *p)
{
    const char *source = p->backup->new_collations;
    if (!source)
        return MOOT;
    const cluster_fact_row *target = cluster_fact_find(p->c, "new_collation_enabled", false);
    if (!target)
        return preview_lacks(p, "settings");
    if (slice_is_nocase(slice_of(source), target->value))
        return CHECKED;

    bool refuses = br_does(p, BR_COMPARES_COLLATION_MODE);
    finding *f =
        preview_report(p, SEV_ERROR, refuses ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                       "new_collation_enabled is %s in the backup and %s in the target, so %s.", source, target->value,
                       refuses ? "BR refuses the restore" : "indexes on text may disagree with their rows");
    finding_evidence(f, target->at, "new_collation_enabled is %s", target->value);
    finding_advise(f, "A cluster keeps the mode of its first start. Create a new target with this in tidb.toml:");
    finding_command(f, "new_collations_enabled_on_first_bootstrap = %s",
                    slice_is_nocase(slice_of(source), "true") ? "true" : "false");
    return CHECKED;
}

static const char *check_collation_is_recorded(preview *p)
{
    if (p->backup->new_collations)
        return CHECKED;
    if (!br_does(p, BR_COMPARES_COLLATION_MODE))
        return MOOT;
    bool refuses = p->plan.checks_requirements;
    finding *f = preview_report(p, refuses ? SEV_ERROR : SEV_WARNING, refuses ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                                "The backup does not record its collation mode, so %s.",
                                refuses ? "BR refuses it" : "nothing checks that the target's is the same");
    finding_evidence(f, in_backup(p), "new_collations_enabled is empty");
    finding_advise(f, "Run this on the source and on the target:");
    finding_command(f, COLLATION_QUERY);
    finding_advise(f, "Only if the two agree, restore with --check-requirements=false.");
    return CHECKED;
}

#define RULES(X) \
    X("wrong-backup-kind", "restore", COST_FAILS_AT_ONCE, 0, check_backup_kind) \
    X("br-version-mismatch", "restore", COST_FAILS_AT_ONCE, NEED_TARGET, check_br_release) \
    X("pitr-version-mismatch", "restore", COST_FAILS_AT_ONCE, NEED_TARGET, check_point_release) \
    X("backup-newer-than-target", "restore", COST_FAILS_AT_ONCE, NEED_TABLES | NEED_TARGET, check_backup_release) \
    X("backup-schema-too-new", "restore", COST_FAILS_AT_ONCE, NEED_BACKUP, check_backup_schema) \
    X("api-version-mismatch", "target", COST_FAILS_LATE, NEED_WHOLE, check_api_version) \
    X("new-collation-mismatch", "target", COST_FAILS_AT_ONCE, NEED_TABLES | NEED_WHOLE, check_collation_mode) \
    X("new-collation-unknown", "restore", COST_FAILS_AT_ONCE, NEED_TABLES | NEED_WHOLE, check_collation_is_recorded)

PREVIEW_FAMILY(restore_fit, RULES);
