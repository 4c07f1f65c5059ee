/* Completion scripts for bash and zsh. */
#include "analyzer/cli/help.h"
#include "analyzer/rules/family.h"

static void put_rule_ids(FILE *file)
{
    const rule *declared = NULL;
    for (size_t number = 0; (declared = rule_by_number(number)); number++)
        fprintf(file, "%s%s", number ? " " : "", declared->id);
}

static void put_choices(FILE *file, const char *choices)
{
    for (const char *c = choices; *c; c++)
        fputc(*c == '|' ? ' ' : *c, file);
}

static void put_bash_values(FILE *file, const command *cmd)
{
    const option *known = NULL;
    for (size_t number = 0; (known = command_option(cmd, number)); number++) {
        if (known->type != OPTION_CHOICE && known->type != OPTION_RULE)
            continue;
        fprintf(file, "    '%s --%s') words=\"", cmd->name, known->name);
        put_choices(file, known->type == OPTION_RULE ? "$rules" : known->value_name);
        fputs("\" ;;\n", file);
    }
    fprintf(file, "    '%s '*)\n        options='--help", cmd->name);
    for (size_t number = 0; (known = command_option(cmd, number)); number++)
        fprintf(file, " --%s", known->name);
    fputs("' words=\"", file);
    put_choices(file, strstr(cmd->operands, "RULE") ? "$rules" : strchr(cmd->operands, '|') ? cmd->operands : "");
    fputs("\" ;;\n", file);
}

void help_bash_completion(FILE *file)
{
    fputs("# shellcheck shell=bash\n_brlint() {\n    local current=${COMP_WORDS[COMP_CWORD]} options='--help "
          "--version' words=''\n    local rules='",
          file);
    put_rule_ids(file);
    fputs("'\n    case \"${COMP_WORDS[*]:1:COMP_CWORD>1} ${COMP_WORDS[COMP_CWORD-1]}\" in\n", file);
    const command *cmd = NULL;
    for (size_t number = 0; (cmd = command_by_number(number)); number++)
        put_bash_values(file, cmd);
    fputs("    *) words='", file);
    for (size_t number = 0; (cmd = command_by_number(number)); number++)
        fprintf(file, "%s%s", number ? " " : "", cmd->name);
    fputs("' ;;\n    esac\n    [[ $current == -* ]] && words=$options\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\n"
          "complete -o default -F _brlint brlint\n",
          file);
}

/* For the inside of single quotes, where _arguments reads brackets and colons. */
static void put_zsh_text(FILE *file, const char *text)
{
    for (const char *c = text; *c; c++) {
        if (*c == '\'')
            fputs("'\\'", file);
        else if (strchr("[]:\\", *c))
            fputc('\\', file);
        fputc(*c, file);
    }
}

static void put_zsh_action(FILE *file, bool takes_rules, bool takes_paths, const char *choices)
{
    if (takes_rules) {
        fputs("($rules)", file);
    } else if (choices) {
        fputc('(', file);
        put_choices(file, choices);
        fputc(')', file);
    } else {
        fputs(takes_paths ? "_files" : " ", file);
    }
}

static void put_zsh_option(FILE *file, const option *known, bool is_short)
{
    fprintf(file, "        '%s", known->repeats ? "*" : "");
    if (is_short)
        fprintf(file, "-%c[", known->letter);
    else
        fprintf(file, "--%s%s[", known->name, known->type == OPTION_FLAG ? "" : "=");
    put_zsh_text(file, known->help);
    fputc(']', file);
    if (known->type != OPTION_FLAG) {
        fputc(':', file);
        put_zsh_text(file, known->value_name);
        fputc(':', file);
        put_zsh_action(file, known->type == OPTION_RULE, known->type == OPTION_PATH,
                       known->type == OPTION_CHOICE ? known->value_name : NULL);
    }
    fputs("' \\\n", file);
}

void help_zsh_completion(FILE *file)
{
    fputs("#compdef brlint\nlocal -a rules=(", file);
    put_rule_ids(file);
    fputs(")\nlocal -a subcommands=(\n", file);
    const command *cmd = NULL;
    for (size_t number = 0; (cmd = command_by_number(number)); number++) {
        fprintf(file, "    '%s:", cmd->name);
        put_zsh_text(file, cmd->summary);
        fputs("'\n", file);
    }
    fputs(")\nif (( CURRENT == 2 )); then\n    _describe command subcommands\n    return\nfi\nshift words\n(( "
          "CURRENT-- ))\ncase $words[1] in\n",
          file);
    for (size_t number = 0; (cmd = command_by_number(number)); number++) {
        fprintf(file, "%s)\n    _arguments -s '--help[Show help]' \\\n", cmd->name);
        const option *known = NULL;
        for (size_t i = 0; (known = command_option(cmd, i)); i++) {
            put_zsh_option(file, known, false);
            if (known->letter)
                put_zsh_option(file, known, true);
        }
        fputs("        '*:argument:", file);
        put_zsh_action(file, strstr(cmd->operands, "RULE") != NULL, true,
                       strchr(cmd->operands, '|') ? cmd->operands : NULL);
        fputs("' ;;\n", file);
    }
    fputs("esac\n", file);
}
