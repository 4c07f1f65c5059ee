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
    page_line(p, 0, STYLE_PLAIN, "Exit codes: " BRLINT_EXIT_CODES);
    page_line(p, 0, STYLE_PLAIN, "More: brlint COMMAND --help, brlint explain RULE, brlint --version.");
}

const char *option_synopsis(const option *shown, arena *memory)
{
    const char *letter = shown->letter ? arena_printf(memory, "-%c, ", shown->letter) : "";
    bool is_flag = shown->type == OPTION_FLAG;
    return arena_printf(memory, "%s--%s%s%s", letter, shown->name, is_flag ? "" : " ",
                        is_flag ? "" : shown->value_name);
}

const char *option_help(const option *shown, arena *memory)
{
    return shown->repeats ? arena_printf(memory, "%s May be repeated.", shown->help) : shown->help;
}

static void put_option(page *p, const option *shown)
{
    arena memory = {0};
    page_put(p, STYLE_PLAIN, "  %s", option_synopsis(shown, &memory));
    if (p->column + 2 > OPTION_COLUMN)
        page_newline(p);
    page_wrap(p, OPTION_COLUMN, STYLE_PLAIN, "%s", option_help(shown, &memory));
    arena_free(&memory);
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
