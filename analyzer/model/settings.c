#include "analyzer/model/settings.h"

#include "analyzer/model/relations/claims.h"

#include <inttypes.h>

/* The release of the public incident, for a drainer about which nothing is known. */
#define FALLBACK_DRAINER RELEASE(6, 5, 2)

static const struct {
    const char *name, *claim, *default_source;
} setting_names[SETTING_COUNT] = {
    [SETTING_TARGET] = {"target", "target", "no input shows it; give --target"},
    [SETTING_BR] = {"br", "br", "taken to be the target's release"},
    [SETTING_DRAINER] = {"drainer", "drainer", "assumed from the target; give --drainer RELEASE or none"},
    [SETTING_PHASE] = {"phase", "phase", "no input shows a finished restore"},
    [SETTING_DDL_BATCH_SIZE] = {"ddl-batch-size", "br.ddl-batch-size", "BR's default"},
    [SETTING_ENTRY_SIZE_LIMIT] = {"txn-entry-size-limit", "txn-entry-size-limit", "TiDB's default"},
    [SETTING_FIRST_ID] = {"target-first-id", "target-first-id", "taken to be a fresh cluster's"},
};

static slice claimed(const case_model *c, setting_id setting)
{
    return slice_of(claim_value(c, setting_names[setting].claim));
}

static bool is_same_line(release a, release b)
{
    return a.major == b.major && a.minor == b.minor;
}

/* A later patch of a known line keeps its number, so that changes documented for it still apply. */
static release claimed_release(const case_model *c, setting_id setting, release fallback)
{
    release given;
    if (!release_parse(claimed(c, setting), &given))
        return fallback;
    release nearest = release_nearest_studied(given);
    return is_same_line(given, nearest) ? given : nearest;
}

static uint64_t claimed_number(const case_model *c, setting_id setting, uint64_t fallback, uint64_t largest)
{
    uint64_t number = 0;
    return human_parse_bytes(claimed(c, setting), &number) ? MIN_OF(number, largest) : fallback;
}

static void resolve_drainer(const case_model *c, settings *s)
{
    release given = claimed_release(c, SETTING_DRAINER, (release){0});
    bool could_have_one = !release_is_known(s->target) || release_has(s->target, DRAINER_IS_SHIPPED);
    if (slice_is(claimed(c, SETTING_DRAINER), "none"))
        s->drainer_use = DRAINER_NONE;
    else if (release_is_known(given) || claim_flag(c, "drainer-in-use", false))
        s->drainer_use = DRAINER_IN_USE;
    else
        s->drainer_use = could_have_one ? DRAINER_ASSUMED : DRAINER_NONE;

    if (s->drainer_use == DRAINER_NONE)
        return;
    s->drainer = release_is_known(given) ? given : s->target;
    s->drainer_release_is_unknown = !release_is_known(s->drainer);
    if (s->drainer_release_is_unknown)
        s->drainer = FALLBACK_DRAINER;
}

void settings_resolve(case_model *c)
{
    const claim_row *target = claim_best(c, "target");
    settings s = {
        .target = claimed_release(c, SETTING_TARGET, (release){0}),
        .target_is_assumed = !target || target->rank == CLAIM_GUESS,
        .phase = slice_is(claimed(c, SETTING_PHASE), "after") ? PHASE_AFTER : PHASE_BEFORE,
        .ddl_batch_size = (uint32_t)claimed_number(c, SETTING_DDL_BATCH_SIZE, DEFAULT_DDL_BATCH_SIZE, INT32_MAX),
        .entry_size_limit = claimed_number(c, SETTING_ENTRY_SIZE_LIMIT, DEFAULT_ENTRY_SIZE_LIMIT, INT64_MAX / 4),
        .first_id = (int64_t)claimed_number(c, SETTING_FIRST_ID, 0, INT64_MAX / 4),
    };
    if (s.ddl_batch_size == 0)
        s.ddl_batch_size = DEFAULT_DDL_BATCH_SIZE; /* as BR does */
    s.br = claimed_release(c, SETTING_BR, s.target);
    resolve_drainer(c, &s);
    c->settings = s;
}

static const char *value_of(const settings *s, setting_id setting, arena *memory)
{
    switch (setting) {
    case SETTING_PHASE:
        return s->phase == PHASE_AFTER ? "after" : "before";
    case SETTING_DDL_BATCH_SIZE:
        return arena_printf(memory, "%" PRIu32, s->ddl_batch_size);
    case SETTING_ENTRY_SIZE_LIMIT:
        return arena_printf(memory, "%" PRIu64, s->entry_size_limit);
    case SETTING_FIRST_ID:
        return s->first_id ? arena_printf(memory, "%" PRId64, s->first_id) : NULL;
    default:
        if (setting == SETTING_DRAINER && s->drainer_use == DRAINER_NONE)
            return "none";
        release r = setting == SETTING_TARGET ? s->target : setting == SETTING_BR ? s->br : s->drainer;
        return release_is_known(r) ? arena_copy(memory, slice_of(release_text(release_nearest_studied(r)).text)) : NULL;
    }
}

static bool says_otherwise(const claim_row *other, const claim_row *best)
{
    release a;
    release b;
    if (other->name != best->name || other->rank != best->rank || best->rank >= CLAIM_RESTORE_COMMAND || !other->value)
        return false;
    bool are_releases = release_parse(slice_of(other->value), &a) && release_parse(slice_of(best->value), &b);
    return are_releases ? release_compare(a, b) != 0 : other->value != best->value;
}

static const char *source_of(const case_model *c, setting_id setting, const claim_row *best, arena *memory)
{
    buf source = {0};
    buf_put_text(&source, best->source);
    if (best->at.input != NO_ROW && best->at.line)
        buf_printf(&source, ", %s:%" PRIu32, input_at(c, best->at.input)->path, best->at.line);

    release given;
    if (setting <= SETTING_DRAINER && release_parse(slice_of(best->value), &given) &&
        release_compare(given, release_nearest_studied(given)) != 0)
        buf_printf(&source, "; %s is unknown to brlint, and is treated as the nearest known release",
                   release_text(given).text);

    FOR_EACH(other, claim_rows(c))
        if (setting != SETTING_FIRST_ID && says_otherwise(other, best)) {
            buf_printf(&source, "; the inputs also show %s", other->value);
            break;
        }
    return buf_finish(&source, memory);
}

assumption settings_describe(const case_model *c, setting_id setting, arena *memory)
{
    const claim_row *best = claim_best(c, setting_names[setting].claim);
    return (assumption){
        .name = setting_names[setting].name,
        .value = value_of(&c->settings, setting, memory),
        .source = best ? source_of(c, setting, best, memory) : setting_names[setting].default_source,
        .is_number = setting >= SETTING_DDL_BATCH_SIZE,
    };
}
