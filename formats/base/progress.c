#include "formats/base/progress.h"

#include <stdatomic.h>

static _Atomic(const char *) stage_label;
static _Atomic uint64_t stage_done, stage_total;

void progress_begin(const char *label, uint64_t total)
{
    stage_done = 0;
    stage_total = total;
    stage_label = label;
}

void progress_advance(uint64_t bytes)
{
    atomic_fetch_add_explicit(&stage_done, bytes, memory_order_relaxed);
}

progress_state progress_now(void)
{
    return (progress_state){stage_label, stage_done, stage_total};
}
