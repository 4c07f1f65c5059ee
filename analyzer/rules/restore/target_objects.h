/* What the target already holds, as BR sees it. */
#pragma once

#include "analyzer/model/existing.h"
#include "analyzer/rules/restore/preview.h"

static inline const existing_view *target_objects(const preview *p)
{
    return existing_of(p->c, CLUSTER_RESTORED);
}

/* mysql, sys and the like, which are not the user's. */
bool target_database_is_builtin(const char *name);

typedef enum {
    RESUME_NONE,
    RESUME_POSSIBLE, /* the backup holds a checkpoint, which may be of another target */
    RESUME_CERTAIN,
} resume_state;

resume_state target_resume_state(const preview *p);
bool target_database_is_checkpoint(const char *name);
