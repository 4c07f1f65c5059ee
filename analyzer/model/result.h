/* The outcome of running the rules on a case. Rules fill it; reports only read it. */
#pragma once

#include "analyzer/model/finding.h"

/* What a fault costs the user. Findings of one severity are listed the most costly first. */
typedef enum {
    COST_ADVICE,
    COST_FAILS_AT_ONCE, /* BR refuses before it has done anything */
    COST_FAILS_LATE,    /* hours in */
    COST_SILENT_HARM,   /* success is reported, and data or replication is damaged */
} rule_cost;

typedef struct {
    const char *id; /* NULL ends a list */
    const char
        *group; /* for --require: backup, files, batch, history, drainer, restore, target, pitr, cdc, tiflash, input */
    rule_cost cost;
    const char *needs; /* what to supply when no rule speaks of it; reuse a wording, since the report groups by it */
    bool uses_target;  /* its verdict depends on the target's release */
} rule;

/* In rising order: when several families speak of one rule, the highest counts. */
typedef enum {
    CHECK_UNMENTIONED,
    CHECK_INAPPLICABLE,
    CHECK_SKIPPED,
    CHECK_PASSED,
    CHECK_UNCLEARED,
    CHECK_FAILED
} check_state;

typedef struct {
    const rule *rule;
    check_state state;
    const char *reason;
} check;

typedef enum { VERDICT_CLEAN = 0, VERDICT_FINDINGS = 1, VERDICT_INCONCLUSIVE = 3 } verdict; /* the exit codes */

typedef VEC(const char *) sentence_list;

typedef struct {
    const case_model *c;
    arena memory;
    VEC(finding *) findings;
    VEC(check) checks;
    VEC(assumption) assumptions;
    sentence_list remarks;
    data_list data;
    sentence_list unmet_requirements; /* sentences about --require */
    severity fail_on;
    verdict verdict;
} result;

/* The ids are literals. The message is one or two plain sentences. Set `cause` on the finding if it needs one. */
finding *finding_add(result *out, const char *rule_id, severity level, certainty sureness, const char *format, ...)
    PRINTF_LIKE(5, 6) __attribute__((returns_nonnull));

/* The rule had its input. A finding overrides this, so call it first, without looking. */
void check_ran(result *out, const char *rule_id);

/* The rule lacks its input. The reason is a clause, such as "needs the target's table list". */
void check_skip(result *out, const char *rule_id, const char *format, ...) PRINTF_LIKE(3, 4);

/* Also shown as skipped, but no input would help, as in the other phase; so --require GROUP lets it go. */
void check_rule_out(result *out, const char *rule_id, const char *format, ...) PRINTF_LIKE(3, 4);

/* As check_skip, but it also overrides check_ran: an input was too partial to clear the rule. */
void check_leave_uncleared(result *out, const char *rule_id, const char *format, ...) PRINTF_LIKE(3, 4);

/* Lists a setting, or any other default, that a verdict rests on. A name is listed once. */
void result_rely_on(result *out, setting_id setting);
void result_assume(result *out, const char *name, const char *value, const char *source);

/* A sentence under the verdict, on what was done. It is no finding. */
void result_remark(result *out, const char *format, ...) PRINTF_LIKE(2, 3);

/* As finding_data(), for a top-level key of the JSON report. It is written right after the verdict. */
json_writer *result_data(result *out, const char *key);

/* Merges and orders the findings, and settles the checks. */
void result_settle(result *out);

check *result_check(const result *r, const char *rule_id); /* NULL if the rule was not run */
const char *check_status_name(const check *checked);       /* passed, failed or skipped */
static inline bool check_is_skipped(const check *checked)
{
    return checked->state != CHECK_PASSED && checked->state != CHECK_FAILED;
}
/* An *-incomplete finding, which makes the verdict inconclusive at any --fail-on. */
static inline bool finding_marks_partial_input(const finding *f)
{
    return slice_ends_with(slice_of(f->rule), "-incomplete");
}

/* Whether this finding makes the exit code 1. */
static inline bool result_fails_on(const result *r, const finding *f)
{
    return f->waiver == WAIVER_NONE && f->severity >= r->fail_on && !finding_marks_partial_input(f);
}

const char *verdict_name(verdict v);

void result_free(result *r);
