#include "analyzer/sim/batch/search.h"

#include "analyzer/sim/batch/trace.h"

enum {
    SEED = 43725,
    /* A database that nothing can happen to only shifts the others within their slices. So many do that as well as
       more. */
    MOST_SAFE_DATABASES_SHUFFLED = 1024,
    FEWEST_SAMPLES = 8,
    MOST_ORDERS_TRIED = 9 * 8 * 7 * 6 * 5 * 4 * 3 * 2,
};

void search_open(order_search *s, const batch_plan *plan, const survey *bounds)
{
    *s = (order_search){.plan = plan, .survey = bounds};
    judge_open(&s->judge, plan);
}

void search_close(order_search *s)
{
    for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++)
        free(s->witnesses[e].order);
    judge_close(&s->judge);
}

event_set search_missing(const order_search *s, witness_strength strength)
{
    event_set missing = 0;
    for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++)
        if (s->witnesses[e].strength < strength)
            missing |= EVENT_BIT(e);
    return missing & s->survey->outlook.may;
}

static void keep_if_better(order_search *s, witness *w, witness_strength strength, const uint32_t *order)
{
    if (strength < w->strength || (strength == w->strength && s->judge.cancelled_tables <= w->cancelled_tables))
        return;
    if (!w->order)
        w->order = NEW_ARRAY(uint32_t, s->plan->table_count);
    memcpy(w->order, order, s->plan->table_count * sizeof *order);
    w->strength = strength;
    w->cancelled_tables = s->judge.cancelled_tables;
}

outlook search_try(order_search *s, const uint32_t *order)
{
    s->judge.cancelled_tables = 0;
    s->budget -= s->plan->table_count;

    outlook seen = judge_order(&s->judge, order);
    event_set shown = seen.must;
    if (seen.may & ~seen.must & search_missing(s, WITNESS_SHOWN)) {
        restore_trace trace;
        shown = batch_trace(s->plan, order, &trace);
        restore_trace_free(&trace);
    }
    for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++)
        if (seen.may & s->survey->outlook.may & EVENT_BIT(e))
            keep_if_better(s, &s->witnesses[e], shown & EVENT_BIT(e) ? WITNESS_SHOWN : WITNESS_BORDERLINE, order);
    return seen;
}

/* Moves to the front the databases whose place matters, and returns how many. */
static uint32_t choose_databases(const order_search *s, arrangement *a, random_source *random)
{
    uint32_t chosen = 0;
    uint32_t safe = 0;

    order_shuffle(a->databases, s->plan->database_count, random);
    for (uint32_t i = 0; i < s->plan->database_count; i++) {
        uint32_t db = a->databases[i];
        bool shifts = s->plan->databases[db].count % s->plan->batch_size != 0;
        if (s->survey->risky[db] || (shifts && safe++ < MOST_SAFE_DATABASES_SHUFFLED)) {
            a->databases[i] = a->databases[chosen];
            a->databases[chosen++] = db;
        }
    }
    return chosen;
}

/* Draws a new order, and returns what may happen in it. */
static event_set sample(order_search *s, arrangement *a, uint32_t database_count, random_source *random)
{
    event_set events = 0;
    uint64_t position = 0;

    s->judge.cancelled_tables = 0;
    s->budget -= database_count;
    order_shuffle(a->databases, database_count, random);
    for (uint32_t i = 0; i < database_count; i++) {
        const plan_database *db = &s->plan->databases[a->databases[i]];
        if (s->survey->risky[a->databases[i]]) {
            uint32_t *tables = a->within + db->first;
            order_shuffle(tables, db->count, random);
            events |= judge_stretch(&s->judge, tables, db->count, (uint32_t)(position % s->plan->batch_size)).may;
            s->budget -= db->count;
        }
        position += db->count;
    }
    return events & s->survey->outlook.may;
}

void search_at_random(order_search *s)
{
    random_source random = {SEED};
    uint64_t most_cancelled = 0;
    arrangement a;

    arrangement_open(&a, s->plan);
    uint32_t database_count = choose_databases(s, &a, &random);
    s->budget = BATCH_SEARCH_BUDGET;
    for (; s->samples < BATCH_SAMPLES && (s->budget > 0 || s->samples < FEWEST_SAMPLES); s->samples++) {
        event_set events = sample(s, &a, database_count, &random);
        for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++)
            s->witnesses[e].hits += (events & EVENT_BIT(e)) != 0;
        if (s->judge.cancelled_tables > most_cancelled || (events & search_missing(s, WITNESS_SHOWN))) {
            most_cancelled = MAX_OF(most_cancelled, s->judge.cancelled_tables);
            search_try(s, arrangement_order(&a));
        }
    }
    s->stopped_short |= s->samples < BATCH_SAMPLES;
    arrangement_close(&a);
}

bool search_every_order(order_search *s, outlook *out)
{
    uint64_t most = MIN_OF((uint64_t)MOST_ORDERS_TRIED, BATCH_SEARCH_BUDGET / s->plan->table_count);
    if (arrangement_count(s->plan, most) > most)
        return false;

    const outlook *bounds = &s->survey->outlook;
    arrangement a;
    arrangement_open(&a, s->plan);
    *out = (outlook){.must = ALL_EVENTS};
    do {
        outlook seen = search_try(s, arrangement_order(&a));
        out->may |= seen.may & bounds->may;
        out->must &= seen.must | bounds->must;
    } while ((out->may != bounds->may || out->must != bounds->must) && arrangement_next(&a));
    arrangement_close(&a);
    return true;
}
