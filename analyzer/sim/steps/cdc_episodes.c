/* Rebuilds what TiCDC did with each DDL, and what the downstream made of it. */
#include "analyzer/model/relations/story.h"
#include "analyzer/sim/analysis.h"
#include "analyzer/sim/cdc/episodes.h"

#include <inttypes.h>

static void tell_copies(case_model *c, const cdc_story *rebuilt, const cdc_copies *copies, id_map *told)
{
    FOR_EACH(next, *copies) {
        const job_row *job = *next;
        if (id_map_get(told, job->id) != NO_ROW)
            continue;
        id_map_set(told, job->id, 0);
        event_row event = {job_moment(&rebuilt->downstream, job, job->created_ts),
                           job_moment(&rebuilt->downstream, job, job->finished_ts),
                           "sink",
                           "job",
                           .tone = next == copies->items && !job_is_given_up(job) ? TONE_PLAIN : TONE_WARNING,
                           .at = job->at};
        story_add(c, event, "downstream job %" PRId64 " (%s)%s is %s", job->id, job_type_name(job->type),
                  next == copies->items ? "" : ", a copy,", job_state_name(job->state));
    }
}

static status rebuild(case_model *c, error *err)
{
    (void)err;
    cdc_story *rebuilt = ARENA_NEW(&c->memory, cdc_story);
    case_attach(c, &cdc_story_kind, rebuilt);
    episodes_rebuild(c, rebuilt);
    episodes_match_downstream(c, rebuilt);

    id_map told = {0};
    FOR_EACH(episode, rebuilt->episodes)
        tell_copies(c, rebuilt, &episode->copies, &told);
    FOR_EACH(copies, rebuilt->duplicates)
        tell_copies(c, rebuilt, copies, &told);
    id_map_free(&told);
    return ST_OK;
}

const analysis cdc_episodes_analysis = {STAGE_REBUILD, rebuild};
