/* Log backups, and `br restore point` from them. */
#include "analyzer/model/relations/claims.h"
#include "analyzer/rules/family.h"
#include "analyzer/rules/pitr/pitr.h"

#define NEEDS_LOG_BACKUP "a log backup"

static const char *const predictions[] = {"pitr-gap", "pitr-out-of-range", "pitr-cluster-mismatch",
                                          "pitr-loses-history"};

/* Of several logs, the restore needs only one. So one that BR would accept goes first, and then the newest. */
static point_restore choose_restore(const case_model *c)
{
    point_restore best = {0};
    int best_rank = 0;
    FOR_EACH(log, log_backup_rows(c)) {
        point_restore restore = point_restore_of(c, log);
        int rank = 2 * backup_is_named_by_command(c, backup_at(c, log->backup)) + pitr_check_range(c, &restore, NULL);
        if (!best.log || rank > best_rank || (rank == best_rank && log->max_ts > best.log->max_ts)) {
            best = restore;
            best_rank = rank;
        }
    }
    return best;
}

static void rule_out_predictions(result *out, const char *reason)
{
    for (size_t i = 0; i < COUNT_OF(predictions); i++)
        check_rule_out(out, predictions[i], "%s", reason);
}

static void predict(const case_model *c, const point_restore *restore, result *out)
{
    const char *subcommand = claim_value(c, "br.subcommand");
    if (c->settings.phase == PHASE_AFTER) {
        rule_out_predictions(out, "applies only before a restore");
    } else if (subcommand && !text_equal(subcommand, "point")) {
        rule_out_predictions(out, "applies only to br restore point");
    } else {
        if (restore->snapshot)
            result_assume(out, "pitr-snapshot", backup_path(c, restore->snapshot),
                          backup_is_named_by_command(c, restore->snapshot) ? "BR's command"
                                                                           : "the newest that fits the log");
        if (!restore->is_end_given)
            result_assume(out, "restored-ts", pitr_ts_text(restore->restored_ts).text,
                          "the log's checkpoint, as for BR");
        if (pitr_check_range(c, restore, out))
            pitr_check_history(c, restore, out);
        else
            check_skip(out, "pitr-loses-history", "needs a restore that BR accepts");
    }
}

static void check_point_restore(const case_model *c, result *out)
{
    point_restore chosen = choose_restore(c);
    if (!chosen.log)
        return;
    predict(c, &chosen, out);
    FOR_EACH(log, log_backup_rows(c)) {
        point_restore whole_window = {.log = log, .start_ts = log->min_ts, .restored_ts = log->max_ts};
        bool is_chosen = log == chosen.log && pitr_check_range(c, &chosen, NULL);
        pitr_check_files(c, is_chosen ? &chosen : &whole_window, out);
    }
}

const rule_family point_restore_family = {
    .rules =
        (const rule[]){
            {.id = "pitr-gap", .group = "pitr", .cost = COST_FAILS_AT_ONCE, .needs = NEEDS_LOG_BACKUP},
            {.id = "pitr-out-of-range", .group = "pitr", .cost = COST_FAILS_AT_ONCE, .needs = NEEDS_LOG_BACKUP},
            {.id = "pitr-cluster-mismatch", .group = "pitr", .cost = COST_FAILS_AT_ONCE, .needs = NEEDS_LOG_BACKUP},
            {.id = "pitr-file-missing", .group = "pitr", .cost = COST_FAILS_LATE, .needs = NEEDS_LOG_BACKUP},
            {.id = "pitr-loses-history", .group = "pitr", .cost = COST_SILENT_HARM, .needs = NEEDS_LOG_BACKUP},
            {0},
        },
    .check = check_point_restore,
};
