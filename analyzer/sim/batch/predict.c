#include "analyzer/sim/batch/predict.h"

#include "analyzer/sim/batch/search.h"
#include "analyzer/sim/batch/trace.h"

/* TiDB refuses to start with a larger txn-entry-size-limit. */
enum { LARGEST_ENTRY_LIMIT = 120 << 20 };

static table_rows rows_of(const batch_plan *plan, const uint32_t *order)
{
    table_rows rows = {NEW_ARRAY(uint32_t, plan->table_count), plan->table_count, plan->table_count};
    for (uint32_t i = 0; i < plan->table_count; i++)
        rows.items[i] = plan->tables[order[i]].row;
    return rows;
}

/* Returns what may and must happen, as far as the search could tighten the bounds. */
static outlook search_orders(order_search *s)
{
    outlook known = s->survey->outlook;

    if (s->plan->rules.fixed_order) {
        uint32_t *order = order_identity(s->plan->table_count);
        search_try(s, order);
        free(order);
        s->samples = 1;
        for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++)
            s->witnesses[e].hits = s->witnesses[e].strength != WITNESS_NONE;
        return known;
    }

    search_at_random(s);
    if (search_missing(s, WITNESS_SHOWN))
        search_by_packing(s);

    event_set open = search_missing(s, WITNESS_BORDERLINE);
    for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++)
        if (s->witnesses[e].hits == s->samples)
            open |= EVENT_BIT(e) & ~known.must;

    outlook exact;
    return open && search_every_order(s, &exact) ? exact : known;
}

static event_chance chance_of(outlook known, batch_event e, const witness *w)
{
    if (!(known.may & EVENT_BIT(e)))
        return CHANCE_RULED_OUT;
    if (known.must & EVENT_BIT(e))
        return CHANCE_CERTAIN;
    if (w->strength == WITNESS_NONE)
        return CHANCE_UNDECIDED;
    return w->hits ? CHANCE_SAMPLED : CHANCE_RARE;
}

static bool is_example_of(const batch_attempt *attempt, batch_event e, const batch_rules *rules)
{
    bool refused = attempt->outcome == OUTCOME_CANCELLED || attempt->outcome == OUTCOME_REJECTED;
    if (e == BATCH_SPLITS || e == BATCH_FAILS)
        return refused && (rules->splits && attempt->count > 1) == (e == BATCH_SPLITS);
    return attempt->outcome == OUTCOME_CANCELLED && (e != BATCH_HANGS || attempt->count > 1);
}

static order_example example_of(const batch_plan *plan, const witness *w, batch_event e)
{
    order_example example = {.order = rows_of(plan, w->order)};
    restore_trace trace;

    batch_trace(plan, w->order, &trace);
    example.lost_count = (uint32_t)trace.lost.count;
    FOR_EACH(attempt, trace.attempts)
        if (w->strength == WITNESS_SHOWN ? is_example_of(attempt, e, &plan->rules) : attempt->borderline) {
            example.batch = *attempt;
            example.table = trace.tables.items[attempt->first];
            break;
        }
    restore_trace_free(&trace);
    return example;
}

static event_forecast forecast_event(const order_search *s, outlook known, batch_event e)
{
    const witness *w = &s->witnesses[e];
    event_forecast out = {.chance = chance_of(known, e, w)};

    if (out.chance == CHANCE_RULED_OUT)
        return out;
    out.hits = w->hits;
    out.borderline = w->strength == WITNESS_BORDERLINE;
    if (w->order)
        out.example = example_of(s->plan, w, e);
    for (uint32_t i = 0; i < s->plan->table_count; i++)
        if (s->survey->table_events[i] & EVENT_BIT(e))
            *vec_push(&out.at_risk) = s->plan->tables[i].row;
    return out;
}

/* Enough to fill a batch, and any that tie with the lightest of them. */
static void list_heaviest(table_group *g, measure m, table_rows *out)
{
    int64_t least = group_sum(g, m, SIDE_HIGH, g->largest_batch) - group_sum(g, m, SIDE_HIGH, g->largest_batch - 1);

    out->count = 0;
    for (uint32_t i = 0; i < g->count; i++)
        if (table_measure_of(&g->plan->tables[g->tables[i]], m, SIDE_HIGH) >= least)
            *vec_push(out) = g->tables[i];
}

/* Leads with the group whose heaviest tables come nearest a limit. */
static void arrange_heaviest_first(arrangement *a)
{
    const batch_plan *plan = a->plan;
    job_write fullest_write = WRITE_UPDATE;
    table_rows fullest = {0};
    double highest_load = 0;
    table_group g;

    for (group_open(&g, plan); group_next(&g);)
        for (job_write w = 0; w < WRITE_COUNT; w++) {
            int64_t bytes = group_row_bound(&g, w, SIDE_HIGH, g.largest_batch, g.largest_batch);
            double load = (double)bytes / (double)plan->limit[w];
            if (load <= highest_load)
                continue;
            highest_load = load;
            fullest_write = w;
            list_heaviest(&g, whole_measure(w), &fullest);
        }
    group_close(&g);
    if (fullest.count) {
        order_heaviest_first(plan, fullest.items, (uint32_t)fullest.count, whole_measure(fullest_write));
        arrangement_lead_with(a, &plan->tables[fullest.items[0]].db, 1);
        arrangement_place(a, fullest.items, (uint32_t)fullest.count, 0);
    }
    vec_free(&fullest);
}

/* Leaves that order's trace in `out`, for when no order is worse. */
static void find_heaviest_batch(const batch_plan *plan, restore_forecast *out)
{
    double highest_load = 0;
    arrangement a;

    arrangement_open(&a, plan);
    if (!plan->rules.fixed_order)
        arrange_heaviest_first(&a);
    batch_trace(plan, arrangement_order(&a), &out->trace);
    out->heaviest.order = rows_of(plan, a.tables);
    arrangement_close(&a);

    FOR_EACH(attempt, out->trace.attempts) {
        double load = batch_attempt_load(attempt, out->submit_limit, out->update_limit);
        if (load > highest_load) {
            highest_load = load;
            out->heaviest.batch = *attempt;
            out->heaviest.table = out->trace.tables.items[attempt->first];
        }
    }
}

static void trace_worst_order(const order_search *s, restore_forecast *out)
{
    for (int e = BATCH_EVENT_COUNT - 1; e >= 0; e--)
        if (s->witnesses[e].strength == WITNESS_SHOWN) {
            restore_trace_free(&out->trace);
            batch_trace(s->plan, s->witnesses[e].order, &out->trace);
            return;
        }
}

/* A higher limit helps the update only: what BR cannot submit still fails. */
static int64_t sufficient_limit(batch_plan plan)
{
    survey unlimited;

    plan.limit[WRITE_UPDATE] = INT64_MAX;
    survey_plan(&plan, &unlimited);
    bool helps = !(unlimited.outlook.may & FATAL_EVENTS) && unlimited.largest_update <= LARGEST_ENTRY_LIMIT;
    survey_free(&unlimited);
    return helps ? unlimited.largest_update : 0;
}

void plan_describe(const batch_plan *plan, restore_forecast *out)
{
    int64_t most_bytes = 0;

    out->batch_size = plan->batch_size;
    out->submit_limit = plan->limit[WRITE_SUBMIT];
    out->update_limit = plan->limit[WRITE_UPDATE];
    out->one_order = plan->rules.fixed_order;
    for (const plan_table *t = plan->tables; t < plan->tables + plan->table_count; t++) {
        int64_t bytes = table_measure_of(t, MEASURE_UPDATE_WHOLE, SIDE_HIGH);
        if (bytes > most_bytes) {
            most_bytes = bytes;
            out->largest_table = t->row;
        }
    }
}

void batch_predict(const batch_plan *plan, restore_forecast *out)
{
    order_search search;
    survey bounds;

    plan_describe(plan, out);
    find_heaviest_batch(plan, out);
    if (plan->tables_exist)
        return;

    survey_plan(plan, &bounds);
    out->sufficient_limit = bounds.largest_update;
    if (bounds.outlook.may) {
        search_open(&search, plan, &bounds);
        outlook known = search_orders(&search);
        for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++)
            out->events[e] = forecast_event(&search, known, e);
        out->samples = search.samples;
        out->stopped_short = search.stopped_short || bounds.stopped_short;
        trace_worst_order(&search, out);
        search_close(&search);
        out->sufficient_limit = sufficient_limit(*plan);
    }
    survey_free(&bounds);
}
