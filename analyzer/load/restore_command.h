/* A pasted `br restore ...` command line. */
#pragma once

#include "analyzer/model/case.h"

/* NULL where a flag was not given. The strings live in the case's arena, which is never saved. */
typedef struct {
    const char *method, *key, *key_file;
} crypter_flags;

/* Makes a claim of rank CLAIM_RESTORE_COMMAND for each flag that matters. Keys go to `crypter` only. */
MUST_USE status restore_command_parse(case_model *c, const char *line, crypter_flags *crypter, error *err);
