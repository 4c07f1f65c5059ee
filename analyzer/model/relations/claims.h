/*
 * What options and inputs say about a setting. The best claim wins: by rank, then the latest.
 *
 * Names that settings.h resolves:
 *     target, br               a release
 *     drainer                  a release, or "none"
 *     drainer-in-use           "true", where an input shows a drainer but not its release
 *     phase                    "before" or "after"
 *     txn-entry-size-limit, target-first-id, br.ddl-batch-size     numbers
 * Any other flag of BR is "br.<flag>", such as br.filter, br.db and br.table. An option of brlint that
 * sets a claim uses its own name, such as min-headroom.
 */
#pragma once

#include "analyzer/model/relations/inputs.h"
#include "formats/base/moment.h"

/* Parts the items of a flag that may be repeated. */
#define CLAIM_LIST_SEPARATOR '\x1f'

typedef enum {
    CLAIM_GUESS, /* such as the backup's own release for the target */
    CLAIM_HISTORY,
    CLAIM_CONFIG,
    CLAIM_FACTS,
    CLAIM_LOG,
    CLAIM_RESTORE_COMMAND,
    CLAIM_OPTION,
} claim_rank;

typedef struct {
    const char *name, *value;
    claim_rank rank;
    const char *source; /* for the report: "--target", "TiDB's banner"; the place is added from `at` */
    location at;
    moment when;
} claim_row;
DECLARE_RELATION(claim);

/* Copies the strings, and drops a repeat. Set `at` to NOWHERE if no input made it. Claims from downstream inputs are
 * dropped. */
void claim_make(case_model *c, claim_row claim);

/* NULL if there is none. */
const claim_row *claim_best(const case_model *c, const char *name);
const char *claim_value(const case_model *c, const char *name);

/* Reads the value as Go reads a boolean flag. */
bool claim_flag(const case_model *c, const char *name, bool fallback);
