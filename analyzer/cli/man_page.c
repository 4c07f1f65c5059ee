#include "analyzer/cli/help.h"

/* Escapes for roff, and ends the line. */
static void put_line(FILE *file, const char *request, const char *text)
{
    fprintf(file, "%s%s", request, text[0] == '.' || text[0] == '\'' ? "\\&" : "");
    for (const char *c = text; *c; c++) {
        if (*c == '-' || *c == '\\' || *c == '\'')
            fputs(*c == '-' ? "\\-" : *c == '\\' ? "\\e" : "\\(aq", file);
        else
            fputc(*c, file);
    }
    fputc('\n', file);
}

static void put_group(FILE *file, const option_group *group, arena *memory)
{
    for (const option *shown = group->options; shown->name; shown++) {
        put_line(file, ".TP\n.B ", option_synopsis(shown, memory));
        put_line(file, "", option_help(shown, memory));
    }
}

/* The first command that has the group; its options are spelt out there, and only named later. */
static const command *first_user(const option_group *group)
{
    const command *cmd = NULL;
    for (size_t number = 0; (cmd = command_by_number(number)); number++)
        for (const option_group *const *own = cmd->groups; own && *own; own++)
            if (*own == group)
                return cmd;
    return NULL;
}

static void put_command(FILE *file, const command *cmd, arena *memory)
{
    put_line(file, ".SS ", arena_printf(memory, "brlint %s [OPTION...] %s", cmd->name, cmd->operands));
    put_line(file, "", arena_printf(memory, "%s. %s", cmd->summary, cmd->description));
    for (const option_group *const *group = cmd->groups; group && *group; group++) {
        const command *first = first_user(*group);
        if (first == cmd) {
            put_group(file, *group, memory);
            continue;
        }
        put_line(file, ".PP\n", arena_printf(memory, "As for %s:", first->name));
        for (const option *shown = (*group)->options; shown->name; shown++)
            put_line(file, ".B ", arena_printf(memory, "--%s", shown->name));
    }
    for (const example *shown = cmd->examples; shown && shown->line; shown++) {
        put_line(file, ".PP\n", arena_printf(memory, "%s:", shown->purpose));
        put_line(file, ".RS\n.B ", arena_printf(memory, "brlint %s", shown->line));
        fputs(".RE\n", file);
    }
}

void help_man_page(FILE *file)
{
    fputs(".TH BRLINT 1 \"\" \"brlint " BRLINT_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
          ".SH NAME\nbrlint \\- " BRLINT_SUMMARY "\n"
          ".SH SYNOPSIS\n.B brlint\n.I COMMAND\n.RI [ OPTION ...]\n.RI [ ARGUMENT ...]\n"
          ".SH DESCRIPTION\nbrlint reads backups, logs and DDL history, and says what a restore will break or has "
          "broken.\n"
          "It never writes to an input and never connects to a cluster.\n"
          ".SH COMMANDS\n",
          file);
    arena memory = {0};
    const command *cmd = NULL;
    for (size_t number = 0; (cmd = command_by_number(number)); number++)
        put_command(file, cmd, &memory);
    arena_free(&memory);
    fputs(".SH EXIT STATUS\n" BRLINT_EXIT_CODES "\n"
          ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off on a terminal.\n"
          ".SH FILES\n.TP\n.I brlint.toml\nOptions under their long names, read from the current folder.\n",
          file);
}
