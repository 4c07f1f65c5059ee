#include "analyzer/rules/restore/target_objects.h"

bool target_database_is_builtin(const char *name)
{
    slice text = slice_of(name);
    return database_is_in_memory(text) || slice_is_nocase(text, "mysql") || slice_is_nocase(text, "sys") ||
           slice_is_nocase(text, "workload_schema");
}

bool target_database_is_checkpoint(const char *name)
{
    return slice_starts_with_nocase(slice_of(name), SYSTEM_DATABASE_PREFIX) &&
           slice_find_nocase(slice_of(name), "_Restore_Checkpoint") != NOT_FOUND;
}

resume_state target_resume_state(const preview *p)
{
    if (!p->plan.uses_checkpoints)
        return RESUME_NONE;
    if (br_does(p, BR_CHECKPOINTS_IN_BACKUP))
        return p->backup && p->backup->has_restore_checkpoint ? RESUME_POSSIBLE : RESUME_NONE;
    FOR_EACH(db, target_objects(p)->databases)
        if (br_does(p, BR_CHECKPOINTS_IN_TARGET) && target_database_is_checkpoint(db->name))
            return RESUME_CERTAIN;
    return RESUME_NONE;
}
