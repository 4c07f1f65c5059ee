/* The inputs of a case, what each holds, and what is wrong with it. */
#pragma once

#include "analyzer/model/relation.h"

/* A place in an input. `line` counts from 1; 0 where lines mean nothing. */
typedef struct {
    uint32_t input, line;
} location;

#define NOWHERE ((location){NO_ROW, 0})
#define LOCATION_COLUMNS(field) \
    REFERENCE_COLUMN("input", field.input, input_relation), NUMBER_COLUMN("line", field.line)

/* One kind of thing in one file. A backup is one input, however many files it has. */
typedef struct {
    const char *path;
    const char *kind;   /* backup, ddl-history, br-log and so on */
    bool is_downstream; /* it describes the replication target, not the restored cluster */
} input_row;
DECLARE_RELATION(input);

/* A fact that `inspect` shows, under this JSON key. */
typedef struct {
    uint32_t input;
    const char *name;
    const char *text; /* NULL for a number */
    int64_t number;
} input_property_row;
DECLARE_RELATION(input_property);

/* An input that is cut, damaged or ambiguous. Each becomes a finding, so the verdict is never clean. */
typedef struct {
    location at;
    const char *rule; /* an *-incomplete id */
    const char *cause;
} input_problem_row;
DECLARE_RELATION(input_problem);

/* Files of no known kind inside a folder or archive. */
typedef struct {
    const char *path; /* the folder or archive */
    uint64_t count;
} passed_over_row;
DECLARE_RELATION(passed_over);

/* Finds or adds the row. Secrets are removed from the path. */
uint32_t input_register(case_model *c, const char *path, const char *kind, bool is_downstream);

/* Whether the case has an input of this kind about the restored cluster. */
bool case_has_input(const case_model *c, const char *kind);

/* A later value replaces an earlier one. */
void input_set_number(case_model *c, uint32_t input, const char *name, int64_t number);
void input_set_text(case_model *c, uint32_t input, const char *name, const char *text);

/* `rule` is NULL for input-incomplete. The cause is a clause with no final full stop. Only an input's first few are
 * kept. */
void input_report_problem(case_model *c, location at, const char *rule, const char *format, ...) PRINTF_LIKE(4, 5);
bool input_is_partial(const case_model *c, uint32_t input);

/* Whether any input of this kind is partial, so that it may not clear a check. */
bool case_has_partial_input(const case_model *c, const char *kind);
