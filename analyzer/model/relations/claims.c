#include "analyzer/model/relations/claims.h"

static const char *const rank_names[] = {
    [CLAIM_GUESS] = "guess",   [CLAIM_HISTORY] = "history", [CLAIM_CONFIG] = "config",
    [CLAIM_FACTS] = "facts",   [CLAIM_LOG] = "log",         [CLAIM_RESTORE_COMMAND] = "restore-command",
    [CLAIM_OPTION] = "option",
};

#define ROW claim_row
const relation claim_relation = {
    "claims",
    "What an option or an input says about a setting",
    sizeof(ROW),
    (const column[]){
        TEXT_COLUMN("name", name),
        TEXT_COLUMN("value", value),
        ENUM_COLUMN("rank", rank, rank_names),
        TEXT_COLUMN("source", source),
        LOCATION_COLUMNS(at),
        NUMBER_COLUMN("time", when),
        {0},
    },
};
#undef ROW

const relation *const claims_relations[] = {&claim_relation, NULL};

void claim_make(case_model *c, claim_row claim)
{
    if (claim.at.input != NO_ROW && claim.at.input < input_rows(c).count && input_at(c, claim.at.input)->is_downstream)
        return;
    claim.name = case_intern(c, slice_of(claim.name));
    claim.value = case_intern(c, slice_of(claim.value));
    claim.source = case_intern(c, slice_of(claim.source));

    claim_list claims = claim_rows(c);
    for (size_t row = 0; row < claims.count; row++) {
        const claim_row *same = &claims.items[row];
        if (same->name == claim.name && same->value == claim.value && same->rank == claim.rank) {
            if (claim.when > same->when)
                *claim_edit(c, row) = claim;
            return;
        }
    }
    *claim_add(c) = claim;
}

static bool outranks(const claim_row *later_row, const claim_row *best)
{
    if (later_row->rank != best->rank)
        return later_row->rank > best->rank;
    /* This run's options come first, and beat those saved in a case file. */
    if (best->rank >= CLAIM_RESTORE_COMMAND)
        return false;
    /* The value breaks a tie, so that the order of the inputs does not. */
    return later_row->when != best->when ? later_row->when > best->when : strverscmp(later_row->value, best->value) < 0;
}

/* A pasted command replaces a logged one whole: a flag that it leaves out has its default. */
static bool is_superseded(const case_model *c, const claim_row *claim)
{
    if (claim->rank != CLAIM_LOG || !slice_starts_with(slice_of(claim->name), "br."))
        return false;
    FOR_EACH(other, claim_rows(c))
        if (other->rank == CLAIM_RESTORE_COMMAND)
            return true;
    return false;
}

const claim_row *claim_best(const case_model *c, const char *name)
{
    const claim_row *best = NULL;
    FOR_EACH(claim, claim_rows(c))
        if (claim->value && text_equal(claim->name, name) && !is_superseded(c, claim) &&
            (!best || outranks(claim, best)))
            best = claim;
    return best;
}

const char *claim_value(const case_model *c, const char *name)
{
    const claim_row *best = claim_best(c, name);
    return best ? best->value : NULL;
}

bool claim_flag(const case_model *c, const char *name, bool fallback)
{
    const char *value = claim_value(c, name);
    return value ? value[0] == '1' || ascii_lower(value[0]) == 't' : fallback;
}
