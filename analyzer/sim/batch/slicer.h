/* Cuts a table order into the batches that BR first submits. */
#pragma once

#include "analyzer/sim/batch/plan.h"

typedef struct {
    const uint32_t *tables; /* indexes into the plan; valid until the next slice */
    uint32_t count;
    bool starts_slice; /* another worker takes over here */
} root_batch;

typedef struct {
    const batch_plan *plan;
    const uint32_t *rest, *end;        /* of the order */
    const uint32_t *slice, *slice_end; /* what is left of the current slice */
    uint32_t room;                     /* in the next slice */
    uint32_t *divided;
} slicer;

/* Borrows `order`, in which a database's tables are adjacent within each slice. Its first table
 * stands `offset` places into a slice. */
void slicer_open(slicer *s, const batch_plan *plan, const uint32_t *order, uint32_t count, uint32_t offset);
bool slicer_next(slicer *s, root_batch *batch);
void slicer_close(slicer *s);
