#include "analyzer/model/history_extent.h"

#include "analyzer/model/relations/backups.h"
#include "analyzer/model/relations/cluster_facts.h"
#include "analyzer/model/relations/log_records.h"
#include "analyzer/model/relations/table_lists.h"
#include "formats/base/memory.h"

#define WESTMOST_ZONE (-12 * (60 * MICROS_PER_MINUTE))

/* The finished jobs of one export. Unfinished ones are listed however old they are, so they bound nothing. */
typedef struct {
    const history_export_row *export;
    const job_row *oldest, *newest;
    uint32_t least_seq, most_seq;
    bool has_bootstrap;
} span;

bool database_is_system(const char *name)
{
    slice text = slice_of(name);
    return slice_is_nocase(text, "mysql") || slice_is_nocase(text, "sys") || slice_is_nocase(text, "workload_schema") ||
           slice_starts_with_nocase(text, SYSTEM_DATABASE_PREFIX) || database_is_in_memory(text);
}

bool job_is_of_bootstrap(const job_row *job)
{
    enum { MOST_BOOTSTRAP_IDS = 128 };
    return job->id <= MOST_BOOTSTRAP_IDS && database_is_system(job->db);
}

static void widen(span *s, const job_row *job)
{
    if (!job_state_succeeded(job->state) && !job_state_failed(job->state))
        return;
    if (!s->oldest || job->id < s->oldest->id)
        s->oldest = job;
    if (!s->newest || job->id > s->newest->id)
        s->newest = job;
    s->least_seq = s->least_seq && job->seq_num ? MIN_OF(s->least_seq, job->seq_num) : s->least_seq | job->seq_num;
    s->most_seq = MAX_OF(s->most_seq, job->seq_num);
    s->has_bootstrap |= job->type == JOB_CREATE_TABLE && slice_is_nocase(slice_of(job->table), "user") &&
                        slice_is_nocase(slice_of(job->db), "mysql");
}

static bool is_sound(const history_export_row *export)
{
    return !export->is_flawed && !export->is_filtered;
}

static int compare_newest_first(const void *a, const void *b)
{
    const span *left = a;
    const span *right = b;
    int order = COMPARE(right->newest ? right->newest->id : 0, left->newest ? left->newest->id : 0);
    if (!order && left->newest)
        order = COMPARE(is_sound(right->export), is_sound(left->export));
    if (!order && left->newest)
        order = COMPARE(left->export->skips_newest, right->export->skips_newest);
    return order ? order : COMPARE(left->export, right->export);
}

/* Gaps in job ids are normal, so pages join by their sequence numbers, or by the ids that the next job drew. */
static bool joins(const span *newer, const span *older)
{
    if (older->newest->id >= newer->oldest->id)
        return true;
    if (newer->least_seq && older->most_seq)
        return newer->least_seq <= older->most_seq + 1;
    return older->export->skips_newest || newer->oldest->id - older->newest->id <= 2 + newer->oldest->name_count;
}

/* Newer releases bootstrap without jobs, but facts-sql marks an answer that it had in full. */
static bool is_marked_whole(const case_model *c, const history_export_row *export)
{
    FOR_EACH(query, fact_query_rows(c))
        if (query->outcome == QUERY_ANSWERED && text_equal(query->name, "history") &&
            input_at(c, query->at.input)->path == input_at(c, export->at.input)->path &&
            query->row_count >= export->job_count)
            return cluster_user_sight(c, input_at(c, export->at.input)->path) == SIGHT_FULL;
    return false;
}

static void join_spans(const case_model *c, span *spans, size_t count, history_extent *extent)
{
    span all = spans[0];
    if (!is_sound(all.export) || all.export->skips_newest)
        extent->unsound = all.export;
    for (const span *next = spans + 1; next < spans + count && next->newest && !extent->before_gap; next++) {
        if (next->oldest->id >= all.oldest->id)
            continue;
        if (!is_sound(next->export) || !joins(&all, next)) {
            extent->before_gap = is_sound(next->export) ? next->newest : NULL;
            continue;
        }
        all.oldest = next->oldest;
        all.least_seq = next->least_seq;
        all.has_bootstrap |= next->has_bootstrap;
    }
    extent->oldest = all.oldest;
    extent->newest = all.newest;
    extent->is_whole = !extent->unsound && (all.has_bootstrap || is_marked_whole(c, all.export));
}

/* Every release whose bootstrap makes the first of these tables goes on to make the second. */
static bool ends_in_bootstrap(const history_view *history, const job_row *newest)
{
    if (!job_is_of_bootstrap(newest))
        return false;
    bool is_midway = false;
    FOR_EACH(job, history->jobs)
        if (text_equal((*job)->table, "password_history") || text_equal((*job)->table, "tidb_ttl_table_status"))
            is_midway = text_equal((*job)->table, "password_history");
    return is_midway;
}

static void find_zone(const case_model *c, cluster_side side, history_extent *extent)
{
    const cluster_fact_row *fact = cluster_fact_find(c, "utc_offset", side == CLUSTER_DOWNSTREAM);
    slice text = slice_of(fact ? fact->value : NULL);
    int64_t sign = slice_take(&text, "-") ? -1 : 1;
    int64_t hours = 0;
    int64_t minutes = 0;
    extent->zone_is_known = slice_to_i64(slice_take_digits(&text), &hours) && hours < 24 && slice_take(&text, ":") &&
                            slice_to_i64(slice_take_digits(&text), &minutes) && minutes < 60;
    if (extent->zone_is_known) {
        /* The offset is the difference of two clock readings, so it can be a second short. */
        extent->zone_offset = sign * ((hours * 60 + minutes + 1) / 5 * 5) * MICROS_PER_MINUTE;
        return;
    }
    const log_record_row *first = NULL;
    FOR_EACH(record, log_record_rows(c))
        if (record->has_time && (!first || record->when < first->when))
            first = record;
    extent->zone_offset = first ? first->zone_minutes * MICROS_PER_MINUTE : 0;
}

history_extent history_extent_of(const case_model *c, cluster_side side)
{
    history_extent extent = {0};
    size_t count = history_export_rows(c).count;
    span *spans = NEW_ARRAY(span, count + 1);
    for (size_t row = 0; row < count; row++)
        spans[row].export = history_export_at(c, row);
    FOR_EACH(job, job_rows(c))
        if (job->export < count && cluster_of(c, job->at) == side)
            widen(&spans[job->export], job);
    sort_array(spans, count, sizeof(span), compare_newest_first);
    if (spans[0].newest)
        join_spans(c, spans, count, &extent);
    free(spans);
    extent.ends_in_bootstrap = extent.is_whole && ends_in_bootstrap(history_of(c, side), extent.newest);
    extent.is_whole &= !extent.ends_in_bootstrap;
    find_zone(c, side, &extent);
    return extent;
}

moment job_moment(const history_extent *extent, const job_row *job, uint64_t ts)
{
    return ts ? moment_from_tso(ts) - (job->flags & JOB_TIMES_LACK_ZONE ? extent->zone_offset : 0) : 0;
}

moment job_end_time(const history_extent *extent, const job_row *job)
{
    return job_moment(extent, job, MAX_OF(job->finished_ts, MAX_OF(job->started_ts, job->created_ts)));
}

moment job_latest_end(const history_extent *extent, const job_row *job)
{
    moment end = job_end_time(extent, job);
    if (!end)
        return INT64_MAX;
    if (!(job->flags & JOB_TIMES_LACK_ZONE))
        return end;
    return end + MICROS_PER_SECOND + (extent->zone_is_known ? 0 : extent->zone_offset - WESTMOST_ZONE);
}
