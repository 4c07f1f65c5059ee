/* Merges overlapping exports and lists, and says which ids the target has used. */
#include "analyzer/model/existing.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/sim/analysis.h"

/* TiDB reserves the ids above this for system tables; they do not come from the counter. */
#define LARGEST_COUNTED_ID ((INT64_C(1) << 48) - 1001)

static void note_id(int64_t *largest, int64_t id)
{
    if (id <= LARGEST_COUNTED_ID)
        *largest = MAX_OF(*largest, id);
}

static void claim_first_id(case_model *c)
{
    const history_view *history = history_of(c, CLUSTER_RESTORED);
    bool shows_newest = false;
    FOR_EACH(export, history->exports)
        shows_newest |= (*export)->job_count && !(*export)->is_filtered && !(*export)->skips_newest;
    if (!shows_newest || !history->jobs.count)
        return;

    int64_t largest = 0;
    FOR_EACH(job, history->jobs) {
        note_id(&largest, (*job)->id);
        note_id(&largest, (*job)->table_id);
        note_id(&largest, (*job)->info_table_id);
    }
    FOR_EACH(table, existing_of(c, CLUSTER_RESTORED)->tables)
        note_id(&largest, (*table)->id);
    claim_make(c, (claim_row){.name = "target-first-id",
                              .value = arena_printf(&c->memory, "%lld", (long long)largest + 1),
                              .rank = CLAIM_HISTORY,
                              .source = "the newest job in history",
                              .at = history->jobs.items[history->jobs.count - 1]->at});
}

static status run(case_model *c, error *err)
{
    (void)err;
    history_merge(c);
    existing_merge(c);
    claim_first_id(c);
    return ST_OK;
}

const analysis history_index_analysis = {STAGE_INDEX, run};
