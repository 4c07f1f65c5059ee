#include "analyzer/cli/help.h"

#include "formats/base/buf.h"
#include "formats/base/release.h"

enum { COMMAND_COLUMN = 14, OPTION_COLUMN = 32 };

static void put_examples(page *p, const example *examples)
{
    page_newline(p);
    page_line(p, 0, STYLE_BOLD, "Examples");
    for (const example *shown = examples; shown->line; shown++) {
        page_line(p, 2, STYLE_DIM, "# %s", shown->purpose);
        page_line(p, 2, STYLE_PLAIN, "brlint %s", shown->line);
    }
}

void help_overview(page *p)
{
    page_line(p, 0, STYLE_PLAIN, "brlint: " BRLINT_SUMMARY);
    page_newline(p);
    page_line(p, 0, STYLE_PLAIN, "Usage: brlint COMMAND [OPTION...] [ARGUMENT...]");
    page_newline(p);
    page_line(p, 0, STYLE_BOLD, "Commands");
    const command *cmd = NULL;
    for (size_t number = 0; (cmd = command_by_number(number)); number++) {
        page_put(p, STYLE_PLAIN, "  %s", cmd->name);
        page_wrap(p, COMMAND_COLUMN, STYLE_PLAIN, "%s", cmd->summary);
    }
    put_examples(p, command_by_number(0)->examples);
    page_newline(p);
    page_line(p, 0, STYLE_PLAIN, "Exit codes: 0 clean, 1 findings, 2 bad usage or input, 3 inconclusive.");
    page_line(p, 0, STYLE_PLAIN, "More: brlint COMMAND --help, brlint explain RULE, brlint --version.");
}

static void put_option(page *p, const option *shown)
{
    page_put(p, STYLE_PLAIN, "  ");
    if (shown->letter)
        page_put(p, STYLE_PLAIN, "-%c, ", shown->letter);
    page_put(p, STYLE_PLAIN, "--%s", shown->name);
    if (shown->type != OPTION_FLAG)
        page_put(p, STYLE_PLAIN, " %s", shown->value_name);
    if (p->column + 2 > OPTION_COLUMN)
        page_newline(p);
    page_wrap(p, OPTION_COLUMN, STYLE_PLAIN, "%s%s", shown->help, shown->repeats ? " May be repeated." : "");
}

void help_command(page *p, const command *cmd)
{
    page_line(p, 0, STYLE_PLAIN, "Usage: brlint %s [OPTION...]%s%s", cmd->name, cmd->operands[0] ? " " : "",
              cmd->operands);
    page_newline(p);
    page_wrap(p, 0, STYLE_PLAIN, "%s. %s", cmd->summary, cmd->description);
    for (const option_group *const *group = cmd->groups; group && *group; group++) {
        page_newline(p);
        page_line(p, 0, STYLE_BOLD, "%s", (*group)->title);
        for (const option *shown = (*group)->options; shown->name; shown++)
            put_option(p, shown);
    }
    if (cmd->examples)
        put_examples(p, cmd->examples);
}

void help_version(page *p)
{
#ifdef BRLINT_WITH_S3
    const char *storage = "s3";
#else
    const char *storage = "no s3";
#endif
    page_line(p, 0, STYLE_PLAIN, "brlint " BRLINT_VERSION);
    page_line(p, 0, STYLE_PLAIN, "Features: gzip, zstd, tar, zip, aes, sqlite, %s", storage);
    page_line(p, 0, STYLE_PLAIN, "Newest TiDB release known: %s", release_text(RELEASE_NEWEST_KNOWN).text);
}
