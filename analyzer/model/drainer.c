#include "analyzer/model/drainer.h"

#define SNAPSHOT_KEY "load-schema-snapshot"
#define TABLE_INFOS_KEY "load-table-infos"

const char *drainer_snapshot_key(release drainer)
{
    if (!release_has(drainer, DRAINER_LOADS_SNAPSHOT))
        return NULL;
    return release_has(drainer, DRAINER_SNAPSHOT_KEY_IS_TABLE_INFOS) ? TABLE_INFOS_KEY : SNAPSHOT_KEY;
}

static const char *key_of(const claim_row *claim)
{
    return claim->name + strlen("drainer.");
}

static moment claimed_time(const case_model *c, const char *name)
{
    uint64_t tso = 0;
    return slice_to_u64(slice_of(claim_value(c, name)), &tso) && tso ? MAX_OF(moment_from_tso(tso), 1) : 0;
}

drainer_snapshot drainer_snapshot_of(const case_model *c)
{
    static const char *const names[] = {"drainer." SNAPSHOT_KEY, "drainer." TABLE_INFOS_KEY};
    drainer_snapshot snapshot = {.taken = claimed_time(c, "drainer.started-at")};
    if (!snapshot.taken)
        snapshot.taken = claimed_time(c, "drainer.initial-commit-ts");
    for (size_t i = 0; i < COUNT_OF(names) && !snapshot.is_loaded; i++)
        if (claim_flag(c, names[i], false)) {
            snapshot.asked = claim_best(c, names[i]);
            snapshot.is_loaded = text_equal(key_of(snapshot.asked), drainer_snapshot_key(c->settings.drainer));
        }
    return snapshot;
}

severity lost_history_severity(const case_model *c, moment lost_at)
{
    if (c->settings.drainer_use == DRAINER_NONE)
        return SEV_WARNING;
    drainer_snapshot snapshot = drainer_snapshot_of(c);
    return snapshot.is_loaded && lost_at && (!snapshot.taken || snapshot.taken >= lost_at) ? SEV_NOTE : SEV_ERROR;
}

void drainer_rely_on(result *out)
{
    result_rely_on(out, SETTING_DRAINER);
    drainer_snapshot snapshot = drainer_snapshot_of(out->c);
    if (snapshot.is_loaded && snapshot.taken)
        result_assume(out, "drainer-snapshot", moment_text(snapshot.taken).text, "where the drainer starts");
    else if (snapshot.is_loaded)
        result_assume(out, "drainer-snapshot", "after the last job", "no input shows the drainer's checkpoint");
}

void drainer_advise_snapshot(const case_model *c, finding *f)
{
    drainer_snapshot snapshot = drainer_snapshot_of(c);
    release drainer = c->settings.drainer;
    if (snapshot.is_loaded) {
        finding_advise(f, "Restart the drainer once its checkpoint has passed the restore: it then reads a schema "
                          "snapshot that holds these tables.");
        return;
    }
    if (!drainer_snapshot_key(drainer)) {
        release old = drainer;
        drainer = release_next_change(old, DRAINER_LOADS_SNAPSHOT);
        finding_advise(f, "Upgrade the drainer to %s: %s%s cannot start from a schema snapshot%s.",
                       release_text(drainer).text, release_text(old).text,
                       claim_best(c, "drainer") ? "" : " (assumed; give --drainer)",
                       snapshot.asked ? ", and refuses the key that its configuration has for that" : "");
    }
    if (snapshot.asked && !text_equal(key_of(snapshot.asked), drainer_snapshot_key(drainer)))
        finding_advise(f, "Remove %s from drainer.toml: %s does not know that key.", key_of(snapshot.asked),
                       release_text(drainer).text);
    finding_advise(f, "Start the drainer from the schema snapshot. Under [syncer] in drainer.toml:");
    finding_command(f, "%s = true", drainer_snapshot_key(drainer));
}
