/* A fixture's expect.toml: what to run, and what must come out. docs/ci.md describes it. */
#pragma once

#include "analyzer/cli/arguments.h"
#include "formats/base/buf.h"
#include "formats/config/toml.h"
#include "formats/text/json_tree.h"

#define EXPECTATION_FILE "expect.toml"

typedef struct {
    const char *path;
    slice text;
    const toml_value *root;
} expectation;

/* One run of a fixture. */
typedef struct {
    const expectation *wanted;
    const char *target; /* NULL if the fixture lists none */
    int exit_code;
    const json_value *report; /* NULL if it exited 2 */
    error trouble;
    arena memory;
} trial;

/* Refuses unknown keys and rules, since a misspelt one would check nothing. */
MUST_USE status expectation_load(const char *path, arena *memory, expectation *out, error *err);

/* Builds the trial's command line. */
MUST_USE status expectation_arguments(const trial *t, arguments *args, error *err);

/* The table that holds the trial's exit, absent and finding: its target's own, or else the top level. */
const toml_value *expectation_for(const trial *t);

/* A finding's table as expect.toml spells it: db.name, or what is known of that. */
const char *reported_table_name(const json_value *table, arena *memory);

typedef VEC(const char *) difference_list;

/* Adds a sentence, in the trial's arena, for each way in which it differs from what was expected. */
void trial_compare(trial *t, difference_list *differences);

/* The file's text with its expectations replaced by what these, all its trials, gave. */
void expectation_rewrite(trial *trials, size_t count, buf *out);
