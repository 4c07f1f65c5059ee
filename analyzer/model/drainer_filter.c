#include "analyzer/model/drainer_filter.h"

#include "analyzer/model/relations/claims.h"
#include "formats/base/memory.h"
#include "formats/base/utf8.h"
#include "formats/text/regexp.h"

typedef struct {
    regexp *db, *table; /* no `table` means all of the database */
} pattern;

typedef VEC(pattern) patterns;

struct drainer_filter {
    patterns wanted, ignored;
    const char *bad_pattern;
    arena memory;
};

/* A name is itself a regular expression, anchored unless it starts with a tilde. */
static regexp *compile(drainer_filter *filter, slice name, bool lowers)
{
    buf scratch = {0};
    name = lowers ? utf8_lower(name, &scratch) : name;
    const char *text = slice_take(&name, "~") ? arena_copy(&filter->memory, name)
                                              : arena_printf(&filter->memory, "^%.*s$", SLICE_ARG(name));
    buf_free(&scratch);
    regexp *compiled = NULL;
    error err;
    if (regexp_compile(slice_of(text), REGEXP_IGNORE_CASE, &compiled, &err) == ST_OK)
        return compiled;
    filter->bad_pattern = text;
    return NULL;
}

static void add_patterns(drainer_filter *filter, patterns *into, const char *list, char separator, bool has_tables)
{
    bool lowers = into == &filter->wanted;
    for (slice item, rest = slice_of(list); slice_split(&rest, separator, &item);) {
        pattern added = {compile(filter, item, lowers)};
        if (has_tables && slice_split(&rest, separator, &item))
            added.table = compile(filter, item, lowers);
        *vec_push(into) = added;
    }
}

drainer_filter *drainer_filter_new(const case_model *c)
{
    drainer_filter *filter = NEW(drainer_filter);
    const char *ignored = claim_value(c, "drainer.ignore-schemas");
    add_patterns(filter, &filter->ignored, ignored ? ignored : "INFORMATION_SCHEMA,PERFORMANCE_SCHEMA,mysql", ',',
                 false);
    add_patterns(filter, &filter->ignored, claim_value(c, "drainer.ignore-table"), CLAIM_LIST_SEPARATOR, true);
    add_patterns(filter, &filter->wanted, claim_value(c, "drainer.replicate-do-db"), CLAIM_LIST_SEPARATOR, false);
    add_patterns(filter, &filter->wanted, claim_value(c, "drainer.replicate-do-table"), CLAIM_LIST_SEPARATOR, true);
    return filter;
}

const char *drainer_filter_bad_pattern(const drainer_filter *filter)
{
    return filter->bad_pattern;
}

static bool any_matches(const patterns *list, const char *db, const char *table)
{
    FOR_EACH(each, *list)
        if (regexp_matches(each->db, slice_of(db)) && (!each->table || regexp_matches(each->table, slice_of(table))))
            return true;
    return false;
}

bool drainer_replicates(drainer_filter *filter, const char *db, const char *table)
{
    return filter->bad_pattern || ((!filter->wanted.count || any_matches(&filter->wanted, db, table)) &&
                                   !any_matches(&filter->ignored, db, table));
}

static void free_patterns(patterns *list)
{
    FOR_EACH(each, *list) {
        regexp_free(each->db);
        regexp_free(each->table);
    }
    vec_free(list);
}

void drainer_filter_free(drainer_filter *filter)
{
    free_patterns(&filter->wanted);
    free_patterns(&filter->ignored);
    arena_free(&filter->memory);
    free(filter);
}
