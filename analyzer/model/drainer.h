/*
 * How the drainer is set up. Its configuration is kept as claims named "drainer." and the key: db-type,
 * initial-commit-ts, load-schema-snapshot, load-table-infos, and the four filters. A list's items are parted by
 * CLAIM_LIST_SEPARATOR, and a table in a list takes two items. drainer.started-at is the checkpoint of its last start.
 */
#pragma once

#include "analyzer/model/relations/claims.h"
#include "analyzer/model/result.h"

typedef struct {
    const claim_row *asked; /* the key that turns the snapshot on; NULL if none does */
    bool is_loaded;         /* and this release knows that key */
    moment taken;           /* 0 if no input says: it is then taken to follow all history */
} drainer_snapshot;

/* Whether the drainer reads the schema at its checkpoint, in place of history. */
drainer_snapshot drainer_snapshot_of(const case_model *c);

/* The key under [syncer] that asks for the snapshot; NULL if the release has none. */
const char *drainer_snapshot_key(release drainer);

/*
 * An error; a warning with no drainer; a note if its snapshot was taken after `lost_at`.
 * `lost_at` is 0 for a loss that is yet to come, or whose time is unknown: no snapshot covers that.
 */
severity lost_history_severity(const case_model *c, moment lost_at);

/* Lists the drainer's release and its snapshot among the assumptions. */
void drainer_rely_on(result *out);

/* Adds the steps that make this drainer start from the snapshot, with an upgrade if it needs one. */
void drainer_advise_snapshot(const case_model *c, finding *f);
