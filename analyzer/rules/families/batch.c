/* Predictions about BR's batch table creation. The same ids are reported from logs once the restore has run. */
#include "analyzer/model/backup_selection.h"
#include "analyzer/model/drainer.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/rules/batch/remedy.h"
#include "analyzer/rules/family.h"

#define HEADROOM_RULE "batch-headroom"
#define BATCH_RULE(id_, cost_) \
    { \
        .id = (id_), .group = "batch", .cost = (cost_), .needs = NEEDS_BACKUP, .uses_target = true \
    }

/* By batch_event, and then the gate. */
static const rule batch_rules[] = {
    [BATCH_SPLITS] = BATCH_RULE("batch-split", COST_ADVICE),
    [BATCH_CANCELLED_JOB] = BATCH_RULE("batch-cancelled-job", COST_ADVICE),
    [BATCH_LOSES_HISTORY] = BATCH_RULE("batch-loses-history", COST_SILENT_HARM),
    [BATCH_FAILS] = BATCH_RULE("batch-restore-fails", COST_FAILS_LATE),
    [BATCH_HANGS] = BATCH_RULE("batch-blocks-ddl", COST_FAILS_LATE),
    [BATCH_EVENT_COUNT] = {.id = HEADROOM_RULE, .group = "batch", .needs = NEEDS_BACKUP, .uses_target = true},
    {0},
};

static severity severity_of(const case_model *c, batch_event e, event_chance chance)
{
    severity level = SEV_ERROR;
    if (e == BATCH_SPLITS || e == BATCH_CANCELLED_JOB)
        level = SEV_NOTE;
    else if (e == BATCH_LOSES_HISTORY)
        level = lost_history_severity(c, 0);
    return chance < CHANCE_SAMPLED ? MIN_OF(level, SEV_WARNING) : level;
}

static void put_consequence(const case_model *c, const event_forecast *event, batch_event e, buf *text)
{
    const char *will = event->chance == CHANCE_CERTAIN ? "will" : "may";
    short_text target = release_text(c->settings.target);
    bool splits = release_has(c->settings.br, BR_SPLITS_BATCH);

    if (e == BATCH_SPLITS)
        buf_printf(text, "A batch of tables %s be too large for one DDL job, and BR then splits it.", will);
    else if (e == BATCH_CANCELLED_JOB)
        buf_printf(text,
                   "DDL history %s get cancelled create jobs. TiDB %s rolls their tables back, so no history is lost.",
                   will, target.text);
    else if (e == BATCH_HANGS)
        buf_printf(text,
                   "The restore %s hang: on TiDB %s, a create job that is cancelled as too large blocks every later "
                   "job for its tables.",
                   will, target.text);
    else if (e == BATCH_FAILS)
        buf_printf(text, "The restore %s fail with error 8025, \"entry too large\": %s.", will,
                   splits ? "a job is too large even with one table left in it"
                          : "a job is too large, and this BR does not split it");
    else
        buf_printf(text,
                   "DDL history %s lose tables: TiDB %s creates them, but files their job as cancelled, so a drainer "
                   "never learns of them.",
                   will, target.text);
    if (e == BATCH_LOSES_HISTORY && event->example.lost_count)
        buf_printf(text, " The worst order found loses %s.", human_count(event->example.lost_count, "table").text);
}

static double share_of(const restore_forecast *forecast, const event_forecast *event)
{
    return event->chance == CHANCE_CERTAIN ? 1 : (double)event->hits / forecast->samples;
}

static void put_likelihood(const restore_forecast *forecast, const event_forecast *event, buf *text)
{
    if (event->chance == CHANCE_UNDECIDED)
        buf_put_text(text, " No table order was found that does this, but it could not be ruled out.");
    else if (event->chance == CHANCE_RARE)
        buf_printf(text, " It takes a rare table order: none of %s random ones did this.",
                   human_number(forecast->samples).text);
    else if (event->chance == CHANCE_SAMPLED && !forecast->one_order)
        buf_printf(text, " BR's table order is random: %s of %s sampled orders do this.",
                   human_number(event->hits).text, human_number(forecast->samples).text);
    else if (!forecast->one_order)
        buf_put_text(text, " This holds in every table order.");

    if (event->borderline || (event->chance == CHANCE_SAMPLED && forecast->one_order))
        buf_put_text(text, " The size is too near the limit to tell which side it is on.");
    if (forecast->stopped_short && event->chance != CHANCE_CERTAIN)
        buf_put_text(text, " The search stopped short, at its bound.");
}

static void put_order(const case_model *c, const table_rows *order, json_writer *w)
{
    buf name = {0};

    if (!order->count) {
        json_put_null(w, NULL);
        return;
    }
    json_begin_array(w, NULL);
    FOR_EACH(row, *order) {
        const backup_table_row *table = backup_table_at(c, *row);
        name.len = 0;
        buf_put_text(&name, backup_table_database(c, table)->name);
        buf_put_byte(&name, '.');
        buf_put_text(&name, table->name);
        json_put_slice(w, NULL, buf_slice(&name));
    }
    json_end_array(w);
    buf_free(&name);
}

/* Adds the evidence and the data that every prediction has. */
static void show_example(const case_model *c, const restore_forecast *forecast, const order_example *shown, finding *f)
{
    forecast_put_safe_batch_size(forecast, finding_data(f, "safe_batch_size"), NULL);
    put_order(c, &shown->order, finding_data(f, "order"));
    if (!shown->batch.count)
        return;

    const backup_table_row *first = backup_table_at(c, shown->table);
    const char *db = backup_table_database(c, first)->name;
    location at = {backup_at(c, backup_selection_of(c)->backup)->input, 0};
    double submit_load = batch_attempt_load(&shown->batch, forecast->submit_limit, INT64_MAX);
    bool at_submit = submit_load >= batch_attempt_load(&shown->batch, forecast->submit_limit, forecast->update_limit);
    const char *subject = shown->batch.count == 1
                              ? arena_printf(f->memory, "%s.%s", db, first->name)
                              : arena_printf(f->memory, "%s of %s", human_count(shown->batch.count, "table").text, db);

    finding_evidence(f, at, "a job for %s is %s bytes at %s; the limit is %s", subject,
                     human_number((uint64_t)(at_submit ? shown->batch.submit_bytes : shown->batch.update_bytes)).text,
                     at_submit ? "submit" : "update",
                     human_number((uint64_t)(at_submit ? forecast->submit_limit : forecast->update_limit)).text);
}

static void add_table(const case_model *c, uint32_t row, finding *f)
{
    const backup_table_row *table = backup_table_at(c, row);
    finding_table(f, backup_table_database(c, table)->name, table->name, table->id);
}

static void predict_event(const case_model *c, const restore_forecast *forecast, batch_event e, result *out)
{
    const event_forecast *event = &forecast->events[e];
    buf message = {0};

    check_ran(out, batch_rules[e].id);
    if (event->chance == CHANCE_RULED_OUT)
        return;
    if (e == BATCH_LOSES_HISTORY)
        result_rely_on(out, SETTING_DRAINER);

    put_consequence(c, event, e, &message);
    put_likelihood(forecast, event, &message);
    finding *f =
        finding_add(out, batch_rules[e].id, severity_of(c, e, event->chance),
                    event->chance == CHANCE_CERTAIN ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE, "%s", buf_text(&message));
    buf_free(&message);

    FOR_EACH(row, event->at_risk)
        add_table(c, *row, f);
    show_example(c, forecast, &event->example, f);
    json_put_real(finding_data(f, "share"), NULL, share_of(forecast, event));
    json_put_int(finding_data(f, "sampled_orders"), NULL, forecast->samples);
    json_put_bool(finding_data(f, "stopped_short"), NULL, forecast->stopped_short);
    json_put_bool(finding_data(f, "borderline"), NULL, event->borderline);
    json_put_known_int(finding_data(f, "safe_txn_entry_size_limit"), NULL, forecast->sufficient_limit);
    batch_advise(c, forecast, e, f);
}

static void check_headroom(const case_model *c, const restore_forecast *forecast, result *out)
{
    const char *claimed = claim_value(c, "min-headroom");
    if (!claimed) {
        check_rule_out(out, HEADROOM_RULE, "applies only with --min-headroom");
        return;
    }

    const order_example *heaviest = &forecast->heaviest;
    double wanted = strtod(claimed, NULL);
    double headroom = 100 * (1 - batch_attempt_load(&heaviest->batch, forecast->submit_limit, forecast->update_limit));
    check_ran(out, HEADROOM_RULE);
    if (headroom >= wanted)
        return;

    finding *f =
        finding_add(out, HEADROOM_RULE, SEV_ERROR, forecast->one_order ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                    "The largest batch is %.1f%% %s the entry size limit, and --min-headroom asks for %g%% under it.",
                    headroom < 0 ? -headroom : headroom, headroom < 0 ? "over" : "under", wanted);
    show_example(c, forecast, heaviest, f);
    json_put_real(finding_data(f, "headroom_percent"), NULL, headroom);
    json_put_real(finding_data(f, "min_headroom_percent"), NULL, wanted);
    batch_advise_on_headroom(forecast, (100 - wanted) / (100 - headroom), f);
}

/* Says why there is no prediction, unless that is only for want of a backup. */
static void explain_silence(const case_model *c, const char *id, result *out)
{
    uint32_t backup = backup_selection_of(c)->backup;

    if (backup == NO_ROW)
        return;
    if (c->settings.phase == PHASE_AFTER)
        check_rule_out(out, id, "applies only before a restore");
    else if (!backup_at(c, backup)->is_whole)
        check_leave_uncleared(out, id, "%s", forecast_obstacle(c));
    else if (forecast_obstacle(c))
        check_skip(out, id, "%s", forecast_obstacle(c));
    else
        check_rule_out(out, id, "this restore finds its tables in the target, and creates none in batches");
}

static void check_batches(const case_model *c, result *out)
{
    static const setting_id used[] = {SETTING_TARGET,           SETTING_BR,      SETTING_PHASE, SETTING_DDL_BATCH_SIZE,
                                      SETTING_ENTRY_SIZE_LIMIT, SETTING_FIRST_ID};
    const restore_forecast *forecast = restore_forecast_of(c);

    if (!forecast || restore_creates_no_table(c)) {
        for (const rule *r = batch_rules; r->id; r++)
            explain_silence(c, r->id, out);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(used); i++)
        result_rely_on(out, used[i]);
    for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++)
        predict_event(c, forecast, e, out);
    check_headroom(c, forecast, out);
}

const rule_family batch_family = {.rules = batch_rules, .check = check_batches};
