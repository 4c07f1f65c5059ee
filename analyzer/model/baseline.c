#include "analyzer/model/baseline.h"

#include <inttypes.h>

static size_t subject_count(const finding *f)
{
    return f->tables.count ? f->tables.count : MAX_OF(f->jobs.count, (size_t)1);
}

/* Ids change from one restore to the next, so a table goes by its id only where it has no name. */
static slice subject_key(const finding *f, severity level, size_t number, buf *key)
{
    key->len = 0;
    buf_printf(key, "%s %s ", f->rule, severity_name(level));
    if (f->tables.count) {
        const table_ref *table = &f->tables.items[number];
        slice db = slice_of(table->db);
        buf_printf(key, "table %zu %.*s %s %" PRId64, db.len, SLICE_ARG(db), slice_of(table->name).ptr,
                   table->db || table->name ? 0 : table->id);
    } else if (f->jobs.count) {
        buf_printf(key, "job %" PRId64, f->jobs.items[number]);
    }
    return buf_slice(key);
}

void baseline_add(baseline *known, const finding *f)
{
    buf key = {0};
    for (size_t number = 0; number < subject_count(f); number++)
        intern_lower(&known->keys, subject_key(f, f->severity, number, &key));
    buf_free(&key);
}

bool baseline_covers(const baseline *known, const finding *f)
{
    buf key = {0};
    bool is_covered = known->keys.count > 0;
    for (size_t number = 0; number < subject_count(f) && is_covered; number++) {
        is_covered = false;
        for (severity level = f->severity; level <= SEV_ERROR && !is_covered; level++)
            is_covered = intern_find_lower(&known->keys, subject_key(f, level, number, &key)) != NULL;
    }
    buf_free(&key);
    return is_covered;
}

void baseline_free(baseline *known)
{
    string_pool_free(&known->keys);
}
