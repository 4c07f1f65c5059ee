#include "analyzer/model/cdc.h"

static void free_story(void *value)
{
    cdc_story *story = value;
    vec_free(&story->episodes);
    vec_free(&story->duplicates);
}

const attachment_kind cdc_story_kind = {free_story};

const cdc_story *cdc_story_of(const case_model *c)
{
    static const cdc_story empty;
    const cdc_story *story = case_attached(c, &cdc_story_kind);
    return story ? story : &empty;
}

const char *downstream_state_name(downstream_state state)
{
    static const char *const names[] = {
        [DOWNSTREAM_UNKNOWN] = "unknown", [DOWNSTREAM_FINISHED] = "finished",     [DOWNSTREAM_RUNNING] = "running",
        [DOWNSTREAM_FAILED] = "failed",   [DOWNSTREAM_DUPLICATED] = "duplicated", [DOWNSTREAM_ABSENT] = "absent",
    };
    return names[state];
}
