#include "analyzer/load/verify/plan.h"

#include "analyzer/load/backup/reread.h"
#include "analyzer/model/bad_files.h"
#include "formats/backup/wire.h"
#include "formats/base/memory.h"
#include "formats/base/random.h"

enum { API_V1_TTL = 1, API_V2 = 2, FINGERPRINT_BYTES = 16, FINGERPRINT_BATCH_BYTES = 64 << 10 };

typedef struct {
    uint64_t bytes;
    uint32_t shard;
} shard_load;

typedef struct {
    const case_model *c;
    const backup_row *backup;
    const verify_request *request;
    verification_row *run;
    verify_plan *plan;
    shard_load *loads; /* a heap, the lightest first */
    uint32_t table_count;
    buf fingerprint; /* the hash so far, and the records since */
} planner;

static bool is_lighter(shard_load a, shard_load b)
{
    return a.bytes != b.bytes ? a.bytes < b.bytes : a.shard < b.shard;
}

/*
 * Each file goes to the shard with the fewest bytes so far. So no two shards differ by more than the largest file,
 * and a run keeps only its own records. Stored results rely on this: a change needs a new VERIFY_RESULT_VERSION.
 */
static uint32_t deal_to_shard(planner *p, uint64_t size)
{
    shard_load *heap = p->loads, moved = {heap[0].bytes + MAX_OF(size, 1), heap[0].shard};
    uint32_t at = 0;
    for (uint32_t child = 1; child < p->request->shard_count; at = child, child = 2 * at + 1) {
        child += child + 1 < p->request->shard_count && is_lighter(heap[child + 1], heap[child]);
        if (!is_lighter(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return moved.shard;
}

static void condense(buf *fingerprint)
{
    sha256_digest digest = sha256_of(buf_slice(fingerprint));
    fingerprint->len = 0;
    buf_put(fingerprint, (slice){digest.bytes, sizeof digest.bytes});
}

static void add_to_fingerprint(planner *p, const meta_file *file)
{
    wire_put_bytes(&p->fingerprint, 1, slice_of(file->name));
    wire_put_bytes(&p->fingerprint, 2, file->sha256);
    wire_put_varint(&p->fingerprint, file->size);
    if (p->fingerprint.len >= FINGERPRINT_BATCH_BYTES)
        condense(&p->fingerprint);
}

static row_encoding encoding_of(const backup_row *backup, const meta_file *file)
{
    if (backup->kind == BACKUP_RAW)
        return backup->api_version == API_V2       ? ROWS_RAW_V2
               : backup->api_version == API_V1_TTL ? ROWS_RAW_TTL
                                                   : ROWS_RAW;
    bool is_write = file->cf.len ? slice_is(file->cf, "write") : slice_ends_with(slice_of(file->name), "write.sst");
    return is_write ? ROWS_WRITE_CF : ROWS_DEFAULT_CF;
}

/* The counts are of data files alone, as the backup's own are. */
static void plan_file(planner *p, const meta_file *file, uint32_t table, bool is_statistics)
{
    uint64_t count = !is_statistics, bytes = is_statistics ? 0 : file->size;
    add_to_fingerprint(p, file);
    p->run->listed_files += count;
    p->run->listed_bytes += bytes;
    if (!file_is_selected(p->c, p->run->backup, table))
        return;
    p->run->selected_files += count;
    p->run->selected_bytes += bytes;
    if (deal_to_shard(p, file->size) != p->request->shard)
        return;
    p->run->shard_files += count;
    p->run->shard_bytes += bytes;

    file_task *task = vec_push(&p->plan->tasks);
    *task = (file_task){
        .name = arena_copy(&p->plan->names, slice_of(file->name)),
        .size = file->size,
        .totals = file->totals,
        .table = table,
        .encoding = encoding_of(p->backup, file),
        .has_hash = file->sha256.len == sizeof task->hash.bytes,
        .is_statistics = is_statistics,
    };
    if (task->has_hash)
        memcpy(task->hash.bytes, file->sha256.ptr, sizeof task->hash.bytes);
    if (file->cipher_iv.len == sizeof task->iv)
        memcpy(task->iv, file->cipher_iv.ptr, sizeof task->iv);
}

/* Tables were loaded in the order of their records, unless damage kept some out. */
static void plan_schema(planner *p, const meta_schema *schema)
{
    if (!schema->table.len || !p->backup->is_whole || p->table_count == p->backup->table_count)
        return;
    uint32_t table = p->backup->first_table + p->table_count++;
    if (p->request->level == LEVEL_ROWS)
        *vec_push(&p->plan->recorded) = schema->totals;
    for (size_t i = 0; i < schema->statistics_file_count; i++)
        plan_file(p, &schema->statistics_files[i], table, true);
}

static status read_records(planner *p, error *err)
{
    meta_reader *reader = NULL;
    meta_record record;
    arena memory = {0};
    status st = backup_reread(p->c, p->run->backup, &reader, err);
    while (st == ST_OK && (st = meta_next(reader, &memory, &record, err)) == ST_OK) {
        if (record.kind == META_FILE)
            plan_file(p, &record.file, backup_owner_of(p->c, p->run->backup, record.file.physical_id), false);
        else if (record.kind == META_SCHEMA)
            plan_schema(p, &record.schema);
        else if (record.kind == META_DAMAGE)
            p->run->is_whole = false;
        arena_reset(&memory);
    }
    meta_close(reader);
    arena_free(&memory);
    bool has_no_root = st == ST_NOT_FOUND && !p->backup->is_whole;
    return st == ST_END || has_no_root ? ST_OK : st;
}

/* Selection sampling takes exactly the share asked for, rounded up, and the same files each time. */
static void draw_sample(planner *p)
{
    random_source random = {p->backup->end_ts};
    size_t left = p->plan->tasks.count;
    size_t wanted = (left * p->request->sample + WHOLE_SAMPLE - 1) / WHOLE_SAMPLE;
    FOR_EACH(task, p->plan->tasks) {
        if (random_next(&random) % left-- >= wanted)
            continue;
        wanted--;
        task->is_to_read = p->request->level != LEVEL_SIZE;
        p->plan->bytes_to_read += task->size;
        p->run->sampled_files += !task->is_statistics;
        p->run->sampled_bytes += task->is_statistics ? 0 : task->size;
    }
}

status verify_plan_make(case_model *c, const verify_request *request, verification_row *run, verify_plan *plan,
                        error *err)
{
    *plan = (verify_plan){0};
    planner p = {c, backup_at(c, run->backup), request, run, plan, NEW_ARRAY(shard_load, request->shard_count)};
    for (uint32_t shard = 0; shard < request->shard_count; shard++)
        p.loads[shard].shard = shard;
    wire_put_varint(&p.fingerprint, p.backup->cluster_id);
    wire_put_varint(&p.fingerprint, p.backup->start_ts);
    wire_put_varint(&p.fingerprint, p.backup->end_ts);

    status st = read_records(&p, err);
    draw_sample(&p);

    buf digits = {0};
    condense(&p.fingerprint);
    buf_put_hex(&digits, slice_head(buf_slice(&p.fingerprint), FINGERPRINT_BYTES));
    run->fingerprint = case_intern(c, buf_slice(&digits));
    buf_free(&digits);
    buf_free(&p.fingerprint);
    free(p.loads);
    return st;
}

void verify_plan_free(verify_plan *plan)
{
    FOR_EACH(task, plan->tasks)
        free(task->cause);
    vec_free(&plan->tasks);
    vec_free(&plan->recorded);
    arena_free(&plan->names);
}
