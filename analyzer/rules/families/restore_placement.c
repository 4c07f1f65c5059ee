/* Placement policies that the restored tables name. */
#include "analyzer/rules/restore/preview.h"
#include "formats/base/utf8.h"

static int64_t policy_key(const char *name)
{
    buf scratch = {0};
    uint64_t hash = slice_hash(utf8_lower(slice_of(name), &scratch));
    buf_free(&scratch);
    return (int64_t)hash;
}

static id_map index_target_policies(const preview *p, const fact_list_row *list)
{
    id_map rows = {0};
    for (uint32_t row = 0; list && row < target_policy_rows(p->c).count; row++)
        if (target_policy_at(p->c, row)->at.input == list->at.input)
            id_map_set(&rows, policy_key(target_policy_at(p->c, row)->name), row);
    return rows;
}

typedef struct {
    const char *policy;
    table_ref user;
} policy_use;

typedef VEC(policy_use) policy_uses;

static policy_uses collect_policy_uses(const preview *p)
{
    policy_uses uses = {0};
    for (uint32_t row = p->backup->first_database; row < p->backup->first_database + p->backup->database_count; row++) {
        const backup_database_row *db = backup_database_at(p->c, row);
        if (db->policy && p->selection->databases[row])
            *vec_push(&uses) = (policy_use){db->policy, {db->name, NULL, db->id}};
    }
    FOR_EACH(detail, backup_detail_rows(p->c)) {
        const backup_table_row *table = backup_table_at(p->c, detail->table);
        if (detail->kind == DETAIL_POLICY && preview_restores(p, detail->table))
            *vec_push(&uses) =
                (policy_use){detail->name, {backup_table_database(p->c, table)->name, table->name, table->id}};
    }
    return uses;
}

static const char *check_policies_exist(preview *p)
{
    if (!p->plan.with_placement || !p->plan.creates_schema)
        return MOOT;
    const fact_list_row *list = fact_list_find(p->c, TOPIC_POLICIES);
    id_map known = index_target_policies(p, list);
    FOR_EACH(policy, backup_policy_rows(p->c))
        if (policy->backup == p->selection->backup)
            id_map_set(&known, policy_key(policy->name), 0);

    bool is_sure = list && !input_is_partial(p->c, list->at.input);
    finding *f = NULL;
    policy_uses uses = collect_policy_uses(p);
    FOR_EACH(use, uses) {
        if (id_map_get(&known, policy_key(use->policy)) != NO_ROW)
            continue;
        if (!f) {
            f = preview_report(p, is_sure ? SEV_ERROR : SEV_WARNING, is_sure ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                               "The restore needs a placement policy that the backup lacks, %s.",
                               is_sure ? "as does the target, so it fails" : "and fails unless the target has it");
            finding_advise(f, "Create the policy in the target first, or add this flag:");
            finding_command(f, "--with-tidb-placement-mode=IGNORE");
        }
        finding_table(f, use->user.db, use->user.name, use->user.id);
        finding_evidence(f, in_backup(p), "policy %s", use->policy);
    }
    vec_free(&uses);
    id_map_free(&known);
    return CHECKED;
}

static bool count_differs(uint64_t in_backup, const char *in_target, uint64_t fallback)
{
    uint64_t count = 0;
    return slice_to_u64(slice_of(in_target), &count) &&
           (count ? count : fallback) != (in_backup ? in_backup : fallback);
}

/* The name of a setting that differs, or NULL. */
static const char *policy_difference(const backup_policy_row *ours, const target_policy_row *theirs)
{
    enum { DEFAULT_FOLLOWERS = 2 };
    const char *const settings[][3] = {
        {"PRIMARY_REGION", ours->primary_region, theirs->primary_region},
        {"REGIONS", ours->regions, theirs->regions},
        {"SCHEDULE", ours->schedule, theirs->schedule},
        {"CONSTRAINTS", ours->constraints, theirs->constraints},
        {"LEADER_CONSTRAINTS", ours->leader_constraints, theirs->leader_constraints},
        {"FOLLOWER_CONSTRAINTS", ours->follower_constraints, theirs->follower_constraints},
        {"LEARNER_CONSTRAINTS", ours->learner_constraints, theirs->learner_constraints},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (settings[i][2] && !slice_is(slice_trim(slice_of(settings[i][1])), settings[i][2]))
            return settings[i][0];
    if (count_differs(ours->followers, theirs->followers, DEFAULT_FOLLOWERS))
        return "FOLLOWERS";
    return count_differs(ours->learners, theirs->learners, 0) ? "LEARNERS" : NULL;
}

static void report_shadowed(preview *p, const policy_use *use, const target_policy_row *theirs, const char *difference,
                            finding **f)
{
    if (!*f) {
        *f = preview_report(p, SEV_WARNING, CERTAINTY_POSSIBLE,
                            "The target already has a placement policy of the same name as the backup's. BR keeps it, "
                            "and the restored tables follow it.");
        finding_advise(*f, "Compare SHOW CREATE PLACEMENT POLICY on both clusters, and alter the target's if the "
                           "backup's should apply.");
    }
    if (difference)
        (*f)->certainty = CERTAINTY_CERTAIN;
    finding_table(*f, use->user.db, use->user.name, use->user.id);
    finding_evidence(*f, theirs->at, "policy %s%s%s", theirs->name,
                     difference ? " differs in " : ", whose settings are not shown", difference ? difference : "");
}

static const char *check_policies_agree(preview *p)
{
    if (!p->plan.with_placement || !p->plan.creates_schema)
        return MOOT;
    const fact_list_row *list = fact_list_find(p->c, TOPIC_POLICIES);
    id_map in_target = index_target_policies(p, list);
    id_map in_backup = {0};
    for (uint32_t row = 0; row < backup_policy_rows(p->c).count; row++)
        if (backup_policy_at(p->c, row)->backup == p->selection->backup)
            id_map_set(&in_backup, policy_key(backup_policy_at(p->c, row)->name), row);

    finding *f = NULL;
    policy_uses uses = collect_policy_uses(p);
    FOR_EACH(use, uses) {
        uint32_t ours = id_map_get(&in_backup, policy_key(use->policy));
        uint32_t theirs = id_map_get(&in_target, policy_key(use->policy));
        if (ours == NO_ROW || theirs == NO_ROW)
            continue;
        const target_policy_row *other = target_policy_at(p->c, theirs);
        const char *difference = policy_difference(backup_policy_at(p->c, ours), other);
        if (difference || !other->primary_region)
            report_shadowed(p, use, other, difference, &f);
    }
    const char *lack = uses.count && !preview_use_list(p, list) ? preview_lacks(p, "policies") : CHECKED;
    vec_free(&uses);
    id_map_free(&in_backup);
    id_map_free(&in_target);
    return lack;
}

#define RULES(X) \
    X("placement-policy-missing", "target", COST_FAILS_LATE, NEED_TABLES | NEED_WHOLE, check_policies_exist) \
    X("placement-policy-shadowed", "target", COST_SILENT_HARM, NEED_TABLES | NEED_WHOLE, check_policies_agree)

PREVIEW_FAMILY(restore_placement, RULES);
