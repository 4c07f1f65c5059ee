/* A family of rules. Each families/NAME.c defines `const rule_family NAME_family`. */
#pragma once

#include "analyzer/model/result.h"

/* Wordings for rule.needs that several families share. */
#define NEEDS_BACKUP "a backup"
#define NEEDS_HISTORY "a DDL history export (brlint facts-sql)"
#define NEEDS_FACTS "the target's facts (brlint facts-sql)"
#define NEEDS_RESTORE_LOG "BR's restore log"

typedef struct {
    const rule *rules; /* those that it declares, ended by {0}; NULL if none */

    /* No I/O, clock or globals. It may report under any declared id. */
    void (*check)(const case_model *c, result *out);
} rule_family;

/* Every declared rule, by number; NULL after the last. */
const rule *rule_by_number(size_t number);

/* `name` is an id or a group. */
bool rule_is_named(const rule *declared, const char *name);

/* ST_USAGE, with a suggestion, unless some rule is named so. */
MUST_USE status rule_name_check(const char *name, error *err);

/* Runs the rules of the NULL-ended `groups`, or all if that is NULL. The verdict is left to gate.h. */
void rules_run(const case_model *c, const char *const *groups, result *out);
