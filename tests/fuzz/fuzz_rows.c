/* Any text goes through every row form, the status API's JSON and each handler, and then merges. */
#include "analyzer/load/load.h"
#include "analyzer/model/existing.h"
#include "formats/text/encoding.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

extern const reader query_output_reader;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice bytes = {(const char *)data, size};
    input_file file = {.path = "input", .folder = ".", .name = "input", .size = size};
    case_model *c = case_new();
    loader l = loader_begin(c, (load_options){0});
    stream *raw = stream_from_memory(bytes), *decoded = encoding_is_utf16(bytes) ? encoding_from_utf16(raw) : NULL;
    error err;
    status st = query_output_reader.load(&l, &file, decoded ? decoded : raw, &err);
    assert(loader_finish(&l, st, &err) == ST_OK);

    history_merge(c);
    existing_merge(c);
    const history_view *history = history_of(c, CLUSTER_RESTORED);
    assert(history->jobs.count + history->repeats.count == job_rows(c).count);
    FOR_EACH(job, job_rows(c))
        assert(history_find(history, job->id) && job->at.line <= size + 1);
    FOR_EACH(table, listed_table_rows(c))
        assert(existing_find_table(existing_of(c, CLUSTER_RESTORED), table->db, table->name));
    stream_close(decoded);
    stream_close(raw);
    case_free(c);
    return 0;
}
