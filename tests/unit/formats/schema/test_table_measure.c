#include "formats/backup/meta_reader.h"
#include "formats/text/json.h"
#include "tests/support/schema_support.h"

static arena memory;

typedef VEC(slice) table_list;

static table_list tables_of_backup(const char *name)
{
    table_list tables = {0};
    source *folder;
    meta_reader *reader;
    meta_record record;
    error err;
    assert_ok(source_open_folder(arena_printf(&memory, RECORDED "backups/%s", name), &folder, &err), &err);
    assert_ok(meta_open(&(meta_location){.folder = folder}, &reader, &err), &err);
    while (meta_next(reader, &memory, &record, &err) == ST_OK)
        if (record.kind == META_SCHEMA && record.schema.table.len)
            *vec_push(&tables) = record.schema.table;
    meta_close(reader);
    source_close(folder);
    return tables;
}

static slice value_after(slice text, const char *key)
{
    json_reader json = json_open(slice_from(text, slice_find(text, key) + strlen(key)));
    return json_skip(&json);
}

/* The TableInfo in a job's row that has the name of `table`; empty if the job is another batch's. */
static slice copy_in_row(slice row, slice table)
{
    const char *start = arena_printf(&memory, ",\"name\":%.*s,\"charset\"", SLICE_ARG(value_after(table, "\"name\":")));
    size_t at = slice_find(row, start);
    if (at == NOT_FOUND)
        return SLICE("");
    json_reader json = json_open(slice_from(row, slice_find_last_byte(slice_head(row, at), '{')));
    return json_skip(&json);
}

static void assert_rows_are_measured(const char *restore, const char *backup, release r, size_t expected_tables)
{
    slice submit = read_test_file(arena_printf(&memory, RECORDED "restores/%s/submit-row.bin.zst", restore), &memory);
    slice update = read_test_file(arena_printf(&memory, RECORDED "restores/%s/update-row.bin.zst", restore), &memory);
    table_list tables = tables_of_backup(backup);
    dialect br = dialect_of(r, DIALECT_KEEP_PLACEMENT);
    size_t found = 0;
    size_t query = strlen("\"\"");
    size_t involving = strlen("[");

    FOR_EACH(json, tables) {
        slice submitted = copy_in_row(submit, *json);
        if (!submitted.len)
            continue;
        const table_digest *table = digest_of_text(*json);
        table_sizes sizes = table_measure_sizes(&table->measure, br, br);
        assert_int_equal(sizes.submit_json, submitted.len);
        assert_int_equal(sizes.update_json, copy_in_row(update, *json).len);
        query += strlen("/*from(br)*/;") + sizes.query;
        involving += strlen("{\"database\":\"shop\",\"table\":\"\"},") + table->measure.name_bytes + sizes.shared;
        found++;
    }
    assert_int_equal(found, expected_tables);
    assert_int_equal(query, value_after(submit, "\"query\":").len);
    if (slice_contains(submit, "\"involving_schema_info\":"))
        assert_int_equal(involving, value_after(submit, "\"involving_schema_info\":").len);
    vec_free(&tables);
}

TEST(sizes_equal_those_of_the_recorded_job_rows)
{
    assert_rows_are_measured("features-v6.5.2", "features-v6.5.2", RELEASE(6, 5, 2), 39);
    assert_rows_are_measured("features-v6.5.2-into-v8.5.3", "features-v6.5.2", RELEASE(8, 5, 3), 28);
    assert_rows_are_measured("features-v8.5.3", "features-v8.5.3", RELEASE(8, 5, 3), 44);
}

TEST(recorded_tables_measure_as_they_render_on_every_release)
{
    table_list tables = tables_of_backup("features-v8.5.3");
    assert_int_equal(tables.count, 46);
    FOR_EACH(json, tables) {
        const table_digest *table = digest_of_text(*json);
        for (release r = {0}; next_release(&r);)
            assert_measure_fits_text(table, r);
    }
    vec_free(&tables);
}

static table_sizes sizes_of(const char *keys, const char *br, const char *owner, unsigned options)
{
    release releases[2];
    assert_true(release_parse(slice_of(br), &releases[0]) && release_parse(slice_of(owner), &releases[1]));
    return table_measure_sizes(&digest_of(arena_printf(&memory, "{%s}", keys))->measure,
                               dialect_of(releases[0], options), dialect_of(releases[1], options));
}

static int64_t submitted(const char *keys, const char *br, unsigned options)
{
    return (int64_t)sizes_of(keys, br, br, options).submit_json;
}

TEST(each_release_gains_and_loses_its_keys)
{
    static const char column[] = "'cols':[{}]";
    static const char index[] = "'index_info':[{}]";
    static const char partition[] = "'partition':{'columns':[],'adding_definitions':[],'dropping_definitions':[]}";
    static const struct {
        const char *keys, *before, *after, *gained, *lost;
    } cases[] = {
        {"", "5.4.3", "6.0.0", "", ",'placement_settings':null"},
        {column, "6.1.7", "6.2.0", ",'tiflash_mode':'','exchange_partition_info':null,'ElemsIsBinaryLit':null", ""},
        {index, "6.2.0", "6.3.0", ",'max_fk_id':0,'auto_random_range_bits':0,'backfill_state':0", ",'tiflash_mode':''"},
        {"", "6.4.0", "6.5.0", ",'ttl_info':null", ""},
        {"'auto_inc_id_extra':30", "6.5.3", "6.5.4", ",'auto_inc_id_extra':30", ""},
        {"'revision':12", "6.5.9", "6.5.10", ",'revision':12", ""},
        {column, "6.5.10", "6.6.0", ",'Array':false", ",'revision':0"},
        {partition, "6.6.0", "7.0.0", ",'ddl_state':0", ""},
        {partition, "7.2.0", "7.3.0", ",'NewPartitionIDs':null", ""},
        {partition, "7.3.0", "7.4.0", ",'new_table_id':0,'ddl_type':0,'ddl_expr':'','ddl_columns':null", ""},
        {partition, "7.6.0", "8.0.0", ",'is_empty_columns':false", ""},
        {"'partition':{'new_table_id':70}", "8.1.2", "8.5.0", "",
         ",'NewPartitionIDs':null,'ddl_type':0,'ddl_expr':'','ddl_columns':null"},
        {"'comment':'\\b'", "8.1.2", "8.5.0", "\\b", "\\u0008"},
        {index, "8.5.3", "master", ",'inverted_index':null,'full_text_index':null,'condition_expr_string':''null",
         "[]"},
        {"'partition':{'definitions':[{}]}", "6.6.0", "7.0.0", ",'ddl_state':0[][][][]", "nullnullnullnull"},
        {"'ttl_info':{'enable':true}", "6.5.2", "6.6.0", "false,'job_interval':''", "true"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(submitted(cases[i].keys, cases[i].after, 0) - submitted(cases[i].keys, cases[i].before, 0),
                         strlen(cases[i].gained) - strlen(cases[i].lost));
}

TEST(the_restore_decides_what_stays_of_replicas_and_policies)
{
    const char *replica = "'tiflash_replica':{'Count':2,'Available':true,'AvailablePartitionIDs':[101,102]}";
    const char *policy = "'policy_ref_info':{'id':1,'name':'a'}";
    int64_t without = submitted("", "6.5.3", 0) - (int64_t)strlen("null");

    assert_int_equal(submitted(replica, "6.5.3", 0) - without, strlen("null"));
    assert_int_equal(submitted(replica, "6.5.3", DIALECT_KEEP_TIFLASH) - without,
                     strlen("{'Count':2,'LocationLabels':null,'Available':true,'AvailablePartitionIDs':[101,102]}"));
    assert_int_equal(submitted(replica, "6.5.4", DIALECT_KEEP_TIFLASH) - without,
                     strlen("{'Count':2,'LocationLabels':null,'Available':false,'AvailablePartitionIDs':null}"));
    assert_int_equal(submitted(policy, "6.5.3", 0) - without, strlen("null"));
    assert_int_equal(submitted(policy, "6.5.3", DIALECT_KEEP_PLACEMENT) - without,
                     strlen("{'id':1,'name':{'O':'a','L':'a'}}"));
    assert_int_equal(sizes_of(policy, "8.5.3", "8.5.3", 0).shared, 0);
    assert_int_equal(submitted("'index_info':[{'vector_index':{}}]", "8.5.3", 0) -
                         submitted("'index_info':[{}]", "8.5.3", 0),
                     strlen("{'dimension':0,'distance_metric':''}") - 2 * strlen("null") +
                         strlen("{'Count':1,'LocationLabels':[],'Available':false,'AvailablePartitionIDs':null}"));
}

static int64_t growth_at_update(const char *keys, const char *br, const char *owner)
{
    table_sizes sizes = sizes_of(arena_printf(&memory, "'update_timestamp':440689413714870273%s", keys), br, owner, 0);
    return (int64_t)(sizes.update_json - sizes.submit_json);
}

TEST(the_owner_writes_its_own_keys_with_what_br_kept)
{
    table_sizes unstamped = sizes_of("", "6.5.2", "6.5.2", 0);
    assert_int_equal(unstamped.update_json - unstamped.submit_json, strlen("440689413714870273") - strlen("0"));
    assert_int_equal(growth_at_update(",'revision':12345", "6.5.9", "6.5.10"), strlen(",'revision':0"));
    assert_int_equal(growth_at_update(",'revision':12345", "6.5.10", "6.5.9"), -strlen(",'revision':12345"));
    assert_int_equal(growth_at_update(",'max_fk_id':9,'fk_info':[{'id':9}]", "6.5.2", "6.5.2"),
                     strlen("1010") - strlen("99"));
    assert_int_equal(growth_at_update(",'max_fk_id':9,'fk_info':[{'id':9}]", "6.1.7", "6.1.7"), 0);
}

TEST(malformed_terms_are_passed_over)
{
    table_measure measure = {.base_query_bytes = 10, .terms = "qB=5 q!B=-20 q=1x q=7 "};
    assert_int_equal(table_measure_sizes(&measure, DIALECT_KEEP_PLACEMENT, 0).query, 15);
    assert_int_equal(table_measure_sizes(&measure, 0, 0).query, 0);
}

RUN_TESTS(cmocka_unit_test(sizes_equal_those_of_the_recorded_job_rows),
          cmocka_unit_test(recorded_tables_measure_as_they_render_on_every_release),
          cmocka_unit_test(each_release_gains_and_loses_its_keys),
          cmocka_unit_test(the_restore_decides_what_stays_of_replicas_and_policies),
          cmocka_unit_test(the_owner_writes_its_own_keys_with_what_br_kept),
          cmocka_unit_test(malformed_terms_are_passed_over))
