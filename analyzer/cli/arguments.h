/* A parsed command line. */
#pragma once

#include "analyzer/cli/command.h"

#include <stdio.h>

typedef struct {
    const option *option;
    const char *value;  /* "true" or "false" for a flag */
    const char *origin; /* the file that it stands in; NULL on the command line */
} given_option;

struct arguments {
    const command *command;
    VEC(given_option) given;
    VEC(const char *) operands;
    bool wants_help;
    FILE *standard_output; /* NULL for the process's own */
    arena memory;
};

/* Parses the words after the command's name, which must outlive `args`. */
MUST_USE status arguments_parse(arguments *args, char *const *words, size_t count, error *err);

/* Checks the value against the option's type, and copies it. */
MUST_USE status arguments_add(arguments *args, const option *known, const char *value, const char *origin, error *err);

/* The last value given; NULL or the fallback if there is none, or the command lacks that option. */
const char *argument_text(const arguments *args, const char *name);
bool argument_flag(const arguments *args, const char *name);
uint64_t argument_number(const arguments *args, const char *name, uint64_t fallback); /* a number or a size */
double argument_percent(const arguments *args, const char *name, double fallback);

/* --jobs, or else the number of cores. */
unsigned argument_threads(const arguments *args);

/* Each value of an option that repeats, by number; NULL after the last. */
const char *argument_item(const arguments *args, const char *name, size_t number);

void arguments_free(arguments *args);
