#include "analyzer/cli/case_from_arguments.h"
#include "analyzer/cli/common_options.h"
#include "analyzer/cli/delivery.h"

static status run_check(const arguments *args, int *exit_code, error *err)
{
    case_model *c = case_new();
    status st = case_from_arguments(c, args, STAGE_LINK, err);
    if (st == ST_OK)
        st = deliver(c, args, NULL, exit_code, err);
    case_free(c);
    return st;
}

static const option_group headroom_options = {
    "Growth",
    (const option[]){
        {"min-headroom", OPTION_PERCENT, "PERCENT",
         "Fail while the worst batch leaves less of the entry limit free than this.", .claim = "min-headroom"},
        {0},
    },
};

const command check_command = {
    .name = "check",
    .position = 1,
    .operands = "PATH...",
    .summary = "Find what will go wrong, or went wrong",
    .description = "Reads any mix of backups, logs, DDL history, table lists and configs, recognised by content. "
                   "A PATH is a file, a folder, an archive, a storage URL, or - for standard input. "
                   "Exits 0 if clean, 1 on findings, 2 on bad usage, and 3 if an input is too partial to clear.",
    .groups = (const option_group *const[]){&release_options, &restore_options, &filter_options, &replica_options,
                                            &reading_options, &report_options, &gate_options, &headroom_options, NULL},
    .examples =
        (const example[]){
            {"check /backups/nightly --target v6.5.2", "Before a restore: will it lose DDL history?"},
            {"check /backups/nightly facts.txt --restore 'br restore db --db shop'",
             "Every reason why this restore would fail"},
            {"check jobs.txt tables.txt", "After a restore: can a drainer replay the history?"},
            {"check incident.zip --format html -o report.html",
             "After an incident: what happened, and to which tables?"},
            {0},
        },
    .run = run_check,
};
