/* A stored result of `verify`, through to the rules that merge it. */
#include "analyzer/model/verify_result.h"
#include "analyzer/rules/family.h"
#include "analyzer/sim/analysis.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    case_model *c = case_new();
    const json_value *report = NULL;
    error err;
    uint32_t input = input_register(c, "shard.json", VERIFY_RESULT_KIND, false);
    if (json_parse((slice){(const char *)data, size}, &c->memory, &report, &err) == ST_OK &&
        verify_result_load(c, input, json_member(report, VERIFY_RESULT_KEY), &err) == ST_OK &&
        analyse(c, STAGE_LINK, &err) == ST_OK) {
        result outcome;
        rules_run(c, NULL, &outcome);
        result_free(&outcome);
    }
    case_free(c);
    return 0;
}
