#include "analyzer/cli/output.h"
#include "analyzer/model/facts_script.h"

static status run_facts_sql(const arguments *args, int *exit_code, error *err)
{
    *exit_code = 0;
    output out;
    status st = output_open(args, &out, err);
    if (st != ST_OK)
        return st;

    release target = {0};
    release_parse(slice_of(argument_text(args, "target")), &target);
    bool is_for_downstream = argument_flag(args, "downstream");
    buf script = {0};
    buf_printf(&script,
               "-- Reads the facts of a TiDB cluster for brlint, and changes nothing.\n"
               "-- Run it as a user with %s on *.*, and keep the column names:\n"
               "--   mysql --force -h HOST -P 4000 -u USER -p < facts.sql > facts.txt\n"
               "--   brlint check %s facts.txt\n\n",
               is_for_downstream ? "SELECT" : "SELECT, PROCESS and CONFIG",
               is_for_downstream ? "cdc.log --downstream" : "BACKUP");
    facts_script_put(target, is_for_downstream, &script);
    fputs(buf_text(&script), out.file);
    buf_free(&script);
    return output_close(&out, ST_OK, err);
}

static const option_group script_options = {
    "The script",
    (const option[]){
        {"target", OPTION_RELEASE, "RELEASE",
         "Leave out the queries that this TiDB release lacks. Default: print all."},
        {"downstream", OPTION_FLAG, NULL,
         "For TiCDC's downstream: its DDL jobs, its clock, and what the user may see."},
        {"output", OPTION_PATH, "FILE", "Write here, not to standard output.", .letter = 'o'},
        {0},
    },
};

const command facts_sql_command = {
    .name = "facts-sql",
    .position = 8,
    .operands = "",
    .summary = "Print the SQL that exports a cluster's facts",
    .description = "Prints read-only SQL for the mysql client. Its output, in any of the client's formats, gives check "
                   "the cluster's release, DDL history, tables, settings, stores and drainers in one file. "
                   "Give the client --force, so that a query that fails costs only the checks that need it.",
    .groups = (const option_group *const[]){&script_options, NULL},
    .examples =
        (const example[]){
            {"facts-sql | mysql --force -h tidb -P 4000 -u root -p > facts.txt", "Export the target's facts"},
            {"facts-sql --target v8.5.3 -o facts.sql", "A script to hand to whoever has access"},
            {"facts-sql --downstream | mysql --force -h replica -P 4000 -u root -p > downstream.txt",
             "Export the jobs of TiCDC's downstream"},
            {0},
        },
    .run = run_facts_sql,
};
