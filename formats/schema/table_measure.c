#include "formats/schema/table_measure.h"

#include "formats/schema/show_create.h"

enum { JSON_LABEL = 'j', QUERY_LABEL = 'q', SHARED_LABEL = 's' };
enum { NULL_TO_EMPTY_LIST = -2, TSO_DIGITS = 18 /* from 1982 to 2090 */ };

#define BYTES_OF(literal) ((int64_t)sizeof(literal) - 1)

static int64_t null_bounds(partition_list definitions)
{
    int64_t count = 0;
    FOR_EACH(definition, definitions)
        count += !definition->less_than.items;
    return count;
}

/* BR clones the table, and Go's clone turns some null lists into []. */
static void tally_cloning(tally *json, const table_info *table)
{
    const dialect keeps_null = DOES(RESTORE_KEEPS_NULL_LISTS);
    const dialect copies_partition = DOES(RESTORE_COPIES_PARTITION_LISTS);
    int64_t always = !table->columns.items + !table->indexes.items;
    int64_t unless_kept = !table->foreign_keys.items;

    FOR_EACH(index, table->indexes)
        always += !index->parts.items;
    FOR_EACH(key, table->foreign_keys)
        unless_kept += !key->columns.items + !key->parent_columns.items;
    if (table->foreign_keys.items && !table->foreign_keys.count)
        tally_add(json, (condition){.br_has = keeps_null}, -NULL_TO_EMPTY_LIST);

    const partition_info *partition = table->partition;
    if (partition) {
        int64_t inner = !partition->columns.items + null_bounds(partition->definitions) +
                        null_bounds(partition->adding) + null_bounds(partition->dropping);
        int64_t outer = !partition->adding.items + !partition->dropping.items;
        always += !partition->definitions.items;
        tally_add(json, (condition){.br_has = copies_partition}, outer * NULL_TO_EMPTY_LIST);
        tally_add(json, (condition){.br_has = copies_partition, .br_lacks = keeps_null}, inner * NULL_TO_EMPTY_LIST);
    }
    json->base += always * NULL_TO_EMPTY_LIST;
    tally_add(json, (condition){.br_lacks = keeps_null}, unless_kept * NULL_TO_EMPTY_LIST);
}

/* BR gives one replica to a table that has a vector index and would have none. */
static void tally_default_replica(tally *json, const table_info *table)
{
    const int64_t replica =
        BYTES_OF("{\"Count\":1,\"LocationLabels\":[],\"Available\":false,\"AvailablePartitionIDs\":null}");
    condition when = {.br_has = DOES(SCHEMA_VECTOR_INDEX), .br_lacks = table->tiflash ? DIALECT_KEEP_TIFLASH : 0};
    FOR_EACH(index, table->indexes)
        if (index->distance_metric) {
            tally_add(json, when, replica - BYTES_OF("null"));
            return;
        }
}

/* The digits gained when the owner numbers the foreign keys again, after `last_id`. */
static int64_t renumbering_bytes(const table_info *table, int64_t last_id)
{
    int64_t bytes = -signed_digits(last_id);
    FOR_EACH(key, table->foreign_keys) {
        last_id += last_id < INT64_MAX;
        bytes += signed_digits(last_id) - signed_digits(key->id);
    }
    return bytes + signed_digits(last_id);
}

static void tally_owner_changes(tally *json, const table_info *table)
{
    const dialect numbered = DOES(SCHEMA_FOREIGN_KEY_VERSION);
    tally_add(json, (condition){.writer_has = DIALECT_OWNER_WRITE}, TSO_DIGITS - unsigned_digits(table->updated));
    tally_add(json, (condition){.br_has = numbered, .writer_has = DIALECT_OWNER_WRITE | numbered},
              renumbering_bytes(table, table->max_foreign_key_id));
    tally_add(json, (condition){.br_lacks = numbered, .writer_has = DIALECT_OWNER_WRITE | numbered},
              renumbering_bytes(table, 0));
}

static int64_t optional_name_bytes(int64_t key_bytes, sql_name name)
{
    return name.lower.len ? key_bytes + (int64_t)go_json_text_bytes(name.lower) : 0;
}

static void tally_shared_objects(tally *shared, const table_info *table)
{
    const int64_t item = BYTES_OF("{\"mode\":1},");
    FOR_EACH(key, table->foreign_keys)
        shared->base += item + optional_name_bytes(BYTES_OF("\"database\":\"\","), key->parent_db) +
                        optional_name_bytes(BYTES_OF("\"table\":\"\","), key->parent_table);
    if (table->policy)
        tally_add(shared, (condition){.br_has = DIALECT_KEEP_PLACEMENT},
                  item + optional_name_bytes(BYTES_OF("\"policy\":\"\","), table->policy->name));
}

static uint32_t clamped(int64_t bytes)
{
    return (uint32_t)MIN_OF(MAX_OF(bytes, 0), UINT32_MAX);
}

static void count_id(table_measure *measure, int64_t id)
{
    measure->lowest_id = MIN_OF(measure->lowest_id, id);
    measure->highest_id = MAX_OF(measure->highest_id, id);
    measure->id_count++;
    measure->id_digits += (uint32_t)signed_digits(id);
}

status table_measure_json(table_measurer *scratch, slice json, arena *memory, table_info *table, table_measure *measure,
                          error *err)
{
    tally_clear(&scratch->json);
    tally_clear(&scratch->query);
    tally_clear(&scratch->shared);
    status st = table_info_parse(json, memory, &scratch->json, table, err);
    if (st != ST_OK)
        return st;

    tally_cloning(&scratch->json, table);
    tally_default_replica(&scratch->json, table);
    tally_owner_changes(&scratch->json, table);
    show_create_tally(table, &scratch->query);
    tally_shared_objects(&scratch->shared, table);

    scratch->terms.len = 0;
    tally_put_terms(&scratch->json, JSON_LABEL, &scratch->terms);
    tally_put_terms(&scratch->query, QUERY_LABEL, &scratch->terms);
    tally_put_terms(&scratch->shared, SHARED_LABEL, &scratch->terms);
    *measure = (table_measure){
        .lowest_id = table->id,
        .highest_id = table->id,
        .base_json_bytes = clamped(scratch->json.base),
        .base_query_bytes = clamped(scratch->query.base),
        .base_shared_bytes = clamped(scratch->shared.base),
        .name_bytes = clamped((int64_t)go_json_text_bytes(table->name.lower)),
        .terms = buf_text(&scratch->terms),
    };
    count_id(measure, table->id);
    if (table->partition)
        FOR_EACH(definition, table->partition->definitions)
            count_id(measure, definition->id);
    return ST_OK;
}

void table_measurer_free(table_measurer *scratch)
{
    vec_free(&scratch->json.terms);
    vec_free(&scratch->query.terms);
    vec_free(&scratch->shared.terms);
    buf_free(&scratch->terms);
}

table_sizes table_measure_sizes(const table_measure *measure, dialect br, dialect owner)
{
    int64_t submit = measure->base_json_bytes;
    int64_t update = submit;
    int64_t query = measure->base_query_bytes;
    int64_t shared = measure->base_shared_bytes;
    char label;
    tally_term term;

    for (const char *rest = measure->terms ? measure->terms : ""; tally_take_term(&rest, &label, &term);) {
        int64_t by_br = condition_holds(term.when, br, br) ? term.bytes : 0;
        if (label == JSON_LABEL) {
            submit += by_br;
            update += condition_holds(term.when, br, owner | DIALECT_OWNER_WRITE) ? term.bytes : 0;
        }
        query += label == QUERY_LABEL ? by_br : 0;
        shared += label == SHARED_LABEL ? by_br : 0;
    }
    return (table_sizes){clamped(submit), clamped(update), clamped(query), clamped(shared)};
}
