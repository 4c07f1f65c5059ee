#include "analyzer/rules/drainer/recovery.h"

#include "analyzer/model/drainer.h"
#include "analyzer/model/relations/cluster_facts.h"
#include "analyzer/model/relations/drainer_checkpoints.h"

#include <inttypes.h>

static drainer_checkpoint_row newest_checkpoint(const case_model *c)
{
    drainer_checkpoint_row newest = {NOWHERE, 0};
    FOR_EACH(checkpoint, drainer_checkpoint_rows(c))
        if (checkpoint->ts > newest.ts)
            newest = *checkpoint;
    FOR_EACH(node, cluster_node_rows(c))
        if (node->role == NODE_DRAINER && node->checkpoint_ts > newest.ts)
            newest = (drainer_checkpoint_row){node->at, node->checkpoint_ts};
    return newest;
}

static moment gc_safe_point(const case_model *c, finding *f)
{
    const cluster_fact_row *fact = cluster_fact_find(c, "tikv_gc_safe_point", false);
    slice text = slice_of(fact ? fact->value : NULL);
    zoned_moment point;
    if (!fact || !moment_take(&text, &point))
        return 0;
    finding_evidence(f, fact->at, "tikv_gc_safe_point is %s", fact->value);
    json_put_text(finding_data(f, "gc_safe_point"), NULL, moment_iso(point.when).text);
    return point.when;
}

typedef enum { CHECKPOINT_IN_DOUBT, CHECKPOINT_KEPT, CHECKPOINT_COLLECTED } checkpoint_fate;

static checkpoint_fate advise_on_gc(const case_model *c, finding *f)
{
    drainer_checkpoint_row checkpoint = newest_checkpoint(c);
    const char *subject = "The drainer's checkpoint";
    if (checkpoint.ts) {
        subject = arena_printf(f->memory, "The drainer's checkpoint, %" PRIu64 " (%s),", checkpoint.ts,
                               moment_text(moment_from_tso(checkpoint.ts)).text);
        finding_evidence(f, checkpoint.at, "the drainer's checkpoint is %" PRIu64, checkpoint.ts);
        json_put_big(finding_data(f, "checkpoint"), NULL, checkpoint.ts);
    }
    moment safe_point = gc_safe_point(c, f);
    checkpoint_fate fate = CHECKPOINT_IN_DOUBT;
    if (checkpoint.ts && safe_point) {
        fate = moment_from_tso(checkpoint.ts) < safe_point ? CHECKPOINT_COLLECTED : CHECKPOINT_KEPT;
        json_put_bool(finding_data(f, "checkpoint_is_collected"), NULL, fate == CHECKPOINT_COLLECTED);
        finding_advise(f, "%s is %s the GC safe point, %s. Hold GC now:", subject,
                       fate == CHECKPOINT_KEPT ? "still ahead of" : "already collected: it lies behind",
                       moment_text(safe_point).text);
    } else {
        finding_advise(f, "%s must not lie behind the GC safe point. Compare them, and hold GC now:", subject);
        if (!checkpoint.ts)
            finding_command(f, "SHOW DRAINER STATUS;");
        finding_command(f, "SELECT variable_value FROM mysql.tidb WHERE variable_name = 'tikv_gc_safe_point';");
    }
    finding_command(f, "SET GLOBAL tidb_gc_life_time = '720h';");
    return fate;
}

static void advise_reseeding(finding *f, checkpoint_fate fate)
{
    finding_advise(f,
                   "%s the downstream: copy the upstream as of one TSO (Dumpling's --snapshot, or a backup's "
                   "BackupTS), remove the drainer's saved checkpoint, and at the top of drainer.toml set:",
                   fate == CHECKPOINT_COLLECTED ? "Reseed" : "Only if the checkpoint is already collected, reseed");
    finding_command(f, "initial-commit-ts = TSO_OF_THE_COPY");
}

/* The release that no longer stops for this reason; unknown if an upgrade does not help. */
static release release_that_passes(release drainer, drainer_halt halt)
{
    bool is_resource_group = halt.type >= JOB_CREATE_RESOURCE_GROUP && halt.type <= JOB_DROP_RESOURCE_GROUP;
    behaviour needed = halt.type == JOB_CREATE_TABLES ? DRAINER_KNOWS_CREATE_TABLES : DRAINER_SKIPS_RESOURCE_GROUPS;
    if (halt.cause == STOP_NO_QUERY)
        return release_has(drainer, DRAINER_NEEDS_QUERY_TEXT) ? release_next_change(drainer, DRAINER_NEEDS_QUERY_TEXT)
                                                              : (release){0};
    if (halt.cause == STOP_SYSTEM_TABLE)
        needed = job_type_creates_tables(halt.type) ? DRAINER_KNOWS_MYSQL_DATABASE : DRAINER_SKIPS_RESERVED_TABLES;
    else if (halt.cause != STOP_NO_TABLE || !(is_resource_group || halt.type == JOB_CREATE_TABLES))
        return (release){0};
    return release_has(drainer, needed) ? (release){0} : release_next_change(drainer, needed);
}

/* A job that the drainer cannot apply at all is met again in the binlog, whatever schema it starts from. */
static void advise_skipping(finding *f, drainer_halt halt)
{
    finding_advise(f,
                   "If the checkpoint lies before job %" PRId64 ", the drainer meets it again in the binlog. Apply it "
                   "downstream by hand, add the commit ts on the drainer's \"start query job\" line to "
                   "ignore-txn-commit-ts, and restart the drainer once more when it has passed it.",
                   halt.job_id);
}

void recovery_advise(const case_model *c, finding *f, drainer_halt halt)
{
    if (c->settings.drainer_use == DRAINER_NONE) {
        finding_advise(f, "Run brlint without --drainer none for the steps that restart it.");
        return;
    }
    release fixed = release_that_passes(c->settings.drainer, halt);
    if (release_is_known(fixed)) {
        finding_advise(f, "Upgrade the drainer to %s, which gets past this job.", release_text(fixed).text);
        return;
    }
    if (!halt.has_stopped && halt.cause == STOP_LOST_OBJECT)
        finding_advise(f, "If the drainer is still running, do not ALTER, DROP or write to any lost table.");
    checkpoint_fate fate = advise_on_gc(c, f);
    if (fate == CHECKPOINT_COLLECTED)
        advise_reseeding(f, fate);
    drainer_advise_snapshot(c, f);
    if (halt.cause == STOP_NO_TABLE || halt.type == JOB_PARTITION_BY || halt.type == JOB_REMOVE_PARTITIONING)
        advise_skipping(f, halt);
    if (fate == CHECKPOINT_IN_DOUBT)
        advise_reseeding(f, fate);
    finding_advise(f, "Filters do not help: the drainer looks a table up before it applies them. Put tidb_gc_life_time "
                      "back once it has caught up.");
}
