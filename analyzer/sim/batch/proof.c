#include "analyzer/sim/batch/proof.h"

#include <assert.h>

/* A layout as the arguments need it. */
typedef struct {
    layout layout;
    uint32_t pieces;
    uint32_t least, most; /* tables in a batch */
    unsigned leaf_depth;  /* where halving has left single tables only */
} cut;

void proof_init(group_proof *p, table_group *g)
{
    const batch_plan *plan = g->plan;

    /* The heavier half of a rejected job holds half its TableInfo bytes or more, and the update
     * doubles those. With the query kept, that half is rejected in turn, or cancelled. */
    *p = (group_proof){.group = g,
                       .rejected_implies_cancelled = plan->rules.splits && plan->rules.halves_keep_query &&
                                                     plan->limit[WRITE_UPDATE] <= plan->limit[WRITE_SUBMIT] &&
                                                     g->db->envelope[WRITE_UPDATE] >= g->db->envelope[WRITE_SUBMIT]};
    for (uint32_t i = 0; i < g->count; i++) {
        const plan_table *t = &plan->tables[g->tables[i]];

        p->total_query += t->query;
        for (job_write w = 0; w < WRITE_COUNT; w++) {
            p->total[w] += plan_table_bytes(t, w, SIDE_LOW);
            p->heaviest[w] = MAX_OF(p->heaviest[w], table_measure_of(t, whole_measure(w), SIDE_LOW));
        }
        if (t->bytes[WRITE_UPDATE] < 2ULL * t->bytes[WRITE_SUBMIT])
            p->rejected_implies_cancelled = false;
    }
}

static cut cut_of(const table_group *g, layout l)
{
    cut c = {.layout = l, .pieces = 1 + l.full + (l.tail > 0), .least = UINT32_MAX};
    batch_sizes sizes[LAYOUT_PIECES];

    layout_batch_sizes(g, l, sizes);
    for (int i = 0; i < LAYOUT_PIECES; i++) {
        if (sizes[i].most > 0)
            c.least = MIN_OF(c.least, MAX_OF(sizes[i].least, 1U));
        c.most = MAX_OF(c.most, sizes[i].most);
    }
    while (g->plan->rules.splits && (c.most - 1) >> c.leaf_depth)
        c.leaf_depth++;
    return c;
}

/* The mean row when `batches` batches share these bytes and each is cut into `parts`. */
static int64_t mean_row(const group_proof *p, int64_t query, int64_t bytes, uint32_t batches, int64_t parts)
{
    bool kept = p->group->plan->rules.halves_keep_query;

    assert(parts > 0 && batches > 0);

    return (kept ? query + bytes / parts : (query + bytes) / parts) / batches;
}

/* After `depth` halvings some part's row is at least this large, in any order. */
static int64_t heaviest_row(const group_proof *p, const cut *c, job_write write, unsigned depth)
{
    table_group *g = p->group;
    int64_t envelope = plan_envelope_bytes(g->db, write, SIDE_LOW);
    int64_t parts = MIN_OF((int64_t)1 << depth, (int64_t)c->most);
    uint32_t mates = MAX_OF(c->least >> depth, 1U) - 1;

    /* Some part holds the heaviest table, and some part is no lighter than the mean. */
    int64_t bytes = p->heaviest[write] + group_row_bound(g, write, SIDE_LOW, c->least - 1, mates);

    bytes = MAX_OF(bytes, envelope + mean_row(p, p->total_query, p->total[write], c->pieces, parts));
    if (c->layout.full > 0 && g->count == g->db->count) {
        /* Short ends lower the mean, so take it again without them. */
        uint32_t ends = c->layout.head + c->layout.tail;
        int64_t query = p->total_query - group_sum(g, MEASURE_QUERY, SIDE_HIGH, ends);
        int64_t rest = p->total[write] - group_sum(g, (measure)write, SIDE_HIGH, ends);

        bytes = MAX_OF(bytes, envelope + mean_row(p, query, rest, c->layout.full, parts));
    }
    return bytes;
}

static bool must_overflow(const group_proof *p, const cut *c, job_write write, unsigned depth)
{
    return heaviest_row(p, c, write, depth) > p->group->plan->limit[write];
}

static bool all_submitted(const group_proof *p, const cut *c, unsigned depth)
{
    uint32_t count = ((c->most - 1) >> depth) + 1;

    return group_row_bound(p->group, WRITE_SUBMIT, SIDE_HIGH, c->most, count) <= p->group->plan->limit[WRITE_SUBMIT];
}

/* If a part is too large at update and fits at submit, it or a batch around it is cancelled. */
static bool must_cancel(const group_proof *p, const cut *c, bool oversized)
{
    for (unsigned depth = 0; depth <= c->leaf_depth; depth++)
        if (all_submitted(p, c, depth))
            return must_overflow(p, c, WRITE_UPDATE, depth) || (oversized && p->rejected_implies_cancelled);
    return false;
}

static bool must_fail(const group_proof *p, const cut *c, event_set may)
{
    const batch_rules *rules = &p->group->plan->rules;

    if (may & EVENT_BIT(BATCH_HANGS))
        return false;
    return must_overflow(p, c, WRITE_SUBMIT, c->leaf_depth) ||
           ((!rules->commits_cancelled || !rules->splits) && must_overflow(p, c, WRITE_UPDATE, c->leaf_depth));
}

event_set proof_of_layout(const group_proof *p, layout l, event_set may)
{
    table_group *g = p->group;
    const batch_rules *rules = &g->plan->rules;
    event_set must = 0;

    cut c = cut_of(g, l);
    bool oversized = must_overflow(p, &c, WRITE_UPDATE, 0) || must_overflow(p, &c, WRITE_SUBMIT, 0);

    if (oversized && rules->splits && (c.least > 1 || !group_may_overflow(g, 1)))
        must |= EVENT_BIT(BATCH_SPLITS);
    if (must_fail(p, &c, may))
        must |= EVENT_BIT(BATCH_FAILS);
    if (must_cancel(p, &c, oversized)) {
        must |= EVENT_BIT(cancellation_event(rules));
        if (!(may & EVENT_BIT(BATCH_FAILS)))
            must |= may & EVENT_BIT(BATCH_HANGS);
    }
    return must;
}
