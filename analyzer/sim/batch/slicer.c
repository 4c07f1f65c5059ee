#include "analyzer/sim/batch/slicer.h"

void slicer_open(slicer *s, const batch_plan *plan, const uint32_t *order, uint32_t count, uint32_t offset)
{
    *s = (slicer){.plan = plan, .rest = order, .end = order + count, .room = plan->batch_size - offset};
    if (plan->rules.divides_by_kept_ids)
        s->divided = memory_new(plan_slice_size(plan), sizeof *s->divided);
}

void slicer_close(slicer *s)
{
    free(s->divided);
}

static void put_kept_ids_first(slicer *s, size_t count)
{
    uint32_t *out = s->divided;

    for (int kept = 1; kept >= 0; kept--)
        for (size_t i = 0; i < count; i++)
            if (s->plan->tables[s->slice[i]].keeps_ids == kept)
                *out++ = s->slice[i];
    s->slice = s->divided;
}

static void take_slice(slicer *s)
{
    size_t count = MIN_OF((size_t)(s->end - s->rest), (size_t)s->room);

    s->room = s->plan->batch_size;
    s->slice = s->rest;
    s->rest += count;
    if (s->divided)
        put_kept_ids_first(s, count);
    s->slice_end = s->slice + count;
}

static bool share_batch(const slicer *s, uint32_t a, uint32_t b)
{
    const plan_table *tables = s->plan->tables;

    return tables[a].db == tables[b].db && (!s->divided || tables[a].keeps_ids == tables[b].keeps_ids);
}

bool slicer_next(slicer *s, root_batch *batch)
{
    batch->starts_slice = s->slice == s->slice_end;
    if (batch->starts_slice) {
        if (s->rest == s->end)
            return false;
        take_slice(s);
    }
    batch->tables = s->slice++;
    while (s->slice < s->slice_end && share_batch(s, *batch->tables, *s->slice))
        s->slice++;
    batch->count = (uint32_t)(s->slice - batch->tables);
    return true;
}
