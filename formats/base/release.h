/*
 * TiDB releases, and the one table of what each does. Code asks release_has() and never compares versions.
 *
 * The table's rows are in behaviours/, a file per area, each BEHAVIOUR(NAME, "ranges"). The ranges are parted by
 * spaces: 6.5.2   that release           6.5.3-6.5   from it to the end of the 6.5 line 6.1     all
 * of 6.1.x           6.0-6.5.2   every release between, by number 7.1+    7.1.0 and later        -6.4        up to the
 * end of the 6.4 line master  the development branch, which is numbered 9.0.0
 */
#pragma once

#include "formats/base/human.h"

/* All zero means unknown. */
typedef struct {
    uint16_t major, minor, patch;
} release;

#define RELEASE(major, minor, patch) ((release){major, minor, patch})
#define RELEASE_MASTER RELEASE(9, 0, 0)
#define RELEASE_NEWEST_KNOWN RELEASE(8, 5, 3)

typedef enum {
#define BEHAVIOUR(name, ranges) name,
#include "registry/behaviours.inc"
#undef BEHAVIOUR
    BEHAVIOUR_COUNT
} behaviour;

static inline bool release_is_known(release r)
{
    return r.major != 0;
}
int release_compare(release a, release b);

/* Reads 6.5.2, v6.5, 5.7.25-TiDB-v6.5.2, v6.5.2-20230601-hotfix, "7.1.0-alpha", master and nightly. */
bool release_parse(slice text, release *out);

short_text release_text(release r); /* v6.5.2, master or unknown */

/* The closest TiDB release whose source the table was checked against: `r` itself for most. */
release release_nearest_studied(release r);

/* False for an unknown release. Cheap enough for a loop over tables. */
bool release_has(release r, behaviour what);

/* The first release after `r` in which the answer differs; unknown if there is none. For "upgrade to". */
release release_next_change(release r, behaviour what);
