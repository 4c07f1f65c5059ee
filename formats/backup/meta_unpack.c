#include "formats/backup/meta_unpack.h"

#include "formats/backup/backup_meta.pb-c.h"
#include "formats/backup/wire.h"

#include <endian.h>

/* A table's key is `t` and its id, big-endian with the top bit flipped, after any 4-byte keyspace prefix. */
static int64_t physical_id_of(slice key)
{
    if (slice_starts_with(key, "x"))
        key = slice_from(key, 4);
    if (!slice_take(&key, "t") || key.len < sizeof(uint64_t))
        return 0;
    uint64_t stored = 0;
    memcpy(&stored, key.ptr, sizeof stored);
    return (int64_t)(be64toh(stored) ^ UINT64_C(1) << 63);
}

bool meta_unpack_file(slice bytes, arena *memory, meta_record *rec)
{
    const Br__File *file = wire_unpack(&br__file__descriptor, bytes, memory);
    if (!file)
        return false;
    rec->kind = META_FILE;
    rec->file = (meta_file){
        .name = wire_name(file->name, memory),
        .sha256 = wire_bytes(file->sha256),
        .cf = wire_bytes(file->cf),
        .cipher_iv = wire_bytes(file->cipher_iv),
        .start_key = wire_bytes(file->start_key),
        .end_key = wire_bytes(file->end_key),
        .size = file->size,
        .totals = {file->crc64xor, file->total_kvs, file->total_bytes},
        .physical_id = physical_id_of(wire_bytes(file->start_key)),
    };
    return true;
}

bool meta_unpack_schema(slice bytes, arena *memory, meta_record *rec)
{
    const Br__Schema *schema = wire_unpack(&br__schema__descriptor, bytes, memory);
    if (!schema)
        return false;
    rec->kind = META_SCHEMA;
    rec->schema = (meta_schema){
        .db = wire_bytes(schema->db),
        .table = wire_bytes(schema->table),
        .totals = {schema->crc64xor, schema->total_kvs, schema->total_bytes},
        .has_statistics = schema->n_stats_index || (schema->stats.len && !slice_is(wire_bytes(schema->stats), "null")),
    };
    meta_file *files = schema->n_stats_index ? ARENA_ARRAY(memory, meta_file, schema->n_stats_index) : NULL;
    rec->schema.statistics_files = files;
    for (size_t i = 0; i < schema->n_stats_index; i++) {
        const Br__StatsFileIndex *index = schema->stats_index[i];
        if (!index->inline_data.len && index->name.len)
            files[rec->schema.statistics_file_count++] = (meta_file){
                .name = wire_name(index->name, memory),
                .sha256 = wire_bytes(index->sha256),
                .cipher_iv = wire_bytes(index->cipher_iv),
                .size = index->size_enc,
            };
    }
    return true;
}
