/*
 * The backup writer, for the command-line tests:
 *
 *     write_backup FOLDER [SETTING=VALUE | DB:TABLE:PARTITIONS:RANGES:ROWS:VALUE_BYTES]...
 *
 * The settings come first: meta (1 or 2), part_bytes, compression, key (hex), seed, start_ts, end_ts.
 */
#include "fixtures/writer/backup_writer.h"
#include "formats/base/quote.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PARTITIONS = 16 };

static uint64_t take_number(slice *rest)
{
    slice digits;
    uint64_t number = 0;
    return slice_split(rest, ':', &digits) && slice_to_u64(digits, &number) ? number : 0;
}

static status apply_setting(backup_spec *spec, slice text, error *err)
{
    if (slice_take(&text, "meta="))
        spec->is_v2 = take_number(&text) == 2;
    else if (slice_take(&text, "part_bytes="))
        spec->part_bytes = take_number(&text);
    else if (slice_take(&text, "seed="))
        spec->seed = take_number(&text);
    else if (slice_take(&text, "start_ts="))
        spec->start_ts = take_number(&text);
    else if (slice_take(&text, "end_ts="))
        spec->end_ts = take_number(&text);
    else if (slice_take(&text, "compression="))
        spec->compression = slice_is(text, "zstd")     ? SST_ZSTD
                            : slice_is(text, "lz4")    ? SST_LZ4
                            : slice_is(text, "snappy") ? SST_SNAPPY
                                                       : SST_UNCOMPRESSED;
    else if (slice_take(&text, "key="))
        return cipher_key_from_flags(&(cipher_flags){"key", "aes256-ctr", text.ptr}, &spec->key, err);
    else
        return error_set(err, ST_USAGE, "unknown setting %s", text.ptr);
    return ST_OK;
}

static void put_name(buf *json, slice name)
{
    buf_put_text(json, "{\"O\":");
    quote_put_json(json, name);
    buf_put_text(json, ",\"L\":");
    quote_put_json(json, name);
    buf_put_byte(json, '}');
}

static void add_table(backup_writer *w, slice text, int64_t *last_id)
{
    slice db_name = {0}, name = {0};
    (void)(slice_split(&text, ':', &db_name) && slice_split(&text, ':', &name));
    size_t partitions = take_number(&text) % MOST_PARTITIONS;
    int64_t ids[MOST_PARTITIONS] = {++*last_id};

    buf db = {0}, table = {0};
    buf_printf(&db, "{\"id\":%d,\"state\":5,\"db_name\":", 2 + (int)(slice_hash(db_name) % 97));
    put_name(&db, db_name);
    buf_put_byte(&db, '}');
    buf_printf(&table,
               "{\"id\":%d,\"state\":5,\"charset\":\"utf8mb4\",\"collate\":\"utf8mb4_bin\",\"name\":", (int)ids[0]);
    put_name(&table, name);
    buf_put_text(
        &table,
        ",\"cols\":[{\"id\":1,\"name\":{\"O\":\"a\",\"L\":\"a\"},\"state\":5,\"type\":{\"Tp\":3,\"Flen\":11}}]");
    for (size_t i = 0; i < partitions; i++) {
        ids[i] = ++*last_id;
        buf_put_text(&table, i ? "," : ",\"partition\":{\"type\":2,\"expr\":\"`a`\",\"enable\":true,\"definitions\":[");
        buf_printf(&table, "{\"id\":%d,\"name\":{\"O\":\"p%zu\",\"L\":\"p%zu\"}}", (int)ids[i], i, i);
    }
    buf_put_text(&table, partitions ? "]}}" : "}");

    table_spec spec = {buf_slice(&db), buf_slice(&table), ids, MAX_OF(partitions, 1)};
    spec.data.ranges = (uint32_t)take_number(&text);
    spec.data.rows_per_range = (uint32_t)take_number(&text);
    spec.data.value_bytes = (uint32_t)take_number(&text);
    backup_writer_add_table(w, &spec);
    buf_free(&db);
    buf_free(&table);
}

int main(int count, char **words)
{
    backup_spec spec = {.release = "v8.5.3",
                        .cluster_id = 7,
                        .end_ts = 450000000000000000,
                        .new_collations = "True",
                        .has_table_checksums = true,
                        .compression = SST_ZSTD};
    backup_writer *w = NULL;
    error err;
    status st = count > 1 ? ST_OK : error_set(&err, ST_USAGE, "no folder was given");
    int next = 2;
    while (st == ST_OK && next < count && !strchr(words[next], ':'))
        st = apply_setting(&spec, slice_of(words[next++]), &err);
    if (st == ST_OK)
        st = backup_writer_open(words[1], &spec, &w, &err);
    for (int64_t last_id = 100; st == ST_OK && next < count; next++)
        add_table(w, slice_of(words[next]), &last_id);
    if (st == ST_OK)
        st = backup_writer_finish(w, &err);
    if (st != ST_OK)
        fprintf(stderr, "write_backup: %s\n", err.text);
    return st == ST_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
