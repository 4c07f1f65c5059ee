#include "analyzer/model/tiflash.h"

static void free_damage(void *value)
{
    tiflash_damage *damage = value;
    vec_free(&damage->databases);
    vec_free(&damage->tables);
}

const attachment_kind tiflash_damage_kind = {free_damage};

const char *sync_trigger_name(sync_trigger trigger)
{
    static const char *const names[] = {
        [TRIGGER_FLAG] = "flag", [TRIGGER_RESTORE_POINT] = "restore-point", [TRIGGER_MISSING_DIFF] = "missing-diff"};
    return names[trigger];
}
