#include "analyzer/sim/batch/layout.h"

#include <assert.h>

#define NO_DATABASE UINT32_MAX

void offsets_open(offset_finder *f, const batch_plan *plan)
{
    uint32_t slice = plan_slice_size(plan);

    *f = (offset_finder){.plan = plan,
                         .slice = slice,
                         .left_out = NO_DATABASE,
                         .budget = BATCH_OFFSET_BUDGET,
                         .reached_by = memory_new(slice, sizeof *f->reached_by),
                         .reached = memory_new(slice, sizeof *f->reached),
                         .closed = memory_new(slice, sizeof *f->closed)};
}

void offsets_close(offset_finder *f)
{
    free(f->reached_by);
    free(f->reached);
    free(f->closed);
}

static bool is_reached(const offset_finder *f, uint32_t offset)
{
    return offset == 0 || f->reached_by[offset] != 0;
}

static uint32_t shift_of(const offset_finder *f, uint32_t db)
{
    return f->plan->databases[db].count % f->slice;
}

static void put_in_front(offset_finder *f, uint32_t db)
{
    uint32_t shift = shift_of(f, db);
    uint32_t known = f->reached_count;

    f->budget--;
    if (f->closed[shift])
        return;
    for (uint32_t i = 0; i < known; i++) {
        uint32_t offset = (f->reached[i] + shift) % f->slice;

        if (!is_reached(f, offset)) {
            f->reached_by[offset] = db + 1;
            f->reached[f->reached_count++] = offset;
        }
    }
    f->closed[shift] = f->reached_count == known;
    f->budget -= known;
}

void offsets_find(offset_finder *f, uint32_t db)
{
    f->subject = db;
    /* Databases of one size have the same offsets, so a run of them costs one search. */
    if (f->everywhere || (f->left_out != NO_DATABASE && shift_of(f, f->left_out) == shift_of(f, db)))
        return;
    f->left_out = db;
    memset(f->reached_by, 0, f->slice * sizeof *f->reached_by);
    memset(f->closed, 0, f->slice * sizeof *f->closed);
    f->reached_count = 1;
    f->budget -= f->slice;
    for (uint32_t other = 0; other < f->plan->database_count; other++) {
        f->everywhere = f->budget < 0;
        if (f->everywhere || f->reached_count == f->slice)
            break;
        if (other != db)
            put_in_front(f, other);
    }
}

bool offsets_next_layout(const offset_finder *f, layout *l)
{
    uint32_t count = f->plan->databases[f->subject].count;
    uint32_t longest = MIN_OF(count, f->slice);
    assert(f->slice > 0);
    uint32_t head = l->head == 0 ? longest : l->head - 1;

    /* Offset 0 gives the longest head; a shorter one needs the offset that leaves just that. */
    while (head > 0 && head < longest && !f->everywhere && !is_reached(f, f->slice - head))
        head--;
    *l = (layout){head, (count - head) / f->slice, (count - head) % f->slice};
    return head > 0;
}

uint32_t offsets_prefix(const offset_finder *f, layout l, uint32_t *out)
{
    uint32_t offset = l.head == f->plan->databases[f->subject].count ? 0 : f->slice - l.head;
    uint32_t count = 0;

    while (offset != 0 && !f->everywhere) {
        uint32_t db = f->reached_by[offset] - 1;

        out[count++] = db == f->subject ? f->left_out : db;
        offset = (offset + f->slice - shift_of(f, db)) % f->slice;
    }
    return count;
}
