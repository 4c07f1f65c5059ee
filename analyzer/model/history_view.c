#include "analyzer/model/history_view.h"

#include "formats/base/memory.h"

static void free_views(void *value)
{
    history_view *views = value;
    for (size_t side = 0; side < CLUSTER_COUNT; side++) {
        vec_free(&views[side].jobs);
        vec_free(&views[side].repeats);
        vec_free(&views[side].exports);
    }
    free(views);
}

static const attachment_kind views_kind = {free_views};

const history_view *history_of(const case_model *c, cluster_side side)
{
    static const history_view empty;
    const history_view *views = case_attached(c, &views_kind);
    return views ? &views[side] : &empty;
}

static size_t first_with_id(const job_pointers *jobs, int64_t id)
{
    size_t low = 0, high = jobs->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (jobs->items[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const job_row *history_find(const history_view *history, int64_t job_id)
{
    size_t at = first_with_id(&history->jobs, job_id);
    return at < history->jobs.count && history->jobs.items[at]->id == job_id ? history->jobs.items[at] : NULL;
}

const job_row *history_find_in_rows(const case_model *c, const history_view *history, int64_t job_id)
{
    const job_pointers *repeats = &history->repeats;
    const job_row *job = history_find(history, job_id);
    for (size_t at = first_with_id(repeats, job_id); job && job_shows(c, job, FIELD_BINLOG); at++)
        job = at < repeats->count && repeats->items[at]->id == job_id ? repeats->items[at] : NULL;
    return job;
}

static int compare_ids(const void *a, const void *b)
{
    const job_row *left = *(const job_row *const *)a, *right = *(const job_row *const *)b;
    return left->id != right->id ? COMPARE(left->id, right->id) : COMPARE(left, right);
}

static bool is_finished(const job_row *job)
{
    return job_state_succeeded(job->state) || job_state_failed(job->state);
}

/* The path breaks a tie, so that the order of the inputs does not. */
static bool outranks(const case_model *c, const job_row *job, const job_row *best)
{
    if (is_finished(job) != is_finished(best))
        return is_finished(job);
    const history_export_row *export = history_export_at(c, job->export),
                             *best_export = history_export_at(c, best->export);
    if (export->fields != best_export->fields)
        return export->fields > best_export->fields;
    if (export->is_flawed != best_export->is_flawed)
        return best_export->is_flawed;
    return text_compare(input_at(c, job->at.input)->path, input_at(c, best->at.input)->path) < 0;
}

static bool differ(int64_t a, int64_t b)
{
    return a && b && a != b;
}

static bool contradict(const job_row *a, const job_row *b)
{
    if (differ(a->type, b->type))
        return true;
    return is_finished(a) && is_finished(b) &&
           (job_state_succeeded(a->state) != job_state_succeeded(b->state) || differ(a->schema_id, b->schema_id) ||
            differ(a->table_id, b->table_id));
}

static void drop_repeats(case_model *c, history_view *view)
{
    const job_row **jobs = view->jobs.items;
    size_t kept = 0;
    bool has_contradiction = false;
    for (size_t start = 0, end = 0; start < view->jobs.count; start = end) {
        const job_row *best = jobs[start];
        for (end = start + 1; end < view->jobs.count && jobs[end]->id == best->id; end++)
            if (outranks(c, jobs[end], best))
                best = jobs[end];
        for (size_t i = start; i < end; i++) {
            if (jobs[i] == best)
                continue;
            *vec_push(&view->repeats) = jobs[i];
            if (!has_contradiction && (has_contradiction = contradict(jobs[i], best)))
                input_report_problem(
                    c, jobs[i]->at, "history-incomplete",
                    "job %lld differs from the job of that id at %s:%u, so the two may be of different clusters",
                    (long long)best->id, input_at(c, best->at.input)->path, best->at.line);
        }
        jobs[kept++] = best;
    }
    view->jobs.count = kept;
}

void history_merge(case_model *c)
{
    history_view *views = NEW_ARRAY(history_view, CLUSTER_COUNT);
    FOR_EACH(export, history_export_rows(c)) {
        history_view *view = &views[cluster_of(c, export->at)];
        *vec_push(&view->exports) = export;
    }
    FOR_EACH(job, job_rows(c)) {
        history_view *view = &views[cluster_of(c, job->at)];
        if (job->export != NO_ROW && job->at.input != NO_ROW)
            *vec_push(&view->jobs) = job;
    }
    for (size_t side = 0; side < CLUSTER_COUNT; side++) {
        vec_sort(&views[side].jobs, compare_ids);
        drop_repeats(c, &views[side]);
    }
    case_attach(c, &views_kind, views);
}
