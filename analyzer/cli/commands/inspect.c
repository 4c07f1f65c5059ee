#include "analyzer/cli/case_from_arguments.h"
#include "analyzer/cli/common_options.h"
#include "analyzer/cli/output.h"
#include "analyzer/report/inspection/inspection.h"

enum { LARGEST_SHOWN = 20 };

static status run_inspect(const arguments *args, int *exit_code, error *err)
{
    (void)exit_code;
    case_model *c = case_new();
    output out;
    status st = case_from_arguments(c, args, STAGE_SELECT, err);
    if (st == ST_OK && (st = output_open(args, &out, err)) == ST_OK) {
        page p = output_page(&out);
        size_t most = backup_rows(c).count > 1 ? 0 : LARGEST_SHOWN;
        if (output_is_json(args))
            inspection_json(c, out.file);
        else
            inspection_text(c, argument_flag(args, "all") ? SIZE_MAX : most, &p);
        st = output_close(&out, st, err);
    }
    case_free(c);
    return st;
}

static const option_group detail_options = {
    "Detail",
    (const option[]){
        {"all", OPTION_FLAG, NULL, "List every database and table. Default: the 20 largest of a single backup.",
         .claim = NULL},
        {0},
    },
};

const command inspect_command = {
    .name = "inspect",
    .position = 3,
    .operands = "PATH...",
    .summary = "Say what each input is and holds",
    .description = "For a backup: its releases, time and kind, and its databases and tables, largest first. "
                   "For several backups, or a folder of them: the moments to which they can recover a cluster. "
                   "Damage is shown, but only check and verify exit 1 for it.",
    .groups = (const option_group *const[]){&detail_options, &filter_options, &reading_options, &listing_options, NULL},
    .examples =
        (const example[]){
            {"inspect /backups/nightly", "What is in this backup, and what is largest?"},
            {"inspect /backups", "To which moments can I recover?"},
            {"inspect /backups/nightly -f 'shop.*' --all", "Which tables does this filter select?"},
            {"inspect incident.zip", "What does brlint recognise in this archive?"},
            {0},
        },
    .run = run_inspect,
};
