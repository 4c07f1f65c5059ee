/* Upper bounds over all orders: what no batch of a group can do is ruled out. */
#pragma once

#include "analyzer/sim/batch/group.h"
#include "analyzer/sim/batch/layout.h"

enum { LAYOUT_PIECES = 3 };

/* The sizes of the batches that one slice can make of a group. */
typedef struct {
    uint32_t least, most; /* `least` is 0 if the slice may hold none of the group */
} batch_sizes;

/* For the layout's head, full slices and tail; `most` is 0 where there is no such piece. */
void layout_batch_sizes(const table_group *g, layout l, batch_sizes out[LAYOUT_PIECES]);

typedef struct {
    table_group *group;
    double growth_rate;     /* the most that a table grows at update, per byte submitted */
    int64_t largest_update; /* among the jobs judged so far that may be submitted */
    outlook *by_size;       /* of a batch of N tables; `may` is all ones until it is worked out */
    event_set at_any_size;  /* what may happen to some batch; all ones likewise */
} group_bounds;

void bounds_open(group_bounds *b, table_group *g);
void bounds_close(group_bounds *b);

/* What may and must happen to a batch of `count` tables, whichever they are. */
outlook bounds_of_batch(group_bounds *b, uint32_t count);

/* What may happen to the group in this layout, and what must to one of its pieces. */
outlook bounds_of_layout(group_bounds *b, layout l);

/* Adds to `table_events` those of `events` that can involve each table of the group. */
void bounds_mark_tables(table_group *g, event_set events, uint8_t *table_events);
