/* Any bytes as the files of a drainer, TiCDC or TiFlash, with histories. Form feeds part them; the second is the
 * downstream's. */
#include "analyzer/load/bidding.h"
#include "analyzer/load/load.h"
#include "analyzer/rules/family.h"
#include "analyzer/sim/analysis.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"db_2/first", "db_2/downstream", "db_2/third", "db_2/fourth"};
    case_model *c = case_new();
    loader l = loader_begin(c, (load_options){0});
    error err;
    slice rest = {(const char *)data, size};
    slice part;
    for (size_t i = 0; i < COUNT_OF(paths) && slice_split(&rest, '\f', &part); i++) {
        input_file file = {
            .path = paths[i], .folder = "db_2", .name = paths[i], .size = part.len, .options = &l.options};
        stream *content = stream_from_memory(part);
        l.options.is_downstream = i == 1;
        status st = read_by_content(&l, &file, content, &err);
        stream_close(content);
        if (st != ST_OK)
            break;
    }
    status st = loader_finish(&l, ST_OK, &err);
    case_end_loading(c);

    if (st == ST_OK && analyse(c, STAGE_LINK, &err) == ST_OK) {
        result found = {0};
        rules_run(c, (const char *const[]){"history", "drainer", "cdc", "tiflash", NULL}, &found);
        result_free(&found);
    }
    case_free(c);
    return 0;
}
