/*
 * Commands and their options: the one table behind parsing, --help, the man page and the completions.
 * Each commands/NAME.c defines `const command NAME_command`.
 */
#pragma once

#include "formats/base/arena.h"
#include "formats/base/vec.h"

enum { EXIT_TROUBLE = 2 };

/* The parser checks values by type, so a command can trust them. */
typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_PATH,
    OPTION_CHOICE,  /* one of the words of value_name, such as "before|after" */
    OPTION_RELEASE, /* or a lower-case word of value_name, as in "RELEASE|none" */
    OPTION_NUMBER,
    OPTION_SIZE,
    OPTION_PERCENT,
    OPTION_RULE, /* a rule id or group */
} option_type;

typedef struct {
    const char *name; /* without the dashes; NULL ends a list */
    option_type type;
    const char *value_name;
    const char *help;
    char letter;
    bool repeats;
    const char *claim; /* the claim that it makes, if any (model/relations/claims.h) */
} option;

typedef struct {
    const char *title;
    const option *options;
} option_group;

typedef struct {
    const char *line; /* what follows "brlint "; NULL ends a list */
    const char *purpose;
} example;

typedef struct arguments arguments;

typedef struct {
    const char *name;
    unsigned position;    /* in the list of commands */
    const char *operands; /* "PATH...", "BACKUP", "NAME DIR", "[RULE]" or ""; the parser checks their number by it */
    const char *summary;
    const char *description;
    const option_group *const *groups; /* NULL-ended */
    const example *examples;

    /* A failure is printed, and exits 2. *exit_code starts as 0. */
    status (*run)(const arguments *args, int *exit_code, error *err);
} command;

/* By position; NULL after the last. */
const command *command_by_number(size_t number);
const command *command_named(const char *name);

/* The command's options across its groups; NULL after the last. */
const option *command_option(const command *cmd, size_t number);
const option *command_option_named(const command *cmd, const char *name);
