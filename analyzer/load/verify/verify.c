#include "analyzer/load/verify/verify.h"

#include "analyzer/load/backup/reread.h"
#include "analyzer/load/verify/plan.h"
#include "analyzer/model/bad_files.h"
#include "formats/base/memory.h"
#include "formats/base/parallel.h"
#include "formats/base/progress.h"

#include <stdatomic.h>

/* Each has waited out its retries, so after this many in a row the storage is taken to be down. */
enum { MOST_UNREACHED_IN_A_ROW = 16 };

typedef struct {
    file_access access;
    file_task *tasks;
    sst_unpacker unpackers[MOST_THREADS];
    atomic_uint unreached_in_a_row;
} reading;

static file_owner owner_of(const verification_row *run, const file_task *task)
{
    return (file_owner){run->backup, task->table, task->name, task->is_statistics};
}

/* Takes over what the listing showed of this run's files, which then need not be read. */
static void adopt_listing(case_model *c, const verification_row *run, uint32_t run_row, verify_plan *plan)
{
    id_map by_name = {0};
    for (uint32_t row = 0; row < bad_file_rows(c).count; row++)
        if (bad_file_at(c, row)->backup == run->backup)
            id_map_set(&by_name, (intptr_t)bad_file_at(c, row)->name, row);

    bool has_no_files = backup_at(c, run->backup)->data == DATA_ABSENT;
    FOR_EACH(task, plan->tasks) {
        uint32_t row = id_map_get(&by_name, (intptr_t)intern_find(&c->strings, slice_of(task->name)));
        bad_file_row *bad = row != NO_ROW                          ? bad_file_edit(c, row)
                            : has_no_files && !task->is_statistics ? bad_file_note_missing(c, owner_of(run, task))
                                                                   : NULL;
        if (!bad)
            continue;
        bad->verification = run_row;
        plan->bytes_to_read -= task->is_to_read ? task->size : 0;
        task->is_to_read = false;
    }
    id_map_free(&by_name);
}

static void read_one(void *context, size_t index, unsigned worker)
{
    reading *r = context;
    file_task *task = &r->tasks[index];
    if (!task->is_to_read || r->unreached_in_a_row >= MOST_UNREACHED_IN_A_ROW)
        return;
    file_check(&r->access, task, &r->unpackers[worker]);
    if (task->outcome == OUTCOME_UNREACHED)
        r->unreached_in_a_row++;
    else
        r->unreached_in_a_row = 0;
}

static void read_files(const case_model *c, const verification_row *run, verify_plan *plan)
{
    reading *r = NEW(reading);
    r->access = (file_access){backup_folder(c, run->backup), backup_key(c, run->backup), run->level == LEVEL_ROWS};
    r->tasks = plan->tasks.items;
    progress_begin("Verifying", plan->bytes_to_read);
    parallel_for(plan->tasks.count, c->threads, read_one, r);
    for (size_t i = 0; i < COUNT_OF(r->unpackers); i++)
        sst_unpacker_free(&r->unpackers[i]);
    free(r);
}

static void record_outcomes(case_model *c, verification_row *run, uint32_t run_row, const verify_plan *plan)
{
    FOR_EACH(task, plan->tasks) {
        bool has_block_checks = run->level == LEVEL_ROWS && task->outcome == OUTCOME_GOOD;
        run->files_without_hash += task->is_to_read && !task->has_hash && !has_block_checks;
        if (task->outcome == OUTCOME_GOOD) {
            run->rows = kv_totals_add(run->rows, task->totals);
        } else if (task->outcome == OUTCOME_BAD) {
            bad_file_note(c, owner_of(run, task), task->fault, task->cause)->verification = run_row;
        } else if (task->is_to_read) {
            run->unreached_files++;
            if (task->cause && !run->unreached_cause)
                run->unreached_cause = case_excerpt(c, slice_of(task->cause));
        }
    }
}

/* A table's own totals come from a separate scan of the cluster. They are compared where all its files were good. */
static void compare_tables(case_model *c, const verification_row *run, uint32_t run_row, const verify_plan *plan)
{
    struct table_sum {
        kv_totals totals;
        uint32_t files;
    } *sums = NEW_ARRAY(struct table_sum, plan->recorded.count);
    uint32_t first = backup_at(c, run->backup)->first_table;
    FOR_EACH(task, plan->tasks) {
        if (task->outcome != OUTCOME_GOOD || task->is_statistics || task->table - first >= plan->recorded.count)
            continue;
        struct table_sum *sum = &sums[task->table - first];
        *sum = (struct table_sum){kv_totals_add(sum->totals, task->totals), sum->files + 1};
    }

    buf cause = {0};
    for (uint32_t i = 0; i < plan->recorded.count; i++) {
        kv_totals recorded = plan->recorded.items[i];
        if (!kv_totals_are_recorded(recorded) || kv_totals_equal(recorded, sums[i].totals) ||
            sums[i].files != backup_table_at(c, first + i)->file_count || !file_is_selected(c, run->backup, first + i))
            continue;
        cause.len = 0;
        put_totals_difference(&cause, recorded, sums[i].totals);
        bad_file_note(c, (file_owner){run->backup, first + i}, FILE_TABLE_DIFFERS, buf_text(&cause))->verification =
            run_row;
    }
    buf_free(&cause);
    free(sums);
}

static status verify_backup(case_model *c, uint32_t backup, const verify_request *request, error *err)
{
    const backup_row *b = backup_at(c, backup);
    if (b->is_decoded && request->level == LEVEL_ROWS)
        return error_set(err, ST_USAGE, "%s: --level rows needs backupmeta itself, not its decoded JSON",
                         backup_path(c, b));
    uint32_t run_row = (uint32_t)verification_rows(c).count;
    verification_row run = {
        .input = b->input,
        .backup = backup,
        .path = backup_path(c, b),
        .cluster_id = b->cluster_id,
        .end_ts = b->end_ts,
        .is_whole = b->is_whole,
        .has_folder = b->data != DATA_NOT_LISTED || !b->file_count,
        .level = request->level,
        .shard = request->shard,
        .shard_count = request->shard_count,
        .sample = request->sample,
        .filter = restore_filter_of(c, backup, &c->memory),
        .selects_a_table = !b->table_count || selected_table_count(c, backup) > 0,
    };
    verify_plan plan;
    status st = verify_plan_make(c, request, &run, &plan, err);
    if (st == ST_OK && run.has_folder) {
        adopt_listing(c, &run, run_row, &plan);
        if (run.level != LEVEL_SIZE && backup_folder(c, backup))
            read_files(c, &run, &plan);
        record_outcomes(c, &run, run_row, &plan);
        compare_tables(c, &run, run_row, &plan);
    }
    *verification_add(c) = run;
    verify_plan_free(&plan);
    return st;
}

/* Drops what the listing showed of files outside this run, and marks the rest as read, so that a case file keeps it. */
static void settle_relations(case_model *c)
{
    size_t kept = 0;
    FOR_EACH(bad, bad_file_rows(c))
        if (bad->verification != NO_ROW)
            *bad_file_edit(c, kept++) = *bad;
    relation_truncate(c, &bad_file_relation, kept);
    FOR_EACH(store, c->stores)
        if (store->kind == &bad_file_relation || store->kind == &verification_relation)
            store->loaded_count = store->count;
}

status verify_backups(case_model *c, const verify_request *request, error *err)
{
    status st = ST_OK;
    for (uint32_t row = 0; row < backup_rows(c).count && st == ST_OK; row++) {
        const backup_row *b = backup_at(c, row);
        if (b->kind == BACKUP_EBS)
            st = error_set(err, ST_USAGE, "%s: a volume backup's data lies in EBS snapshots, which brlint cannot read",
                           backup_path(c, b));
        else if (b->kind != BACKUP_LOG) /* whose files were checked as it was loaded */
            st = verify_backup(c, row, request, err);
    }
    settle_relations(c);
    if (st == ST_OK && request->shard_count > 1 && !verification_rows(c).count)
        return error_set(err, ST_USAGE, "--shard splits snapshot backups only; verify a log backup in one run");
    return st;
}
