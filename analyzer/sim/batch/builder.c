#include "analyzer/sim/batch/builder.h"

#include "formats/schema/go_json.h"

enum {
    /* The first id that a cluster has not used once it has bootstrapped, as recorded on v6.5.2 and v8.5.3. */
    EARLY_FRESH_ID = 79,
    LATE_FRESH_ID = 110,
    IDS_PER_DATABASE = 2,   /* its own and its job's */
    LONGEST_ID_DIGITS = 15, /* ids stay below 2^48 */
    /* Far above every limit, and small enough to add up safely. */
    LARGEST_TABLE_BYTES = 1 << 30,
    /* Large enough that no terms take a size below zero. */
    SHAPE_BASE = 1 << 30,
};

/* BR does not reserve ids as high as those of TiDB's own DDL tables. */
#define FIRST_UNRESERVED_ID ((int64_t)UINT32_MAX)

void plan_request_count(plan_request *request, const table_measure *table)
{
    request->table_count++;
    request->id_count += table->id_count;
    if (table->highest_id < FIRST_UNRESERVED_ID)
        request->highest_id = MAX_OF(request->highest_id, table->highest_id);
}

static uint32_t batch_size_in_effect(const settings *s)
{
    /* BR falls back to one job per table if the server does not know the job type. */
    if (!release_has(s->br, BR_CREATES_IN_BATCHES) || !release_has(s->target, BR_CREATES_IN_BATCHES))
        return 1;
    return s->ddl_batch_size;
}

static batch_rules rules_of(const settings *s, bool single)
{
    return (batch_rules){
        .splits = release_has(s->br, BR_SPLITS_BATCH),
        .halves_keep_query = release_has(s->br, BR_HALVES_KEEP_QUERY),
        .divides_by_kept_ids = release_has(s->br, BR_DIVIDES_BY_KEPT_IDS),
        .draws_unused_ids = !single && release_has(s->br, BR_DRAWS_UNUSED_IDS),
        .fixed_order = single || release_has(s->br, BR_SORTS_TABLES),
        .commits_cancelled = release_has(s->target, OWNER_COMMITS_CANCELLED_TABLES),
        .cancelled_blocks = release_has(s->target, OWNER_BLOCKS_AFTER_CANCEL),
    };
}

/* Follows the target's id counter up to the first table. */
static void place_ids(plan_builder *b, const plan_request *request)
{
    const settings *s = &request->settings;
    bool keeps = release_has(s->br, BR_KEEPS_IDS);
    bool reserves_first = release_has(s->br, BR_RESERVES_IDS_FIRST);
    int64_t for_databases = IDS_PER_DATABASE * (int64_t)request->created_databases;
    int64_t next = s->first_id;

    if (!next)
        next = release_has(s->target, BOOTSTRAP_USES_MORE_IDS) ? LATE_FRESH_ID : EARLY_FRESH_ID;
    b->header.schema_version = next / 2 + request->created_databases;
    b->header.schema_id = next;
    if (!reserves_first)
        next += for_databases;
    b->first_kept_id = keeps ? next : INT64_MAX;
    if (keeps)
        next = MAX_OF(next, request->highest_id + 1);
    if (reserves_first) {
        b->header.schema_id = next;
        next += for_databases;
    }
    b->plan->first_drawn_id = b->header.job_id = b->header.table_id = next;

    /* A table is tried once at each depth of the split, and each attempt draws an id for its job too. */
    int64_t attempts = 1;
    for (uint32_t size = b->plan->batch_size; size > 1; size -= size / 2)
        attempts++;
    b->longest_drawn_id = digits_of(next + attempts * request->id_count + 2 * (int64_t)request->table_count);
    if (request->any_ids)
        b->longest_drawn_id = MAX_OF(b->longest_drawn_id, LONGEST_ID_DIGITS);
}

void plan_begin(plan_builder *b, const plan_request *request, batch_plan *plan)
{
    const settings *s = &request->settings;
    uint32_t batch_size = batch_size_in_effect(s);
    /* A target may have TiFlash, and the br program prints integer widths where BR inside a server does not. */
    unsigned options[SIDE_COUNT] = {request->dialect_options,
                                    request->dialect_options | DIALECT_KEEP_TIFLASH | DIALECT_INTEGER_WIDTHS};

    *plan = (batch_plan){
        .tables = NEW_ARRAY(plan_table, request->table_count),
        .databases = NEW_ARRAY(plan_database, request->database_count),
        .batch_size = batch_size,
        .limit = {[WRITE_SUBMIT] = DEFAULT_ENTRY_SIZE_LIMIT, [WRITE_UPDATE] = (int64_t)MAX_OF(s->entry_size_limit, 1U)},
        .rules = rules_of(s, batch_size == 1),
    };
    *b = (plan_builder){.plan = plan, .format = {s->br, s->target, batch_size == 1}, .any_ids = request->any_ids};
    for (size_side side = 0; side < SIDE_COUNT; side++) {
        b->br[side] = dialect_of(s->br, options[side]);
        b->owner[side] = dialect_of(s->target, options[side]);
    }
    for (job_write w = 0; w < WRITE_COUNT; w++)
        b->costs[w] = job_table_cost_of(b->format, w);
    b->keeps_ids_one_by_one = release_has(s->br, BR_KEEPS_IDS_ONE_BY_ONE);
    place_ids(b, request);
}

static uint32_t clamped(int64_t bytes)
{
    return (uint32_t)MIN_OF(MAX_OF(bytes, 0), LARGEST_TABLE_BYTES);
}

void plan_add_database(plan_builder *b, slice name)
{
    plan_database *db = &b->plan->databases[b->plan->database_count++];

    b->header.db_name_bytes = go_json_text_bytes(name);
    db->first = b->plan->table_count;
    for (job_write w = 0; w < WRITE_COUNT; w++)
        db->envelope[w] = clamped((int64_t)job_envelope_bytes(b->format, w, &b->header));
}

/* Puts the table's ids in the target in place of those in the backup, and widens its error by what is open about them.
 */
static void apply_ids(const plan_builder *b, const table_measure *measured, table_sizes *sizes, plan_table *t)
{
    int64_t old_digits = measured->id_digits;
    int64_t digits = t->keeps_ids ? old_digits : t->ids * digits_of(b->plan->first_drawn_id);

    sizes->submit_json += (uint64_t)(digits - old_digits);
    sizes->update_json += (uint64_t)(digits - old_digits);
    if (!t->keeps_ids || b->any_ids)
        t->more += clamped(t->ids * b->longest_drawn_id - digits);
    if (measured->highest_id >= b->first_kept_id && b->keeps_ids_one_by_one)
        t->less += clamped(digits - old_digits);
}

/* Reading terms takes longer than all the rest, so it is done once for a shape. */
static table_sizes sizes_of(plan_builder *b, const table_measure *measured, size_side side)
{
    table_shape *shape = &b->shapes[hash_number((uintptr_t)measured->terms) % REMEMBERED_SHAPES];

    if (!shape->terms || shape->terms != measured->terms) {
        table_measure probe = {.base_json_bytes = SHAPE_BASE,
                               .base_query_bytes = SHAPE_BASE,
                               .base_shared_bytes = SHAPE_BASE,
                               .terms = measured->terms};
        shape->terms = measured->terms;
        for (size_side each = 0; each < SIDE_COUNT; each++)
            shape->sizes[each] = table_measure_sizes(&probe, b->br[each], b->owner[each]);
    }

    const table_sizes *known = &shape->sizes[side];
    return (table_sizes){
        .submit_json = clamped((int64_t)(known->submit_json + measured->base_json_bytes) - SHAPE_BASE),
        .update_json = clamped((int64_t)(known->update_json + measured->base_json_bytes) - SHAPE_BASE),
        .query = clamped((int64_t)(known->query + measured->base_query_bytes) - SHAPE_BASE),
        .shared = clamped((int64_t)(known->shared + measured->base_shared_bytes) - SHAPE_BASE),
    };
}

void plan_add_table(plan_builder *b, uint32_t row, const table_measure *measured)
{
    batch_plan *plan = b->plan;
    plan_table *t = &plan->tables[plan->table_count++];
    table_sizes sizes = sizes_of(b, measured, SIDE_LOW);
    table_sizes upper = sizes_of(b, measured, SIDE_HIGH);

    *t = (plan_table){
        .row = row,
        .db = plan->database_count - 1,
        .query = clamped((int64_t)job_query_bytes(b->format, &sizes)),
        .query_more = clamped((int64_t)(upper.query - sizes.query)),
        .ids = measured->id_count,
        .keeps_ids = measured->lowest_id >= b->first_kept_id && measured->highest_id < FIRST_UNRESERVED_ID,
        .less = BATCH_TABLE_ERROR,
        .more = BATCH_TABLE_ERROR + clamped((int64_t)(upper.submit_json - sizes.submit_json)),
    };
    plan->databases[t->db].count++;

    apply_ids(b, measured, &sizes, t);
    for (job_write w = 0; w < WRITE_COUNT; w++)
        t->bytes[w] = clamped((int64_t)job_table_bytes(&b->costs[w], &b->header, &sizes, measured->name_bytes));
}

void plan_free(batch_plan *plan)
{
    free(plan->tables);
    free(plan->databases);
}
