/* Whether the snapshot, the log and the time asked for fit together. */
#include "analyzer/model/relations/claims.h"
#include "analyzer/rules/pitr/pitr.h"

#include <inttypes.h>

short_text pitr_ts_text(uint64_t ts)
{
    short_text out;
    snprintf(out.text, sizeof out.text, "%" PRIu64 " (%.30s)", ts, moment_text(moment_from_tso(ts)).text);
    return out;
}

static void describe(const case_model *c, const point_restore *restore, finding *f)
{
    const backup_row *log = backup_at(c, restore->log->backup);
    f->cause = backup_path(c, log);
    finding_evidence(f, (location){log->input, 0}, "the log of cluster %" PRIu64 " covers %s to %s", log->cluster_id,
                     pitr_ts_text(restore->log->min_ts).text, pitr_ts_text(restore->log->max_ts).text);
    if (restore->snapshot)
        finding_evidence(f, (location){restore->snapshot->input, 0}, "a snapshot of cluster %" PRIu64 " at %s",
                         restore->snapshot->cluster_id, pitr_ts_text(restore->start_ts).text);
    json_put_big(finding_data(f, "log_min_ts"), NULL, restore->log->min_ts);
    json_put_big(finding_data(f, "log_max_ts"), NULL, restore->log->max_ts);
    json_put_big(finding_data(f, "start_ts"), NULL, restore->start_ts);
    json_put_big(finding_data(f, "restored_ts"), NULL, restore->restored_ts);
}

static finding *report_other_cluster(const case_model *c, const point_restore *restore, result *out)
{
    bool is_refused = !release_is_known(c->settings.br) || release_has(c->settings.br, POINT_RESTORE_COMPARES_CLUSTERS);
    result_rely_on(out, SETTING_BR);
    finding *f =
        finding_add(out, "pitr-cluster-mismatch", SEV_ERROR, CERTAINTY_CERTAIN,
                    "The snapshot %s and the log come from different clusters. %s", backup_path(c, restore->snapshot),
                    is_refused ? "BR refuses them." : "This BR does not notice, and mixes their data.");
    finding_advise(f, "Use a full backup of the cluster that wrote the log.");
    return f;
}

static finding *report_gap(const case_model *c, const point_restore *restore, result *out)
{
    finding *f = finding_add(out, "pitr-gap", SEV_ERROR, CERTAINTY_CERTAIN,
                             "The snapshot %s is older than the start of the log, so the changes between them are in "
                             "neither. BR refuses with \"it has gap between full backup ts\".",
                             backup_path(c, restore->snapshot));
    finding_advise(f, "Use a full backup from %s or later. If there is none, take one while the log backup runs.",
                   moment_text(moment_from_tso(restore->log->min_ts)).text);
    finding_advise(f, "To get back only the snapshot's own moment, use br restore full.");
    return f;
}

/* NULL if BR accepts the times. */
static const char *range_fault(const case_model *c, const point_restore *restore)
{
    const log_backup_row *log = restore->log;
    bool knows_end = log->data != DATA_NOT_LISTED;
    if (restore->unreadable_flag)
        return "a time must be a TSO, or a date and time with a zone, as in '2024-05-11 01:42:23+0800'";
    if (claim_value(c, "br.start-ts") && claim_value(c, "br.full-backup-storage"))
        return "--start-ts and --full-backup-storage cannot be given together";
    if (!restore->is_start_known && text_equal(claim_value(c, "br.subcommand"), "point") &&
        !claim_value(c, "br.full-backup-storage"))
        return "the command has neither --full-backup-storage nor --start-ts";
    if (restore->start_ts < log->min_ts)
        return "--start-ts lies before the start of the log";
    if (knows_end && restore->restored_ts > log->max_ts)
        return "--restored-ts lies after the log's checkpoint";
    if (restore->is_end_given && restore->restored_ts < restore->start_ts)
        return restore->is_start_known ? "--restored-ts lies before the restore's start"
                                       : "--restored-ts lies before the start of the log";
    return knows_end && restore->start_ts > log->max_ts ? "it would start after the log's checkpoint" : NULL;
}

static finding *report_range(const point_restore *restore, const char *fault, result *out)
{
    finding *f = finding_add(out, "pitr-out-of-range", SEV_ERROR, CERTAINTY_CERTAIN,
                             "BR refuses this point-in-time restore: %s.", fault);
    if (restore->unreadable_flag)
        finding_advise(f, "Correct --%s.", restore->unreadable_flag);
    else
        finding_advise(f,
                       "Start from a full backup inside the log's window, and restore to a time between that backup "
                       "and %s. brlint inspect on the backups lists the moments that they cover.",
                       pitr_ts_text(restore->log->max_ts).text);
    return f;
}

static void note_coverage(const point_restore *restore, result *out)
{
    static const char *const snapshot_rules[] = {"pitr-gap", "pitr-cluster-mismatch"};
    for (size_t i = 0; i < COUNT_OF(snapshot_rules); i++) {
        if (restore->snapshot)
            check_ran(out, snapshot_rules[i]);
        else if (restore->is_start_known)
            check_rule_out(out, snapshot_rules[i], "does not apply with --start-ts");
        else
            check_skip(out, snapshot_rules[i], "needs the full backup that the restore starts from");
    }
    if (restore->log->data == DATA_NOT_LISTED)
        check_skip(out, "pitr-out-of-range", NEEDS_WHOLE_LOG);
    else if (restore->is_start_known)
        check_ran(out, "pitr-out-of-range");
    else
        check_skip(out, "pitr-out-of-range", "needs the full backup that the restore starts from");
}

bool pitr_check_range(const case_model *c, const point_restore *restore, result *out)
{
    bool is_foreign =
        restore->snapshot && !backups_share_cluster(restore->snapshot, backup_at(c, restore->log->backup));
    bool has_gap = restore->snapshot && restore->start_ts < restore->log->min_ts;
    const char *fault = range_fault(c, restore);
    bool is_accepted = !is_foreign && !has_gap && !fault;
    if (out)
        note_coverage(restore, out);
    if (out && !is_accepted)
        describe(c, restore,
                 is_foreign ? report_other_cluster(c, restore, out)
                 : has_gap  ? report_gap(c, restore, out)
                            : report_range(restore, fault, out));
    return is_accepted;
}
