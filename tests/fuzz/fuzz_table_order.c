/* The input is an --order file for a recorded backup. An order that is accepted must hold each table once. */
#include "analyzer/load/load.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/sim/analysis.h"
#include "analyzer/sim/batch/case_plan.h"
#include "analyzer/sim/batch/order_file.h"
#include "analyzer/sim/batch/trace.h"
#include "tests/fuzz/fuzz.h"

static case_model *load_backup(batch_plan *plan)
{
    case_model *c = case_new();
    loader l = loader_begin(c, (load_options){0});
    case_planner planner;
    error err;

    claim_make(c, (claim_row){"br.ddl-batch-size", "7", CLAIM_OPTION, "the fuzzer", NOWHERE, 0});
    if (loader_finish(&l, load_path(&l, "fixtures/recorded/backups/features-v6.5.2", &err), &err) != ST_OK ||
        analyse(c, STAGE_SELECT, &err) != ST_OK)
        abort();
    planner_open(&planner, c);
    planner_build(&planner, plan);
    planner_close(&planner);
    return c;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static case_model *c;
    static batch_plan plan;
    error err;

    if (!c)
        c = load_backup(&plan);
    uint32_t *order = NEW_ARRAY(uint32_t, plan.table_count);
    if (order_parse(c, &plan, "order", (slice){(const char *)data, size}, order, &err) == ST_OK) {
        restore_trace trace;
        batch_trace(&plan, order, &trace);
        if (trace.tables.count != plan.table_count)
            abort();
        restore_trace_free(&trace);
    }
    free(order);
    return 0;
}
