/* Changefeeds and log backup tasks, which would miss what a restore writes. */
#include "analyzer/model/relations/changefeeds.h"
#include "analyzer/rules/restore/preview.h"

#define CHANGEFEED_LIST_KIND "cdc-changefeeds"

/* A log also shows changefeeds, but not that they still exist. */
static bool is_present(const preview *p, const changefeed_row *feed)
{
    const input_row *input = input_at(p->c, feed->at.input);
    return text_equal(input->kind, CHANGEFEED_LIST_KIND) && !input->is_downstream &&
           !text_equal(feed->state, "removed");
}

static bool br_objects(const preview *p, const changefeed_row *feed)
{
    if (!br_does(p, BR_REFUSES_LAGGING_CHANGEFEED))
        return br_does(p, BR_REFUSES_ANY_CHANGEFEED);
    return !text_equal(feed->state, "finished") && MAX_OF(feed->checkpoint_ts, feed->start_ts) < p->backup->end_ts;
}

static finding *report_changefeeds(preview *p, bool refuses)
{
    finding *f =
        refuses ? preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN,
                                 "BR %s refuses to restore while the target has %s, even a paused one.",
                                 release_text(p->br).text,
                                 br_does(p, BR_REFUSES_LAGGING_CHANGEFEED)
                                     ? "a changefeed whose checkpoint is older than the backup"
                                     : "a changefeed")
                : preview_report(
                      p, SEV_WARNING, CERTAINTY_POSSIBLE,
                      "The target has a changefeed. BR goes ahead, and the restored rows never reach its downstream.");
    finding_advise(f, "Remove it, restore on both sides, then create it again:");
    return f;
}

static void list_changefeed(finding *f, const changefeed_row *feed, id_map *listed)
{
    int64_t key = (int64_t)hash_pointers(feed->space, feed->id);
    if (id_map_get(listed, key) != NO_ROW)
        return;
    id_map_set(listed, key, 0);
    const char *id = feed->id ? feed->id : "ID";
    bool is_default = !feed->space || text_equal(feed->space, "default");
    finding_evidence(f, feed->at, "%s is %s%s%s", id, feed->state ? feed->state : "present",
                     feed->checkpoint_ts ? ", at " : "",
                     feed->checkpoint_ts ? moment_text(moment_from_tso(feed->checkpoint_ts)).text : "");
    finding_command(f, "cdc cli changefeed remove --changefeed-id %s%s%s", quote_shell(f->memory, id),
                    is_default ? "" : " --namespace ", is_default ? "" : quote_shell(f->memory, feed->space));
}

static const char *check_changefeeds(preview *p)
{
    if (!case_has_input(p->c, CHANGEFEED_LIST_KIND))
        return "the output of `cdc cli changefeed list`";
    p->saw_partial_input |= case_has_partial_input(p->c, CHANGEFEED_LIST_KIND);
    bool br_checks = p->plan.checks_requirements || br_does(p, BR_ALWAYS_CHECKS_CHANGEFEEDS);
    bool has_a_check = br_does(p, BR_REFUSES_ANY_CHANGEFEED) || br_does(p, BR_REFUSES_LAGGING_CHANGEFEED);
    finding *f = NULL;
    id_map listed = {0};
    FOR_EACH(feed, changefeed_rows(p->c)) {
        if (!is_present(p, feed) || !(has_a_check ? br_objects(p, feed) : !text_equal(feed->state, "finished")))
            continue;
        f = f ? f : report_changefeeds(p, br_checks && has_a_check);
        list_changefeed(f, feed, &listed);
    }
    id_map_free(&listed);
    return CHECKED;
}

static bool may_run_beside_task(const preview *p)
{
    const char *method = claim_value(p->c, "br.crypter.method");
    bool is_encrypted =
        (p->backup && p->backup->encryption) || (method && !slice_is_nocase(slice_of(method), "plaintext"));
    return br_does(p, BR_RESTORES_BESIDE_LOG_BACKUP) &&
           (p->plan.subcommand == RESTORE_POINT || (p->plan.is_filtered && !is_encrypted));
}

static const char *check_log_tasks(preview *p)
{
    if (!br_does(p, BR_REFUSES_LOG_BACKUP_TASK) || p->plan.subcommand > RESTORE_POINT || may_run_beside_task(p))
        return MOOT;
    const fact_list_row *list = preview_use_list(p, fact_list_find(p->c, TOPIC_LOG_TASKS));
    if (!list)
        return "the output of `br log status`";
    finding *f = NULL;
    FOR_EACH(task, log_task_rows(p->c)) {
        if (task->at.input != list->at.input)
            continue;
        if (!f) {
            f = preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN,
                               "BR %s refuses this restore while the target has a log backup task, even a paused one.",
                               release_text(p->br).text);
            finding_advise(f, "Stop it. Afterwards start a new task, and take a new full backup.");
        }
        finding_evidence(f, task->at, "task %s", task->name);
        finding_command(f, "br log stop --task-name %s", quote_shell(f->memory, task->name));
    }
    return CHECKED;
}

#define RULES(X) \
    X("changefeed-present", "target", COST_FAILS_AT_ONCE, NEED_TABLES, check_changefeeds) \
    X("log-backup-running", "target", COST_FAILS_AT_ONCE, 0, check_log_tasks)

PREVIEW_FAMILY(restore_tasks, RULES);
