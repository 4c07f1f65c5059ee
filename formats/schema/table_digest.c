#include "formats/schema/table_digest.h"

#include "formats/base/memory.h"
#include "formats/schema/charset.h"
#include "formats/schema/view_sources.h"

struct table_digester {
    arena memory;
    table_measurer measurer;
    table_info table;
    table_digest digest;
};

/* Bytes in an index key, for the types whose size is fixed. */
static const uint8_t fixed_bytes[256] = {
    [TYPE_TINYINT] = 1, [TYPE_SMALLINT] = 2, [TYPE_MEDIUMINT] = 3, [TYPE_INT] = 4,
    [TYPE_BIGINT] = 8,  [TYPE_DOUBLE] = 8,   [TYPE_YEAR] = 1,      [TYPE_DATE] = 3,
    [TYPE_TIME] = 3,    [TYPE_DATETIME] = 8, [TYPE_TIMESTAMP] = 4, [TYPE_VECTOR] = 1,
};

static uint32_t flag_if(bool holds, table_trait trait)
{
    return holds ? trait : 0;
}

static uint16_t short_count(uint64_t count)
{
    return (uint16_t)MIN_OF(count, UINT16_MAX);
}

static bool same_detail(const table_detail *a, const table_detail *b)
{
    return a->kind == b->kind && a->number == b->number && slice_equal(a->name, b->name) &&
           slice_equal(a->text, b->text);
}

static void add_detail(table_digest *digest, table_detail detail)
{
    enum { MOST_COMPARED = 256 }; /* beyond these a repeat is cheaper than the search */
    for (size_t i = 0; i < MIN_OF(digest->details.count, MOST_COMPARED); i++)
        if (same_detail(&digest->details.items[i], &detail))
            return;
    *vec_push(&digest->details) = detail;
}

static void add_view_source(void *digest, slice db, slice table)
{
    add_detail(digest, (table_detail){DETAIL_VIEW_SOURCE, table, db, 0});
}

static void note_policy(table_digest *digest, const policy_ref *policy)
{
    if (policy)
        add_detail(digest, (table_detail){.kind = DETAIL_POLICY, .name = policy->name.original});
}

static void note_collation(table_digest *digest, slice charset, slice collation, bool of_table)
{
    if (slice_is(collation, "utf8mb4_bin") || slice_is(collation, "binary"))
        return;
    digest->traits.flags |=
        flag_if(slice_is_nocase(charset, "gbk"), of_table ? TRAIT_TABLE_GBK : TRAIT_COLUMN_GBK) |
        flag_if(slice_is_nocase(charset, "gb18030"), of_table ? TRAIT_TABLE_GB18030 : TRAIT_COLUMN_GB18030) |
        flag_if(slice_starts_with_nocase(collation, "utf8mb4_0900_"),
                of_table ? TRAIT_TABLE_0900_COLLATION : TRAIT_COLUMN_0900_COLLATION);
}

static void note_auto_increment(table_digest *digest, const table_info *table, const column_info *column)
{
    uint64_t code = column->type.code;
    bool is_unsigned = column->type.flags & FLAG_UNSIGNED;
    digest->traits.flags |= TRAIT_AUTO_INCREMENT;
    if (!fixed_bytes[code] || code == TYPE_DOUBLE || (!is_unsigned && table->auto_inc_id < 0))
        return;

    uint64_t largest = UINT64_MAX >> (64 - 8 * fixed_bytes[code] + !is_unsigned);
    if ((uint64_t)table->auto_inc_id > largest / 2)
        add_detail(digest,
                   (table_detail){.kind = DETAIL_AUTO_ID_HALF_USED, .name = column->name.original, .number = largest});
}

static void note_columns(table_digest *digest, const table_info *table)
{
    FOR_EACH(column, table->columns) {
        digest->traits.flags |= flag_if(column->type.code == TYPE_VECTOR, TRAIT_VECTOR_COLUMN);
        if (!table->view)
            note_collation(digest, column->type.charset, column->type.collation, false);
        if ((column->type.flags & FLAG_AUTO_INCREMENT) && !table->view)
            note_auto_increment(digest, table, column);
    }
}

/* As getIndexColumnLength in TiDB's ddl/index.go. */
static uint64_t index_part_bytes(const field_type *type, int64_t prefix)
{
    enum { MOST_FLOAT_DIGITS = 24 };
    uint64_t length = short_count((uint64_t)MAX_OF(prefix == LENGTH_UNSET ? type->length : prefix, 0));
    if (fixed_bytes[type->code])
        return fixed_bytes[type->code];
    if (type_is_string(type->code)) {
        const charset_facts *charset = charset_find(type->charset);
        return length * (uint64_t)(charset ? charset->widest_character : 1);
    }
    switch (type->code) {
    case TYPE_BIT:
        return (length + 7) / 8;
    case TYPE_FLOAT:
        return length <= MOST_FLOAT_DIGITS ? 4 : 8;
    case TYPE_DECIMAL:
        return length / 9 * 4 + (length % 9 + 1) / 2;
    default:
        return length;
    }
}

static void note_indexes(table_traits *traits, const table_info *table)
{
    FOR_EACH(index, table->indexes) {
        traits->flags |= flag_if(index->multi_valued, TRAIT_MULTI_VALUED_INDEX) |
                         flag_if(index->distance_metric, TRAIT_VECTOR_INDEX) |
                         flag_if(index->full_text_parser, TRAIT_FULL_TEXT_INDEX) |
                         flag_if(index->global, TRAIT_GLOBAL_INDEX) | flag_if(index->inverted, TRAIT_INVERTED_INDEX) |
                         flag_if(index->condition.len, TRAIT_PARTIAL_INDEX);
        if (index->state != STATE_PUBLIC || index->full_text_parser || index->inverted)
            continue;
        uint64_t bytes = 0;
        FOR_EACH(part, index->parts)
            bytes += index_part_bytes(&table->columns.items[part->offset].type, part->length);
        traits->longest_index_bytes = short_count(MAX_OF(traits->longest_index_bytes, bytes));
    }
}

static void note_references(table_digester *digester, const table_info *table)
{
    table_digest *digest = &digester->digest;
    FOR_EACH(key, table->foreign_keys) {
        digest->traits.flags |= TRAIT_FOREIGN_KEY;
        add_detail(digest,
                   (table_detail){DETAIL_FOREIGN_KEY_PARENT, key->parent_table.original, key->parent_db.original, 0});
    }
    if (table->view)
        view_sources_find(table->view->select, &digester->memory, add_view_source, digest);
    if (table->tiflash)
        FOR_EACH(label, table->tiflash->labels)
            add_detail(digest, (table_detail){.kind = DETAIL_TIFLASH_LABEL, .name = *label});
    note_policy(digest, table->policy);
    if (table->partition)
        FOR_EACH(definition, table->partition->definitions) {
            *vec_push(&digest->partition_ids) = definition->id;
            note_policy(digest, definition->policy);
        }
}

static table_kind kind_of(const table_info *table)
{
    if (table->view || table->sequence)
        return table->view ? TABLE_KIND_VIEW : TABLE_KIND_SEQUENCE;
    return table->temporary ? TABLE_KIND_TEMPORARY : TABLE_KIND_TABLE;
}

static table_traits own_traits(const table_info *table)
{
    return (table_traits){
        .auto_inc_id = table->auto_inc_id,
        .flags = flag_if(table->pk_is_handle, TRAIT_PK_IS_HANDLE) |
                 flag_if(table->is_common_handle, TRAIT_COMMON_HANDLE) |
                 flag_if(table->partition && table->partition->type == PARTITION_KEY, TRAIT_KEY_PARTITION) |
                 flag_if(table->auto_id_cache == 1, TRAIT_AUTO_ID_CACHE_1) |
                 flag_if(table->auto_inc_id_extra, TRAIT_AUTO_INC_ID_EXTRA) |
                 flag_if(table_has_auto_random_range(table), TRAIT_AUTO_RANDOM_RANGE) | flag_if(table->ttl, TRAIT_TTL) |
                 flag_if(table->ttl && table->ttl->enabled, TRAIT_TTL_ENABLED) |
                 flag_if(table->constraints.count, TRAIT_CHECK_CONSTRAINT) | flag_if(table->affinity, TRAIT_AFFINITY),
        .column_count = short_count(table->columns.count),
        .index_count = short_count(table->indexes.count),
        .tiflash_replicas = short_count(table->tiflash ? table->tiflash->count : 0),
        .version = (uint8_t)MIN_OF(table->version, UINT8_MAX),
        .kind = (uint8_t)kind_of(table),
    };
}

table_digester *table_digester_new(void)
{
    return NEW(table_digester);
}

void table_digester_free(table_digester *digester)
{
    if (!digester)
        return;
    arena_free(&digester->memory);
    table_measurer_free(&digester->measurer);
    vec_free(&digester->digest.partition_ids);
    vec_free(&digester->digest.details);
    free(digester);
}

status table_digest_json(table_digester *digester, slice json, const table_digest **out, error *err)
{
    table_digest *digest = &digester->digest;
    const table_info *table = &digester->table;
    arena_reset(&digester->memory);
    status st =
        table_measure_json(&digester->measurer, json, &digester->memory, &digester->table, &digest->measure, err);
    if (st != ST_OK)
        return st;

    digest->id = table->id;
    digest->name = table->name.original;
    digest->info = table;
    digest->traits = own_traits(table);
    digest->partition_ids.count = 0;
    digest->details.count = 0;
    note_collation(digest, table->charset, table->collation, true);
    note_columns(digest, table);
    note_indexes(&digest->traits, table);
    note_references(digester, table);
    *out = digest;
    return ST_OK;
}
