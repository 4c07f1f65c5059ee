/* --help, --version, the man page and the completions. */
#pragma once

#include "analyzer/cli/command.h"
#include "analyzer/report/page.h"

#define BRLINT_SUMMARY "offline analyzer for TiDB's Backup & Restore (BR)"
#define BRLINT_EXIT_CODES "0 clean, 1 findings, 2 bad usage or input, 3 inconclusive."

const char *option_synopsis(const option *shown, arena *memory); /* -f, --filter RULE */
const char *option_help(const option *shown, arena *memory);

void help_overview(page *p);
void help_command(page *p, const command *cmd);
void help_version(page *p);
void help_man_page(FILE *file);
void help_bash_completion(FILE *file);
void help_zsh_completion(FILE *file);
