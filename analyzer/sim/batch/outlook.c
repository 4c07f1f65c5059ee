#include "analyzer/sim/batch/outlook.h"

job_paths job_possible_paths(const batch_plan *plan, const job_range *range)
{
    const int64_t *submit = range->bytes[WRITE_SUBMIT];
    const int64_t *update = range->bytes[WRITE_UPDATE];
    bool submitted = submit[SIDE_LOW] <= plan->limit[WRITE_SUBMIT];

    return (job_paths){
        .rejected = submit[SIDE_HIGH] > plan->limit[WRITE_SUBMIT],
        .cancelled = submitted && update[SIDE_HIGH] > plan->limit[WRITE_UPDATE],
        .synced = submitted && update[SIDE_LOW] <= plan->limit[WRITE_UPDATE],
    };
}

batch_event cancellation_event(const batch_rules *rules)
{
    return rules->commits_cancelled ? BATCH_LOSES_HISTORY : BATCH_CANCELLED_JOB;
}

static bool can_split(const batch_rules *rules, uint32_t count)
{
    return rules->splits && count > 1;
}

static bool retries_cancelled(const batch_rules *rules)
{
    return !rules->commits_cancelled && !rules->cancelled_blocks;
}

bool job_may_submit_halves(const batch_rules *rules, job_paths paths, uint32_t count)
{
    return can_split(rules, count) && (paths.rejected || (paths.cancelled && retries_cancelled(rules)));
}

static outlook with_event(outlook o, batch_event event)
{
    return (outlook){o.may | EVENT_BIT(event), o.must | EVENT_BIT(event)};
}

static outlook either(outlook a, outlook b)
{
    return (outlook){a.may | b.may, a.must & b.must};
}

/* What follows error 8025. */
static outlook after_refusal(const batch_rules *rules, uint32_t count, outlook halves)
{
    return can_split(rules, count) ? with_event(halves, BATCH_SPLITS) : with_event((outlook){0}, BATCH_FAILS);
}

static outlook after_cancellation(const batch_rules *rules, uint32_t count, outlook halves)
{
    if (rules->commits_cancelled)
        halves = (outlook){0};
    else if (rules->cancelled_blocks)
        halves = with_event((outlook){0}, BATCH_HANGS);
    return with_event(after_refusal(rules, count, halves), cancellation_event(rules));
}

outlook job_outlook(const batch_rules *rules, job_paths paths, uint32_t count, outlook halves)
{
    outlook result = {.must = paths.synced ? 0 : ALL_EVENTS};

    if (paths.rejected)
        result = either(result, after_refusal(rules, count, halves));
    if (paths.cancelled)
        result = either(result, after_cancellation(rules, count, halves));
    return result;
}

outlook outlook_in_turn(outlook first, outlook second)
{
    event_set stops = first.may & FATAL_EVENTS;

    if (first.must & FATAL_EVENTS)
        return first;
    /* If only one event can keep `second` from running, that event happens either way. */
    if (stops)
        second.must &= stops == FATAL_EVENTS ? 0 : stops;
    return (outlook){first.may | second.may, first.must | second.must};
}
