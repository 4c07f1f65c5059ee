#include "analyzer/rules/tiflash/exposure.h"

#include "analyzer/model/backup_selection.h"
#include "analyzer/model/history_view.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/model/relations/cluster_facts.h"
#include "analyzer/model/relations/log_records.h"
#include "analyzer/rules/citation.h"

#define RULE "tiflash-exposed"

typedef struct {
    release version;
    const char *source;
    location at;
    bool is_in_use, is_absent;
    VEC(table_ref) replicas;
} deployment;

static bool is_affected(release version)
{
    return release_has(version, TIFLASH_TOMBSTONES_CACHED_DATABASES);
}

static void find_release(const case_model *c, deployment *d)
{
    FOR_EACH(node, cluster_node_rows(c)) {
        d->is_in_use |= node->role == NODE_TIFLASH;
        if (node->role == NODE_TIFLASH && release_is_known(node->version) && !is_affected(d->version))
            *d = (deployment){node->version, "the cluster's nodes", node->at, .is_in_use = true};
    }
    const claim_row *claim = claim_best(c, "tiflash");
    bool outranks_nodes = claim && (claim->rank == CLAIM_OPTION || !release_is_known(d->version));
    if (outranks_nodes && release_parse(slice_of(claim->value), &d->version))
        *d = (deployment){d->version, claim->source, claim->at, .is_in_use = true};
    if (!release_is_known(d->version))
        *d = (deployment){c->settings.target, "taken to be the target's release", NOWHERE, d->is_in_use};
    d->is_in_use |= case_has_input(c, "tiflash-log") || case_has_input(c, "tiflash-metadata");
    d->is_absent = !d->is_in_use && cluster_store_list(c);
}

static void find_replicas(const case_model *c, deployment *d)
{
    FOR_EACH(replica, tiflash_replica_rows(c))
        *vec_push(&d->replicas) = (table_ref){replica->db, replica->table, replica->table_id};
    const backup_selection *selection = backup_selection_of(c);
    if (!selection || selection->backup == NO_ROW || d->is_absent)
        return;
    const backup_row *backup = backup_at(c, selection->backup);
    for (uint32_t row = backup->first_table; row < backup->first_table + backup->table_count; row++) {
        const backup_table_row *table = backup_table_at(c, row);
        if (selection->tables[row] && table->traits.tiflash_replicas)
            *vec_push(&d->replicas) = (table_ref){backup_table_database(c, table)->name, table->name, table->id};
    }
}

static finding *report_past_trigger(const case_model *c, const deployment *d, result *out)
{
    const job_row *flashback = NULL;
    const log_record_row *restore = NULL;
    FOR_EACH(job, history_of(c, CLUSTER_RESTORED)->jobs)
        if ((*job)->type == JOB_FLASHBACK_CLUSTER && job_state_succeeded((*job)->state))
            flashback = *job;
    FOR_EACH(record, log_record_rows(c))
        if (log_record_is(record, "br.schema-version"))
            restore = record;
    if (!flashback && !restore)
        return NULL;
    finding *f = finding_add(out, RULE, SEV_WARNING, CERTAINTY_POSSIBLE,
                             "%s has made TiFlash sync its whole schema, and %s then marks live databases as dropped.",
                             restore ? "`br restore point`" : "FLASHBACK CLUSTER", release_text(d->version).text);
    cite_record(f, restore);
    if (flashback) {
        finding_job(f, flashback->id);
        cite_job(c, f, flashback);
    }
    finding_advise(f, "Hold GC, then run brlint on tiflash.log and the metadata folder of each node:");
    finding_command(f, "SET GLOBAL tidb_gc_life_time = '720h';");
    return f;
}

static finding *report(const case_model *c, const deployment *d, bool is_harmed, result *out)
{
    short_text version = release_text(d->version);
    bool is_planned = c->settings.phase == PHASE_BEFORE && text_equal(claim_value(c, "br.subcommand"), "point");
    if (is_planned && d->replicas.count)
        return finding_add(
            out, RULE, SEV_ERROR, CERTAINTY_CERTAIN,
            "`br restore point` makes TiFlash sync its whole schema, and %s then marks live databases as "
            "dropped: GC deletes the replicas of %s some minutes later.",
            version.text, human_count(d->replicas.count, "table").text);
    if (is_planned)
        return finding_add(
            out, RULE, SEV_WARNING, CERTAINTY_POSSIBLE,
            "`br restore point` makes TiFlash sync its whole schema, and %s then marks every database as "
            "dropped. No input shows a replica yet, but GC would delete any that they get.",
            version.text);
    finding *f = is_harmed ? NULL : report_past_trigger(c, d, out);
    if (f || is_harmed)
        return f;
    return finding_add(
        out, RULE, SEV_NOTE, CERTAINTY_POSSIBLE,
        "TiFlash %s would mark live databases as dropped after FLASHBACK CLUSTER or `br restore point`%s.",
        version.text, release_has(d->version, TIFLASH_MISREADS_MISSING_DIFF) ? ", or on a missing schema diff" : "");
}

void tiflash_check_exposure(const case_model *c, bool is_harmed, result *out)
{
    deployment d = {0};
    find_release(c, &d);
    find_replicas(c, &d);
    bool has_tiflash = d.is_in_use || d.replicas.count;
    bool has_trigger = text_equal(claim_value(c, "br.subcommand"), "point");
    FOR_EACH(job, history_of(c, CLUSTER_RESTORED)->jobs)
        has_trigger |= (*job)->type == JOB_FLASHBACK_CLUSTER;
    if (has_tiflash && release_is_known(d.version))
        result_assume(out, "tiflash", release_text(d.version).text, d.source);
    if (d.is_absent || (release_is_known(d.version) && (has_tiflash || !is_affected(d.version)) && !is_harmed))
        check_ran(out, RULE);

    /* A replica in a backup alone does not show that the target has TiFlash. */
    bool matters = d.is_in_use || tiflash_replica_rows(c).count || (has_trigger && !d.is_absent && d.replicas.count);
    finding *f = matters && is_affected(d.version) ? report(c, &d, is_harmed, out) : NULL;
    if (f) {
        FOR_EACH(table, d.replicas)
            if (f->severity != SEV_NOTE)
                finding_table(f, table->db, table->name, table->id);
        finding_evidence(f, d.at, "TiFlash is %s: %s", release_text(d.version).text, d.source);
        finding_advise(f, "Upgrade TiFlash to %s%s.",
                       release_text(release_next_change(d.version, TIFLASH_TOMBSTONES_CACHED_DATABASES)).text,
                       f->severity == SEV_ERROR ? " before the restore" : "");
    }
    vec_free(&d.replicas);
}
