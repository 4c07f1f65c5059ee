/* brlint simulate: the restore's table creation, batch by batch. */
#include "analyzer/cli/case_from_arguments.h"
#include "analyzer/cli/common_options.h"
#include "analyzer/cli/output.h"
#include "analyzer/report/simulation.h"
#include "analyzer/sim/batch/case_plan.h"
#include "analyzer/sim/batch/order_file.h"
#include "analyzer/sim/batch/predict.h"
#include "analyzer/sim/batch/trace.h"
#include "formats/text/named_text.h"

enum { LARGEST_ORDER_FILE = 1 << 30 };

static status trace_given_order(const case_planner *planner, const char *path, restore_forecast *out, error *err)
{
    buf text = {0};
    batch_plan plan;

    out->safe_batch_size = planner_safe_batch_size(planner);
    planner_build(planner, &plan);
    plan_describe(&plan, out);

    uint32_t *order = NEW_ARRAY(uint32_t, plan.table_count);
    status st = named_text_read(path, LARGEST_ORDER_FILE, &text, err);
    if (st == ST_OK)
        st = order_parse(planner->c, &plan, path, buf_slice(&text), order, err);
    if (st == ST_OK)
        batch_trace(&plan, order, &out->trace);
    free(order);
    buf_free(&text);
    plan_free(&plan);
    return st;
}

static status write_simulation(const arguments *args, const simulation *s, error *err)
{
    output out;
    status st = output_open(args, &out, err);

    if (st != ST_OK)
        return st;
    if (output_is_json(args)) {
        simulation_write_json(s, out.file);
    } else {
        page p = output_page(&out);
        simulation_write_text(s, &p);
    }
    return output_close(&out, ST_OK, err);
}

static status simulate_case(const case_model *c, const arguments *args, error *err)
{
    const char *order_path = argument_text(args, "order");
    restore_forecast forecast = {0};
    case_planner planner;
    status st = ST_OK;

    if (forecast_obstacle(c))
        return error_set(err, ST_USAGE, "%s: simulate %s", args->operands.items[0], forecast_obstacle(c));

    planner_open(&planner, c);
    if (order_path)
        st = trace_given_order(&planner, order_path, &forecast, err);
    else
        planner_forecast(&planner, &forecast);
    planner_close(&planner);
    if (st == ST_OK)
        st = write_simulation(args, &(simulation){c, &forecast, order_path != NULL, argument_flag(args, "verbose")},
                              err);
    restore_forecast_free(&forecast);
    return st;
}

static status run_simulate(const arguments *args, int *exit_code, error *err)
{
    case_model *c = case_new();
    status st = case_from_arguments(c, args, STAGE_SELECT, err);

    (void)exit_code;
    if (st == ST_OK)
        st = simulate_case(c, args, err);
    case_free(c);
    return st;
}

static const option_group simulation_options = {
    "The simulation",
    (const option[]){
        {"order", OPTION_PATH, "FILE", "The table order, one db.table a line. Default: the worst order found.",
         .claim = NULL},
        {"verbose", OPTION_FLAG, NULL, "In text, show every batch and every lost table.", .letter = 'v'},
        {0},
    },
};

const command simulate_command = {
    .name = "simulate",
    .position = 2,
    .operands = "BACKUP",
    .summary = "Show the restore's table creation, batch by batch.",
    .description = "Works out the size of each create job as BR submits it and as the DDL owner updates it, and splits "
                   "the batches that are too large as BR does. BR's table order is random, so this shows one order; "
                   "check speaks about all of them.",
    .groups = (const option_group *const[]){&simulation_options, &release_options, &restore_options, &filter_options,
                                            &reading_options, &listing_options, NULL},
    .examples =
        (const example[]){{"simulate /backups/full --target v6.5.2", "The worst order found"},
                          {"simulate /backups/full --ddl-batch-size 32 --order order.txt", "One order of your choice"},
                          {0}},
    .run = run_simulate,
};
