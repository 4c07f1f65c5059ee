/* What the rules about a coming restore share: its plan, and how each is run, skipped and reported. */
#pragma once

#include "analyzer/model/relations/claims.h"
#include "analyzer/model/relations/cluster_facts.h"
#include "analyzer/model/restore_plan.h"
#include "analyzer/rules/family.h"
#include "formats/base/quote.h"

/* The newest version of a table definition: from it on, AUTO_ID_CACHE=1 has a counter of its own. */
enum { TABLE_VERSION_OWN_AUTO_ID = 5 };

typedef struct {
    const case_model *c;
    result *out;
    const char *id; /* of the rule being run */
    restore_plan plan;
    release br, target;
    const backup_row *backup; /* the one restored; NULL only for a rule without NEED_BACKUP */
    const backup_selection *selection;
    VEC(uint32_t) picked; /* rows of the backup's tables, for the finding to come */
    bool saw_partial_input;
} preview;

enum {
    NEED_BACKUP = 1,
    NEED_TABLES = 2 | NEED_BACKUP, /* a snapshot that the command restores */
    NEED_WHOLE = 4 | NEED_BACKUP,  /* it reasons from what the backup lacks */
    NEED_TARGET = 8,               /* the backup's own release will not do for the target's */
    ANY_PHASE = 16,
};

/* A check returns what it lacks, as the end of "needs ...", or one of these. */
#define CHECKED NULL
extern const char MOOT[]; /* this release, command or backup cannot meet the fault */

typedef struct {
    const char *id;
    unsigned needs;
    const char *(*check)(preview *p);
} preview_rule;

void preview_run(const case_model *c, result *out, const preview_rule *rules);

/* Defines a family from a list of X(id, group, cost, needs, check). */
#define PREVIEW_DECLARATION(id, group, cost, needs, check) {id, group, cost, NEEDS_BACKUP, true},
#define PREVIEW_ENTRY(id, group, cost, needs, check) {id, needs, check},
#define PREVIEW_FAMILY(name, RULES) \
    static void run_family(const case_model *c, result *out) \
    { \
        preview_run(c, out, (const preview_rule[]){RULES(PREVIEW_ENTRY){0}}); \
    } \
    const rule_family name##_family = {(const rule[]){RULES(PREVIEW_DECLARATION){0}}, run_family}

static inline bool br_does(const preview *p, behaviour what)
{
    return release_has(p->br, what);
}
static inline location in_backup(const preview *p)
{
    return (location){p->backup->input, 0};
}

/* Returns `list`, and notes that the rule clears nothing if its input is partial. */
const fact_list_row *preview_use_list(preview *p, const fact_list_row *list);

/* What to return for want of the answer to this query of facts-sql. */
const char *preview_lacks(const preview *p, const char *query);

/* Whether the command restores this row of backup_table, and it is not a system table. */
bool preview_restores(const preview *p, uint32_t table);

/* Adds to `picked` each such table that passes the test, and returns how many are picked. */
size_t preview_pick(preview *p, bool (*test)(const preview *p, const backup_table_row *table));
uint32_t preview_pick_traits(preview *p, uint32_t traits); /* returns those of them that it found */
void preview_pick_row(preview *p, uint32_t table);         /* a repeat of the last is dropped */

/* "3 tables", of those picked. */
#define PICKED(p) human_count((p)->picked.count, "table").text
#define PICKED_VERB(p, one, many) plural((p)->picked.count, one, many)

/* Adds a finding of the running rule that lists the picked tables. */
#define preview_report(p, level, sureness, ...) \
    preview_list_picked(p, finding_add((p)->out, (p)->id, level, sureness, __VA_ARGS__))
finding *preview_list_picked(const preview *p, finding *f);

/* Evidence about one table: "db.name: text". */
void preview_evidence(const preview *p, finding *f, uint32_t table, const char *format, ...) PRINTF_LIKE(4, 5);

/* Adds statements to the remedy for each picked table, up to a bound. `name` is quoted for SQL. */
typedef void statement_writer(const preview *p, finding *f, const backup_table_row *table, const char *name);
void preview_offer_sql(const preview *p, finding *f, statement_writer *write);

/* The same, where the statements differ only in the name. */
void preview_offer_each(const preview *p, finding *f, const char *before, const char *after);
