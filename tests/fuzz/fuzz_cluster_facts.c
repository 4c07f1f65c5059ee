/* Any bytes as the target's facts, in any form, beside a small synthetic backup: through the readers and the rules.
 */
#include "analyzer/load/bidding.h"
#include "analyzer/load/load.h"
#include "analyzer/load/restore_command.h"
#include "analyzer/rules/family.h"
#include "analyzer/sim/analysis.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    case_model *c = case_new();
    crypter_flags flags = {0};
    error err;
    loader l = loader_begin(c, (load_options){0});
    if (restore_command_parse(c, "br restore full --with-sys-table", &flags, &err) != ST_OK ||
        load_path(&l, "tests/fuzz/seeds/cluster_facts", &err) != ST_OK)
        abort();

    input_file file = {
        .path = "facts.txt", .folder = ".", .name = "facts.txt", .size = size, .is_named = true, .options = &l.options};
    stream *content = stream_from_memory((slice){(const char *)data, size});
    status st = loader_finish(&l, read_by_content(&l, &file, content, &err), &err);
    stream_close(content);
    case_end_loading(c);

    if (st == ST_OK && analyse(c, STAGE_LINK, &err) == ST_OK) {
        result found = {0};
        rules_run(c, (const char *const[]){"input", "restore", "target", NULL}, &found);
        result_free(&found);
    }
    case_free(c);
    return 0;
}
