/* A backup's DDL as an SQL script: placement policies, databases, sequences, tables, then views. */
#pragma once

#include "analyzer/cli/schema/statements.h"

/* The text is exact, except on a terminal, where control characters are escaped. Sorts `list`. */
MUST_USE status script_write(FILE *file, const case_model *c, uint32_t backup, statement_list *list, error *err);
