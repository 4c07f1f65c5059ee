#include "analyzer/sim/rebuild/split_fit.h"

#include "formats/base/status.h"

enum { MOST_STATES = 200000, DEEPEST = 4000, LARGEST_BATCH = 1 << 20 };

typedef struct {
    const split_fit *fit;
    id_map solved; /* state to whether the rest can be placed */
    unsigned depth;
    bool gave_up;
} search;

/* What BR tries once every table before `position` is done with; empty at the batch's end. */
static table_span node_at(const split_fit *fit, uint32_t position)
{
    table_span node = {0, fit->table_count};
    if (position == fit->table_count)
        return (table_span){position, 0};
    while (node.start != position)
        node = position < span_right(node).start ? span_left(node) : span_right(node);
    return node;
}

static bool agrees(const split_fit *fit, const fit_job *job, table_span node)
{
    bool is_count_right = !job->count || job->count == node.count;
    if (fit->may_shrink)
        return is_count_right && (job->first == NO_ROW || job->first - node.start < node.count) &&
               (job->last == NO_ROW || job->last - node.start < node.count);
    return is_count_right && (job->first == NO_ROW || job->first == node.start) &&
           (job->last == NO_ROW || job->last + 1 == node.start + node.count);
}

static void note_placing(fit_job *job, table_span node, bool is_too_large)
{
    if (!job->span.count) {
        job->span = job->always = node;
        job->is_too_large = is_too_large;
        return;
    }
    uint32_t start = MAX_OF(job->always.start, node.start);
    uint32_t end = MIN_OF(job->always.start + job->always.count, node.start + node.count);
    job->always = (table_span){start, end > start ? end - start : 0};
}

static bool can_place(search *s, uint32_t next, table_span node);

static bool can_be_echo(const split_fit *fit, uint32_t job, table_span half)
{
    return job < fit->job_count && half.count && fit->jobs[job].outcome != FIT_SYNCED &&
           fit->jobs[job].outcome != FIT_TOO_LARGE && agrees(fit, &fit->jobs[job], half);
}

/* The tables of `node` exist now. Each half either sends no job, or one that is cancelled for that. */
static bool can_place_echoes(search *s, uint32_t next, table_span node)
{
    const split_fit *fit = s->fit;
    table_span after = node_at(fit, node.start + node.count);
    table_span halves[] = {span_left(node), span_right(node)};
    bool found = false;
    if (can_be_echo(fit, next, halves[0])) {
        if (can_be_echo(fit, next + 1, halves[1]) && can_place(s, next + 2, after)) {
            note_placing(&fit->jobs[next + 1], halves[1], false);
            found = true;
        }
        found |= can_place(s, next + 1, after);
        if (found)
            note_placing(&fit->jobs[next], halves[0], false);
    } else if (node.count > 1 && can_be_echo(fit, next, halves[1]) && can_place(s, next + 1, after)) {
        note_placing(&fit->jobs[next], halves[1], false);
        found = true;
    }
    return can_place(s, next, after) || found;
}

static bool can_place_after_too_large(search *s, uint32_t next, table_span node)
{
    if (node.count == 1 && next == s->fit->job_count)
        return true; /* the restore fails here */
    if (s->fit->owner_commits)
        return can_place_echoes(s, next, node);
    return node.count > 1 && can_place(s, next, span_left(node));
}

static bool can_place_job(search *s, uint32_t next, table_span node)
{
    const split_fit *fit = s->fit;
    fit_job *job = &fit->jobs[next];
    if (!agrees(fit, job, node) || !fit->allows(fit->context, next, node, false))
        return false;
    bool found = false;
    if (job->outcome == FIT_TOO_LARGE || job->outcome == FIT_CANCELLED) {
        found = can_place_after_too_large(s, next + 1, node);
        if (found)
            note_placing(job, node, true);
    }
    bool ends_node = job->outcome == FIT_SYNCED || job->outcome == FIT_UNKNOWN || fit->may_skip;
    if (job->outcome != FIT_TOO_LARGE && ends_node && can_place(s, next + 1, node_at(fit, node.start + node.count))) {
        note_placing(job, node, false);
        found = true;
    }
    return found;
}

/* Every branch is followed, so that each job learns all of its placings. */
static bool can_place(search *s, uint32_t next, table_span node)
{
    const split_fit *fit = s->fit;
    if (next == fit->job_count)
        return !node.count || !fit->is_whole;
    int64_t state = (int64_t)next << 42 | (int64_t)node.start << 21 | node.count;
    uint32_t known = id_map_get(&s->solved, state);
    s->gave_up |= s->solved.entries.count > MOST_STATES || s->depth > DEEPEST;
    if (!node.count || known != NO_ROW || s->gave_up)
        return known == true;

    s->depth++;
    bool found = can_place_job(s, next, node);
    if (node.count > 1 && fit->allows(fit->context, next, node, true))
        found |= can_place(s, next, span_left(node));
    if (fit->may_skip)
        found |= can_place(s, next, node_at(fit, node.start + node.count));
    s->depth--;
    id_map_set(&s->solved, state, found);
    return found;
}

static void clear_results(const split_fit *fit)
{
    for (fit_job *job = fit->jobs; job < fit->jobs + fit->job_count; job++) {
        job->span = job->always = (table_span){0};
        job->is_too_large = false;
    }
}

bool split_fit_solve(const split_fit *fit)
{
    clear_results(fit);
    search s = {.fit = fit};
    bool found = fit->table_count <= LARGEST_BATCH && fit->job_count <= LARGEST_BATCH &&
                 can_place(&s, 0, (table_span){0, fit->table_count}) && !s.gave_up;
    id_map_free(&s.solved);
    if (!found)
        clear_results(fit);
    return found;
}
