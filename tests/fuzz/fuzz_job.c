/* Any bytes as a job's JSON, as job strings, and as a job's query. */
#include "formats/history/job_json.h"
#include "formats/history/job_query.h"
#include "formats/history/job_string.h"
#include "formats/history/statement.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

static void check_name(void *context, const query_name *name)
{
    assert(name->db.len + name->name.len <= ((const slice *)context)->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice text = {(const char *)data, size};
    json_reader r = json_open(text);
    if (json_peek(&r) == JSON_ARRAY)
        json_enter_array(&r);
    json_reader plain = r;
    job_record job = {0};
    job_json_classify(r);
    job_json_read(&r, &job);
    json_skip(&plain);
    assert(r.problem || (!plain.problem && plain.at == r.at));
    job_query_scan(job.query, check_name, &job.query);
    job_record_free(&job);

    assert(job_query_scan(text, check_name, &text).statement_count <= size);
    assert(statement_extent_of(text).database.len <= size && request_extent_of(text).database.len <= size);
    job_string found;
    for (size_t left = text.len; job_string_take(&text, &found); left = text.len)
        assert(text.len < left);
    return 0;
}
