#include "analyzer/model/recovery.h"

#include "analyzer/model/relations/claims.h"
#include "formats/base/memory.h"

static bool is_sound(const backup_row *b)
{
    return b->is_whole && (b->data != DATA_LISTED || b->present_file_count == b->file_count);
}

static int closeness(const backup_row *incremental, const backup_row *earlier)
{
    if (backup_continues(incremental, earlier))
        return 4 + 2 * is_sound(earlier) + (earlier->kind == BACKUP_FULL);
    return 2 * backups_share_cluster(incremental, earlier) + (earlier->end_ts <= incremental->start_ts);
}

const backup_row *chain_previous(const case_model *c, const backup_row *incremental)
{
    const backup_row *best = NULL;
    FOR_EACH(b, backup_rows(c)) {
        if (!backup_is_snapshot(b) || b->end_ts >= incremental->end_ts)
            continue;
        int order = best ? COMPARE(closeness(incremental, b), closeness(incremental, best)) : 1;
        if (order > 0 || (order == 0 && b->end_ts > best->end_ts))
            best = b;
    }
    return best;
}

/* As BR reads it: a TSO, or a time with its zone. 0 stands for a flag that was not given. */
static uint64_t claimed_ts(const case_model *c, const char *flag, point_restore *restore)
{
    slice text = slice_of(claim_value(c, flag));
    uint64_t ts = 0;
    zoned_moment time;
    if (!text.len || slice_to_u64(text, &ts))
        return ts;
    if (moment_take(&text, &time) && time.has_zone && time.when > 0)
        return moment_to_tso(time.when);
    restore->unreadable_flag = flag + strlen("br.");
    return 0;
}

static int fitness(const case_model *c, const point_restore *restore, const backup_row *b)
{
    bool joins = b->end_ts >= restore->log->min_ts && b->end_ts <= restore->restored_ts;
    return 8 * backups_share_cluster(b, backup_at(c, restore->log->backup)) + 4 * joins + 2 * is_sound(b) +
           (b->kind == BACKUP_FULL);
}

static const backup_row *choose_snapshot(const case_model *c, const point_restore *restore)
{
    uint32_t restored = restored_backup(c);
    if (restored != NO_ROW && backup_is_named_by_command(c, backup_at(c, restored)))
        return backup_is_snapshot(backup_at(c, restored)) ? backup_at(c, restored) : NULL;

    const backup_row *best = NULL;
    FOR_EACH(b, backup_rows(c)) {
        int order = best ? COMPARE(fitness(c, restore, b), fitness(c, restore, best)) : 1;
        if (backup_is_snapshot(b) && (order > 0 || (order == 0 && b->end_ts > best->end_ts)))
            best = b;
    }
    return best;
}

point_restore point_restore_of(const case_model *c, const log_backup_row *log)
{
    point_restore restore = {.log = log};
    uint64_t start = claimed_ts(c, "br.start-ts", &restore);
    uint64_t end = claimed_ts(c, "br.restored-ts", &restore);
    restore.is_end_given = end != 0;
    restore.restored_ts = end ? end : log->max_ts;
    restore.snapshot = start ? NULL : choose_snapshot(c, &restore);
    restore.is_start_known = start || restore.snapshot;
    restore.start_ts = start ? start : restore.snapshot ? restore.snapshot->end_ts : log->min_ts;
    return restore;
}

/* False unless the backup is sound, and so is its chain back to a full one. `by_backup` has the earlier points. */
static bool point_of(const case_model *c, const backup_row *b, const recovery_point *by_backup, recovery_point *point)
{
    *point = (recovery_point){b->end_ts, b->end_ts, b, NULL, b->data != DATA_LISTED && b->file_count};
    if (!is_sound(b) || b->kind != BACKUP_INCREMENTAL)
        return is_sound(b) && b->end_ts;
    const backup_row *previous = chain_previous(c, b);
    if (!previous || !backup_continues(b, previous))
        return false;
    const recovery_point *base = &by_backup[previous - backup_at(c, 0)];
    point->lacks_data_files |= base->lacks_data_files;
    return base->snapshot != NULL;
}

/* Follows the log from the point's snapshot up to the first file that is lost. */
static void extend(const case_model *c, const log_backup_row *log, recovery_point *point)
{
    const backup_row *b = backup_at(c, log->backup);
    if (!b->is_whole || !backups_share_cluster(b, point->snapshot) || point->from_ts < log->min_ts)
        return;
    uint64_t until = log->max_ts;
    FOR_EACH(fault, log_fault_rows(c))
        if (log_backup_at(c, fault->log) == log && log->data == DATA_LISTED &&
            log_fault_lies_in(fault, point->from_ts, until))
            until = fault->from_ts ? fault->from_ts - 1 : 0;
    if (until <= point->until_ts)
        return;
    point->until_ts = until;
    point->log = b;
    point->lacks_data_files |= log->data != DATA_LISTED;
}

static int compare_points(const void *a, const void *b)
{
    const recovery_point *x = a;
    const recovery_point *y = b;
    int order = COMPARE(x->snapshot->cluster_id, y->snapshot->cluster_id);
    order = order ? order : COMPARE(x->from_ts, y->from_ts);
    return order ? order : COMPARE(x->snapshot, y->snapshot);
}

static int compare_ends(const void *a, const void *b)
{
    return COMPARE((*(const backup_row *const *)a)->end_ts, (*(const backup_row *const *)b)->end_ts);
}

recovery_points recovery_points_of(const case_model *c)
{
    VEC(const backup_row *) by_time = {0};
    FOR_EACH(b, backup_rows(c))
        *vec_push(&by_time) = b;
    vec_sort(&by_time, compare_ends);

    recovery_points points = {0};
    recovery_point *by_backup = NEW_ARRAY(recovery_point, by_time.count + 1);
    FOR_EACH(b, by_time) {
        recovery_point point;
        if (!point_of(c, *b, by_backup, &point))
            continue;
        by_backup[*b - backup_at(c, 0)] = point;
        FOR_EACH(log, log_backup_rows(c))
            if ((*b)->kind == BACKUP_FULL)
                extend(c, log, &point);
        *vec_push(&points) = point;
    }
    free(by_backup);
    vec_free(&by_time);
    vec_sort(&points, compare_points);
    return points;
}
