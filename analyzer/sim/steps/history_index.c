/* Merges overlapping exports and lists, and says which ids the target has used. */
#include "analyzer/model/existing.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/sim/analysis.h"

/* TiDB reserves the ids above this for system tables; they do not come from the counter. */
#define LARGEST_COUNTED_ID ((INT64_C(1) << 48) - 1001)

static void note_id(int64_t *largest, int64_t id)
{
    if (id <= LARGEST_COUNTED_ID)
        *largest = MAX_OF(*largest, id);
}

static void claim_first_id(case_model *c)
{
    const history_view *history = history_of(c, CLUSTER_RESTORED);
    bool shows_newest = false;
    FOR_EACH(export, history->exports)
        shows_newest |= (*export)->job_count && !(*export)->is_filtered && !(*export)->skips_newest;
    if (!shows_newest || !history->jobs.count)
        return;

    int64_t largest = 0;
    FOR_EACH(job, history->jobs) {
        note_id(&largest, (*job)->id);
        note_id(&largest, (*job)->table_id);
        note_id(&largest, (*job)->info_table_id);
    }
    FOR_EACH(table, existing_of(c, CLUSTER_RESTORED)->tables)
        note_id(&largest, (*table)->id);
    claim_make(c, (claim_row){.name = "target-first-id",
                              .value = arena_printf(&c->memory, "%lld", (long long)largest + 1),
                              .rank = CLAIM_HISTORY,
                              .source = "the newest job in history",
                              .at = history->jobs.items[history->jobs.count - 1]->at});
}

/* How many of the names, joined by commas, are the name of one existing table; its name goes to *whole. */
static size_t parts_of_one_name(const existing_view *existing, const char *db, job_name_list names, const char **whole)
{
    enum { LONGEST_NAME_BYTES = 256 };
    size_t part_count = 1;
    buf joined = {0};
    for (size_t i = 0; i < names.count && names.items[i].role == NAME_CARRIED && joined.len < LONGEST_NAME_BYTES; i++) {
        buf_printf(&joined, "%s%s", i ? "," : "", names.items[i].name);
        const listed_table_row *table = i ? existing_find_table(existing, db, buf_text(&joined)) : NULL;
        if (table) {
            part_count = i + 1;
            *whole = table->name;
        }
    }
    buf_free(&joined);
    return part_count;
}

/* Rows list a job's tables joined by commas, unescaped, so only a table list can tell a comma inside a name. */
static void rejoin_names(case_model *c, cluster_side side)
{
    const existing_view *existing = existing_of(c, side);
    bool any_has_comma = false;
    FOR_EACH(table, existing->tables)
        any_has_comma |= slice_contains(slice_of((*table)->name), ",");
    for (size_t row = 0; any_has_comma && row < job_rows(c).count; row++) {
        job_row *job = job_edit(c, row);
        if (cluster_of(c, job->at) != side || job->export == NO_ROW || job_shows(c, job, FIELD_BINLOG))
            continue;
        job_name_list rest = job_names(c, job);
        for (job->name_count = 0; rest.count; job->name_count++) {
            job_name_row name = rest.items[0];
            size_t part_count = parts_of_one_name(existing, job->db, rest, &name.name);
            *job_name_edit(c, job->first_name + job->name_count) = name;
            rest = (job_name_list){rest.items + part_count, rest.count - part_count};
        }
    }
}

static status run(case_model *c, error *err)
{
    (void)err;
    history_merge(c);
    existing_merge(c);
    for (cluster_side side = 0; side < CLUSTER_COUNT; side++)
        rejoin_names(c, side);
    claim_first_id(c);
    return ST_OK;
}

const analysis history_index_analysis = {STAGE_INDEX, run};
