/* --help and --version. */
#pragma once

#include "analyzer/cli/command.h"
#include "analyzer/report/page.h"

#define BRLINT_SUMMARY "offline analyzer for TiDB's Backup & Restore (BR)"

void help_overview(page *p);
void help_command(page *p, const command *cmd);
void help_version(page *p);
