/* Incremental backups that do not follow on from the one before. BR never compares them. */
#include "analyzer/model/recovery.h"
#include "analyzer/rules/family.h"
#include "formats/base/moment.h"

#include <inttypes.h>

#define RULE "incremental-chain-gap"

static void report_break(const case_model *c, const backup_row *b, const backup_row *previous, result *out)
{
    const char *path = backup_path(c, b);
    const char *previous_path = backup_path(c, previous);
    bool is_foreign = !backups_share_cluster(b, previous);
    bool is_gap = previous->end_ts < b->start_ts;
    finding *f =
        finding_add(out, RULE, SEV_ERROR, CERTAINTY_OBSERVED,
                    "%s does not follow on from %s: %s. BR does not notice, and reports success.", path, previous_path,
                    is_foreign ? "they come from different clusters"
                    : is_gap   ? "the changes between them are in no backup here, and would be lost"
                               : "it starts before that one ends, so DDL jobs would run twice");
    f->cause = path;
    finding_evidence(f, (location){previous->input, 0}, "ends at %" PRIu64 " (%s), cluster %" PRIu64, previous->end_ts,
                     moment_text(moment_from_tso(previous->end_ts)).text, previous->cluster_id);
    finding_evidence(f, (location){b->input, 0}, "starts at %" PRIu64 " (%s), cluster %" PRIu64, b->start_ts,
                     moment_text(moment_from_tso(b->start_ts)).text, b->cluster_id);
    finding_advise(f,
                   "Find the backup of cluster %" PRIu64 " that ends at %" PRIu64
                   ", and restore it first; brlint inspect shows where each ends.",
                   b->cluster_id, b->start_ts);
    finding_advise(f, "If it is gone, restore no further than %s, and take a new full backup.", previous_path);
    json_put_text(finding_data(f, "backup"), NULL, path);
    json_put_text(finding_data(f, "previous"), NULL, previous_path);
    json_put_big(finding_data(f, "start_ts"), NULL, b->start_ts);
    json_put_big(finding_data(f, "previous_end_ts"), NULL, previous->end_ts);
}

static bool has_unplaced_backup(const case_model *c)
{
    FOR_EACH(b, backup_rows(c))
        if (b->kind == BACKUP_UNKNOWN)
            return true;
    return false;
}

static void check_chains(const case_model *c, result *out)
{
    /* A backup whose root cannot be read may be the very link that seems to be missing. */
    if (has_unplaced_backup(c)) {
        check_skip(out, RULE, NEEDS_WHOLE_BACKUP);
        return;
    }
    bool has_incremental = false;
    FOR_EACH(b, backup_rows(c)) {
        if (b->kind != BACKUP_INCREMENTAL)
            continue;
        has_incremental = true;
        const backup_row *previous = chain_previous(c, b);
        if (!previous)
            check_leave_uncleared(out, RULE, "needs every backup of the chain, from the full one on");
        else if (backup_continues(b, previous))
            check_ran(out, RULE);
        else
            report_break(c, b, previous, out);
    }
    if (backup_rows(c).count && !has_incremental)
        check_rule_out(out, RULE, "applies only to incremental backups");
}

const rule_family backup_chain_family = {
    .rules = (const rule[]){{.id = RULE, .group = "backup", .cost = COST_SILENT_HARM, .needs = NEEDS_BACKUP}, {0}},
    .check = check_chains,
};
