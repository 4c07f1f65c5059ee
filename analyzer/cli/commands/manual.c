#include "analyzer/cli/common_options.h"
#include "analyzer/cli/help.h"
#include "analyzer/cli/output.h"

static status run_manual(const arguments *args, int *exit_code, error *err)
{
    static const struct {
        const char *name;
        void (*write)(FILE *file);
    } forms[] = {{"man", help_man_page}, {"bash", help_bash_completion}, {"zsh", help_zsh_completion}};

    *exit_code = 0;
    size_t chosen = 0;
    while (!text_equal(forms[chosen].name, args->operands.items[0]))
        if (++chosen == COUNT_OF(forms))
            return error_set(err, ST_USAGE, "manual takes man, bash or zsh, not \"%s\"", args->operands.items[0]);

    output out;
    status st = output_open(args, &out, err);
    if (st == ST_OK)
        forms[chosen].write(out.file);
    return output_close(&out, st, err);
}

const command manual_command = {
    .name = "manual",
    .position = 11,
    .operands = "man|bash|zsh",
    .summary = "Print the man page, or a shell's completions",
    .description = "The packages install all three; this is for a binary that was copied to a host alone.",
    .groups = (const option_group *const[]){&output_file_options, NULL},
    .examples = (const example[]){{"manual man | man -l -", "Read the man page"}, {0}},
    .run = run_manual,
};
