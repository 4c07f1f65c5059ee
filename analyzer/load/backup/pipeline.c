/* Three batches take turns. In each round one is filled, one is digested in shares, and one is handed to the sink. */
#include "analyzer/load/backup/pipeline.h"

#include "formats/base/memory.h"
#include "formats/base/parallel.h"

#include <inttypes.h>

/* Reading and hashing are serial, and more threads than this would only wait for them. */
enum { BATCH_BYTES = 1 << 20, BATCH_RECORDS = 4096, TASKS_PER_BATCH = 32, MOST_WORKERS = 8 };

enum { FILLING_TASK, STORING_TASK, FIRST_DIGEST_TASK };

typedef struct {
    VEC(digested_record) items;
    size_t schema_count;
    arena records, digests[MOST_WORKERS];
} batch;

typedef struct {
    meta_reader *reader;
    digested_sink *sink;
    void *context;
    status reading, storing;
    error reading_failure, storing_failure;
    batch batches[3], *to_fill, *to_digest, *to_store;
    size_t digest_tasks;
    table_digester *digesters[MOST_WORKERS];
} pipeline;

static slice keep(slice text, arena *memory)
{
    return (slice){arena_copy(memory, text), text.len};
}

static void *keep_array(const void *items, size_t bytes, arena *memory)
{
    return bytes ? memcpy(arena_take(memory, bytes), items, bytes) : NULL;
}

static table_digest *keep_digest(const table_digest *digest, arena *memory)
{
    table_digest *kept = keep_array(digest, sizeof *digest, memory);
    kept->info = NULL;
    kept->name = keep(digest->name, memory);
    kept->measure.terms = arena_copy(memory, slice_of(digest->measure.terms));
    kept->partition_ids.items =
        keep_array(digest->partition_ids.items, digest->partition_ids.count * sizeof(int64_t), memory);
    kept->details.items = keep_array(digest->details.items, digest->details.count * sizeof(table_detail), memory);
    FOR_EACH(detail, kept->details) {
        detail->name = keep(detail->name, memory);
        detail->text = keep(detail->text, memory);
    }
    return kept;
}

static status digest_schema(digested_record *item, table_digester *digester, arena *memory, error *err)
{
    const meta_schema *schema = &item->record.schema;
    status st = database_info_parse(schema->db, memory, &item->database, err);
    if (st != ST_OK || !item->database.name.original.len)
        return st == ST_OK ? error_set(err, ST_CORRUPT, "its database has no name") : st;
    if (!schema->table.len)
        return ST_OK;

    const table_digest *digest = NULL;
    st = table_digest_json(digester, schema->table, &digest, err);
    if (st != ST_OK || !digest->name.len)
        return st == ST_OK ? error_set(err, ST_CORRUPT, "it has no name") : st;
    item->table = keep_digest(digest, memory);
    return ST_OK;
}

static void digest_share(pipeline *p, size_t share, unsigned worker)
{
    batch *b = p->to_digest;
    arena *memory = &b->digests[worker];
    if (!p->digesters[worker])
        p->digesters[worker] = table_digester_new();
    for (size_t i = b->items.count * share / p->digest_tasks; i < b->items.count * (share + 1) / p->digest_tasks; i++) {
        meta_record *record = &b->items.items[i].record;
        error failure;
        if (record->kind != META_SCHEMA ||
            digest_schema(&b->items.items[i], p->digesters[worker], memory, &failure) == ST_OK)
            continue;
        record->kind = META_DAMAGE;
        record->damage = (meta_damage){
            META_RECORD_DAMAGED,
            arena_printf(memory, "the table at byte %" PRIu64 " cannot be read: %s", record->offset, failure.text),
        };
    }
}

static void fill(pipeline *p)
{
    batch *b = p->to_fill;
    arena_reset(&b->records);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        arena_reset(&b->digests[i]);

    uint64_t start = meta_bytes_read(p->reader);
    while (p->reading == ST_OK && b->items.count < BATCH_RECORDS && meta_bytes_read(p->reader) - start < BATCH_BYTES) {
        meta_record record;
        p->reading = meta_next(p->reader, &b->records, &record, &p->reading_failure);
        if (p->reading != ST_OK)
            break;
        vec_push(&b->items)->record = record;
        b->schema_count += record.kind == META_SCHEMA;
    }
}

static void store(pipeline *p)
{
    batch *b = p->to_store;
    for (size_t i = 0; i < b->items.count && p->storing == ST_OK; i++)
        p->storing = p->sink(p->context, &b->items.items[i], &p->storing_failure);
    b->items.count = b->schema_count = 0;
}

static void run_task(void *context, size_t index, unsigned worker)
{
    if (index == FILLING_TASK)
        fill(context);
    else if (index == STORING_TASK)
        store(context);
    else
        digest_share(context, index - FIRST_DIGEST_TASK, worker);
}

status pipeline_run(meta_reader *reader, unsigned threads, digested_sink *sink, void *context, error *err)
{
    pipeline p = {.reader = reader, .sink = sink, .context = context};
    size_t round = 0;
    do {
        p.to_store = &p.batches[round % COUNT_OF(p.batches)];
        p.to_digest = &p.batches[(round + 1) % COUNT_OF(p.batches)];
        p.to_fill = &p.batches[(round + 2) % COUNT_OF(p.batches)];
        p.digest_tasks = MIN_OF(p.to_digest->schema_count, (size_t)TASKS_PER_BATCH);
        parallel_for(FIRST_DIGEST_TASK + p.digest_tasks, MIN_OF(threads, (unsigned)MOST_WORKERS), run_task, &p);
        round++;
    } while (p.storing == ST_OK && (p.to_fill->items.count || p.to_digest->items.count));

    for (size_t i = 0; i < MOST_WORKERS; i++)
        table_digester_free(p.digesters[i]);
    for (batch *b = p.batches; b < p.batches + COUNT_OF(p.batches); b++) {
        vec_free(&b->items);
        arena_free(&b->records);
        for (size_t i = 0; i < MOST_WORKERS; i++)
            arena_free(&b->digests[i]);
    }
    if (p.storing == ST_OK && p.reading == ST_END)
        return ST_OK;
    *err = p.storing != ST_OK ? p.storing_failure : p.reading_failure;
    return p.storing != ST_OK ? p.storing : p.reading;
}
