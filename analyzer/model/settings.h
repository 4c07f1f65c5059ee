/* The settings that most rules depend on, resolved from the claims and the documented defaults. */
#pragma once

#include "formats/base/arena.h"
#include "formats/base/release.h"

enum { DEFAULT_DDL_BATCH_SIZE = 128, DEFAULT_ENTRY_SIZE_LIMIT = 6291456 };

typedef enum { PHASE_BEFORE, PHASE_AFTER } restore_phase;

typedef enum {
    DRAINER_NONE,
    DRAINER_ASSUMED, /* nothing shows one, but the release could have one */
    DRAINER_IN_USE,
} drainer_use;

typedef struct {
    release target, br;     /* either may be unknown */
    bool target_is_assumed; /* unknown, or only the backup's own release */
    drainer_use drainer_use;
    release drainer;                 /* known unless DRAINER_NONE */
    bool drainer_release_is_unknown; /* neither it nor the target is known, so `drainer` is v6.5.2 */
    restore_phase phase;
    uint32_t ddl_batch_size;
    uint64_t entry_size_limit; /* the target's; BR's own is always the default */
    int64_t first_id;          /* 0 for a fresh cluster */
} settings;

typedef enum {
    SETTING_TARGET,
    SETTING_BR,
    SETTING_DRAINER,
    SETTING_PHASE,
    SETTING_DDL_BATCH_SIZE,
    SETTING_ENTRY_SIZE_LIMIT,
    SETTING_FIRST_ID,
    SETTING_COUNT,
} setting_id;

typedef struct {
    const char *name;
    const char *value; /* NULL if unknown */
    const char *source;
    bool is_number;
} assumption;

struct case_model;

void settings_resolve(struct case_model *c);

/* A resolved setting as the report lists it, with where it came from. */
assumption settings_describe(const struct case_model *c, setting_id setting, arena *memory);
