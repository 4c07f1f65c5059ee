/* Holds every claim about all orders against brute force, on seeded small schemas whose sizes straddle the limits. */
#include "analyzer/sim/batch/predict.h"
#include "analyzer/sim/batch/safe_size.h"
#include "analyzer/sim/batch/search.h"
#include "analyzer/sim/batch/trace.h"
#include "tests/support/support.h"

enum { SCHEMAS = 10000, MOST_TABLES = 7, MOST_DATABASES = 3, MOST_ORDERS = 720, LIMIT = 100000 };

typedef struct {
    batch_plan plan;
    plan_table tables[MOST_TABLES];
    plan_database databases[MOST_DATABASES];
} schema;

/* What brute force saw. */
typedef struct {
    event_set in_some, in_every;
    unsigned lost_somewhere; /* a bit per table */
} truth;

static bool one_in(random_source *r, uint32_t n)
{
    return random_below(r, n) == 0;
}

static batch_rules random_rules(random_source *r)
{
    bool commits = one_in(r, 2);
    return (batch_rules){.splits = !one_in(r, 6),
                         .halves_keep_query = !one_in(r, 5),
                         .divides_by_kept_ids = one_in(r, 4),
                         .draws_unused_ids = one_in(r, 2),
                         .fixed_order = one_in(r, 12),
                         .commits_cancelled = commits,
                         .cancelled_blocks = !commits && one_in(r, 3)};
}

static plan_table random_table(random_source *r, uint32_t typical, uint32_t spread, uint32_t listed)
{
    uint32_t json = typical + random_below(r, spread) + (one_in(r, 15) ? LIMIT / 3 : 0);
    return (plan_table){.bytes = {json + listed, 2 * json + listed},
                        .query = one_in(r, 3) ? random_below(r, 2 * json) : json / 2,
                        .query_more = one_in(r, 20) ? random_below(r, 500) : 0,
                        .less = BATCH_TABLE_ERROR,
                        .more = BATCH_TABLE_ERROR + (one_in(r, 20) ? random_below(r, 500) : 0),
                        .ids = 1,
                        .keeps_ids = !one_in(r, 3)};
}

static void random_schema(schema *s, random_source *r)
{
    uint32_t typical = LIMIT / (4 + random_below(r, 14));
    uint32_t spread = 1 + typical / (1 + random_below(r, 8));
    uint32_t listed = one_in(r, 2) ? 0 : 300;
    batch_plan *plan = &s->plan;

    *plan = (batch_plan){.tables = s->tables,
                         .databases = s->databases,
                         .batch_size = one_in(r, 4) ? 128 : 1 + random_below(r, MOST_TABLES),
                         .limit = {LIMIT, one_in(r, 2) ? LIMIT : LIMIT / 2 + random_below(r, 2 * LIMIT)},
                         .first_drawn_id = 1000,
                         .rules = random_rules(r)};
    do {
        uint32_t count = 1 + random_below(r, MOST_TABLES - plan->table_count);
        s->databases[plan->database_count] = (plan_database){plan->table_count, count, {600, 613}};
        for (; count > 0; count--, plan->table_count++) {
            plan_table *t = &s->tables[plan->table_count];
            *t = random_table(r, typical, spread, listed);
            t->row = plan->table_count;
            t->db = plan->database_count;
        }
    } while (++plan->database_count < MOST_DATABASES && plan->table_count < MOST_TABLES && one_in(r, 2));
}

static event_set events_of(const batch_plan *plan, const uint32_t *order, unsigned *lost)
{
    restore_trace trace;
    event_set events = batch_trace(plan, order, &trace);
    FOR_EACH(row, trace.lost)
        *lost |= 1U << *row;
    restore_trace_free(&trace);
    return events;
}

static truth brute_force(const batch_plan *plan)
{
    truth t = {.in_every = ALL_EVENTS};
    uint64_t orders = 0;
    arrangement a;

    arrangement_open(&a, plan);
    do {
        event_set events = events_of(plan, arrangement_order(&a), &t.lost_somewhere);
        t.in_some |= events;
        t.in_every &= events;
        orders++;
    } while (!plan->rules.fixed_order && arrangement_next(&a));
    arrangement_close(&a);
    assert_int_equal(orders, plan->rules.fixed_order ? 1 : arrangement_count(plan, UINT32_MAX));
    return t;
}

static void for_each_schema(uint64_t seed, unsigned count, void (*check)(const batch_plan *plan))
{
    random_source r = {seed};
    while (count > 0) {
        schema s;
        random_schema(&s, &r);
        if (arrangement_count(&s.plan, MOST_ORDERS) <= MOST_ORDERS) {
            check(&s.plan);
            count--;
        }
    }
}

/* How often each kind of claim was made, so that a test cannot pass by claiming nothing. */
static struct {
    unsigned happens_always, proved, happens_never, ruled_out;
} tally[BATCH_EVENT_COUNT];

static void check_survey(const batch_plan *plan)
{
    truth t = brute_force(plan);
    survey s;

    survey_plan(plan, &s);
    assert_int_equal(t.in_some & ~s.outlook.may, 0);
    assert_int_equal(s.outlook.must & ~t.in_every, 0);
    for (uint32_t i = 0; i < plan->table_count; i++)
        if (t.lost_somewhere & 1U << i)
            assert_true(s.table_events[i] & EVENT_BIT(BATCH_LOSES_HISTORY));
    for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++) {
        tally[e].happens_always += t.in_every >> e & 1;
        tally[e].proved += s.outlook.must >> e & 1;
        tally[e].happens_never += ~t.in_some >> e & 1;
        tally[e].ruled_out += ~s.outlook.may >> e & 1;
    }
    survey_free(&s);
}

TEST(bounds_and_proofs_hold_in_every_order)
{
    for_each_schema(1, SCHEMAS, check_survey);
    for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++) {
        assert_true(tally[e].proved > tally[e].happens_always / 2);
        assert_true(tally[e].ruled_out > tally[e].happens_never / 10 * 9);
    }
}

static void check_forecast(const batch_plan *plan)
{
    truth t = brute_force(plan);
    restore_forecast forecast = {0};
    unsigned lost = 0;

    batch_predict(plan, &forecast);
    for (batch_event e = 0; e < BATCH_EVENT_COUNT; e++) {
        const event_forecast *event = &forecast.events[e];
        if (event->chance == CHANCE_RULED_OUT)
            assert_false(t.in_some & EVENT_BIT(e));
        else
            assert_true(event->at_risk.count > 0);
        if (event->chance == CHANCE_CERTAIN)
            assert_true(t.in_every & EVENT_BIT(e));
        assert_int_equal(event->example.order.count, event->chance > CHANCE_UNDECIDED ? plan->table_count : 0);
        if (event->example.order.count)
            assert_int_equal(events_of(plan, event->example.order.items, &lost) >> e & 1, !event->borderline);
    }
    if (forecast.sufficient_limit) {
        batch_plan raised = *plan;
        raised.limit[WRITE_UPDATE] = forecast.sufficient_limit;
        assert_int_equal(brute_force(&raised).in_some & ~EVENT_BIT(BATCH_SPLITS), 0);
    }
    restore_forecast_free(&forecast);
}

TEST(forecasts_agree_with_brute_force)
{
    for_each_schema(2, SCHEMAS / 4, check_forecast);
}

static void check_safe_size(const batch_plan *given)
{
    batch_plan plan = *given;

    plan.batch_size = 1;
    if (!batch_singles_are_safe(&plan))
        return;
    int64_t safe = batch_largest_safe_size(given);
    for (; plan.batch_size <= (safe == EVERY_SIZE_IS_SAFE ? MOST_TABLES : safe); plan.batch_size++) {
        survey s;
        assert_int_equal(brute_force(&plan).in_some, 0);

        survey_plan(&plan, &s);
        assert_int_equal(s.outlook.may, 0);
        survey_free(&s);
    }
}

TEST(the_safe_size_is_never_too_large)
{
    for_each_schema(3, SCHEMAS / 4, check_safe_size);
}

RUN_TESTS(cmocka_unit_test(bounds_and_proofs_hold_in_every_order), cmocka_unit_test(forecasts_agree_with_brute_force),
          cmocka_unit_test(the_safe_size_is_never_too_large))
