/* How slices can cut a database. Its tables are adjacent, so all depends on where in a slice
 * the first one falls: on the subset sums of the other databases' sizes. */
#pragma once

#include "analyzer/sim/batch/plan.h"

/* Steps spent on subset sums, after which every offset counts as reachable. */
enum { BATCH_OFFSET_BUDGET = 20 * 1000 * 1000 };

/* `head` tables end a slice, `full` whole slices follow, and `tail` tables begin another. */
typedef struct {
    uint32_t head, full, tail;
} layout;

typedef struct {
    const batch_plan *plan;
    uint32_t slice;
    uint32_t subject;  /* the database that the answers are about */
    uint32_t left_out; /* the one that the search was made for: as large, modulo the slice */
    bool everywhere;   /* the budget is spent */
    int64_t budget;
    /* By offset: 1 + the database that first reached it; 0 if none did. */
    uint32_t *reached_by;
    uint32_t *reached, reached_count;
    bool *closed; /* by size modulo the slice: a further such database reaches nothing new */
} offset_finder;

void offsets_open(offset_finder *f, const batch_plan *plan);
void offsets_close(offset_finder *f);

/* Makes `db` the subject of the calls below. */
void offsets_find(offset_finder *f, uint32_t db);

/* Steps through the layouts that the database can have, from a zeroed one. */
bool offsets_next_layout(const offset_finder *f, layout *l);

/* Lists the databases to put in front to get layout `l`, and returns how many. `out` has room for
 * all. Past the budget the list may fall short of that layout. */
uint32_t offsets_prefix(const offset_finder *f, layout l, uint32_t *out);
