#include "formats/history/job_query.h"
#include "formats/history/job_string.h"
#include "tests/support/support.h"

static const char cancelled_job[] =
    "ID:144, Type:create tables, State:cancelled, SchemaState:none, SchemaID:2, TableID:90, RowCount:3, ArgLen:0, "
    "start time: 2023-05-09 16:20:49.12 +0800 CST, Err:[kv:8025]too large, ErrCount: in the text, ErrCount:1, "
    "SnapshotVersion:0, Version: v2";

TEST(every_type_parses_from_its_name)
{
    for (job_type type = 1; type <= 80; type++)
        assert_int_equal(job_type_parse(slice_of(job_type_name(type))), type == 66 ? JOB_TYPE_UNKNOWN : type);
    assert_int_equal(schema_state_parse(SLICE("queueing")), SCHEMA_NONE);
    assert_int_equal(job_state_parse(SLICE("Rollback Done")), JOB_ROLLBACK_DONE);
}

TEST(a_job_string_gives_its_fields)
{
    slice text = slice_of(cancelled_job);
    job_string job;
    assert_true(job_string_take(&text, &job) && job.is_whole);
    assert_true(job.id == 144 && job.schema_id == 2 && job.table_id == 90 && job.row_count == 3);
    assert_true(job.type == JOB_CREATE_TABLES && job.state == JOB_CANCELLED && job.schema_state == SCHEMA_NONE);
    assert_string_equal(moment_iso(job.started).text, "2023-05-09T08:20:49.120Z");
    assert_slice_is(job.error, "[kv:8025]too large, ErrCount: in the text");
    assert_int_equal(job.error_code, 8025);
    assert_false(job_string_take(&text, &job));
}

TEST(a_cut_job_string_never_gives_a_wrong_value)
{
    for (size_t length = 0; length < sizeof(cancelled_job); length++) {
        slice text = {cancelled_job, length};
        job_string job;
        if (!job_string_take(&text, &job))
            continue;
        assert_int_equal(job.id, 144);
        assert_true(job.type == JOB_CREATE_TABLES || job.type == JOB_TYPE_UNKNOWN);
        assert_true(job.table_id == 90 || (job.table_id == 0 && !job.is_whole));
    }
}

static void note_name(void *context, const query_name *found)
{
    buf_printf(context, "%c:%.*s.%.*s ", "cftpw"[found->role], SLICE_ARG(found->db), SLICE_ARG(found->name));
}

static void assert_scan(const char *query, const char *names, uint32_t statement_count, bool is_cut)
{
    buf found = {0};
    query_summary summary = job_query_scan(slice_of(query), note_name, &found);
    assert_string_equal(buf_text(&found), names);
    assert_int_equal(summary.statement_count, statement_count);
    assert_int_equal(summary.is_cut, is_cut);
    buf_free(&found);
}

TEST(a_query_names_what_it_creates)
{
    assert_scan("/*from(br)*/CREATE TABLE `a``b` (x int COMMENT 'it\\'s; CREATE TABLE no');"
                "/*from(br)*/CREATE ALGORITHM=UNDEFINED DEFINER=`root`@`%` SQL SECURITY DEFINER VIEW `v` AS SELECT 1;"
                "create sequence if not exists db.s;",
                "c:.a`b c:.v c:db.s ", 3, false);
    assert_scan("create database `table`", "", 1, false);
    assert_scan("CREATE TABLE a (x int);CREATE TABLE b (x", "c:.a c:.b ", 2, true);
    assert_scan("CREATE TABLE a (x int);CREATE TABLE `b", "c:.a ", 2, true);
}

TEST(a_query_names_both_sides_of_a_rename_or_exchange)
{
    assert_scan("rename table a to x.t, `b` TO a", "f:.a t:x.t f:.b t:.a ", 1, false);
    assert_scan("alter table d.a rename as b", "f:d.a t:.b ", 1, false);
    assert_scan("alter table a rename index i to j", "", 1, false);
    assert_scan("alter table p exchange partition p0 with table d.n", "p:.p w:d.n ", 1, false);
}

RUN_TESTS(cmocka_unit_test(every_type_parses_from_its_name), cmocka_unit_test(a_job_string_gives_its_fields),
          cmocka_unit_test(a_cut_job_string_never_gives_a_wrong_value), cmocka_unit_test(a_query_names_what_it_creates),
          cmocka_unit_test(a_query_names_both_sides_of_a_rename_or_exchange))
