/* A `br restore` command line, found in pasted shell text behind any prefix: tiup, sudo, kubectl exec, sh -c. */
#pragma once

#include "formats/base/release.h"
#include "formats/text/shell_words.h"

typedef struct {
    const char *name;  /* the long form, without dashes */
    const char *value; /* "true" for a bare switch */
    bool has_expansion;
} br_flag;

/* The flags may hold keys: keep and show only those that are needed. */
typedef struct {
    release release;        /* from br:v7.5.1 or the program's path; may be unknown */
    const char *subcommand; /* full, db, table, point, raw or txn */
    VEC(br_flag) flags;     /* in the order given */
} br_command;

/* Refuses what BR itself would, but accepts flags that it does not know. No error quotes a value. Free `flags`. */
MUST_USE status br_command_parse(slice text, arena *memory, br_command *out, error *err);

/* The last of that name, which is the one that BR takes; NULL if none. */
const br_flag *br_command_flag(const br_command *command, const char *name);
