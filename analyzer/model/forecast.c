#include "analyzer/model/forecast.h"

#include "analyzer/model/backup_selection.h"
#include "analyzer/model/relations/claims.h"

const char *batch_outcome_name(batch_outcome outcome)
{
    static const char *const names[] = {
        [OUTCOME_SYNCED] = "synced",
        [OUTCOME_REJECTED] = "rejected",
        [OUTCOME_CANCELLED] = "cancelled",
        [OUTCOME_SKIPPED] = "skipped",
    };
    return names[outcome];
}

const char *restore_result_name(restore_result result)
{
    static const char *const names[] = {
        [RESTORE_SUCCEEDS] = "succeeds",
        [RESTORE_FAILS] = "fails",
        [RESTORE_HANGS] = "hangs",
    };
    return names[result];
}

double batch_attempt_load(const batch_attempt *attempt, int64_t submit_limit, int64_t update_limit)
{
    double at_submit = (double)attempt->submit_bytes / (double)submit_limit;
    double at_update = (double)attempt->update_bytes / (double)update_limit;
    return MAX_OF(at_submit, at_update);
}

void forecast_put_safe_batch_size(const restore_forecast *forecast, json_writer *w, const char *key)
{
    if (forecast->safe_batch_size == EVERY_SIZE_IS_SAFE)
        json_put_null(w, key);
    else
        json_put_int(w, key, forecast->safe_batch_size);
}

void restore_trace_free(restore_trace *trace)
{
    vec_free(&trace->tables);
    vec_free(&trace->attempts);
    vec_free(&trace->lost);
}

void restore_forecast_free(restore_forecast *forecast)
{
    for (size_t i = 0; i < BATCH_EVENT_COUNT; i++) {
        vec_free(&forecast->events[i].example.order);
        vec_free(&forecast->events[i].at_risk);
    }
    vec_free(&forecast->heaviest.order);
    restore_trace_free(&forecast->trace);
}

static void free_attached(void *forecast)
{
    restore_forecast_free(forecast);
    free(forecast);
}

const attachment_kind restore_forecast_kind = {free_attached};

const char *forecast_obstacle(const case_model *c)
{
    uint32_t backup = backup_selection_of(c)->backup;
    if (backup == NO_ROW)
        return "needs a backup that holds tables";
    if (!backup_at(c, backup)->is_whole)
        return NEEDS_WHOLE_BACKUP;
    if (!release_is_known(c->settings.target))
        return "needs --target, since the backup does not record its release";
    return NULL;
}

bool restore_creates_no_table(const case_model *c)
{
    return backup_at(c, backup_selection_of(c)->backup)->kind == BACKUP_INCREMENTAL ||
           claim_flag(c, "br.no-schema", false);
}
