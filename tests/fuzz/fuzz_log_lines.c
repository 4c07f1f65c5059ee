/* Any bytes as a log: through the reader, every topic, the rebuilding of the restore, and the rules. */
#include "analyzer/load/load.h"
#include "analyzer/rules/family.h"
#include "analyzer/sim/analysis.h"
#include "tests/fuzz/fuzz.h"

extern const reader component_log_reader;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    case_model *c = case_new();
    loader l = loader_begin(c, (load_options){0});
    input_file file = {.path = "fuzz.log", .folder = ".", .name = "fuzz.log", .size = size, .is_named = true};
    stream *content = stream_from_memory((slice){(const char *)data, size});
    error err;
    status st = loader_finish(&l, component_log_reader.load(&l, &file, content, &err), &err);
    stream_close(content);
    case_end_loading(c);

    if (st == ST_OK && analyse(c, STAGE_LINK, &err) == ST_OK) {
        result found = {0};
        rules_run(c, NULL, &found);
        result_free(&found);
    }
    case_free(c);
    return 0;
}
