/* Table definitions that ask more than the restoring BR or the target can give. */
#include "analyzer/rules/restore/preview.h"

enum { DEFAULT_INDEX_LIMIT = 64, DEFAULT_COLUMN_LIMIT = 1017, DEFAULT_INDEX_BYTES = 3072 };

typedef struct {
    uint32_t traits; /* 0 ends a list */
    const char *name;
    behaviour since;
    bool harms_data; /* if not, only a setting of the table is lost */
} feature;

static const feature features[] = {
    {TRAIT_AUTO_RANDOM_RANGE, "an AUTO_RANDOM range", SCHEMA_AUTO_RANDOM_RANGE, false},
    {TRAIT_TTL, "TTL", SCHEMA_TTL, false},
    {TRAIT_MULTI_VALUED_INDEX, "a multi-valued index", SCHEMA_MULTI_VALUED_INDEX, true},
    {TRAIT_KEY_PARTITION, "KEY partitioning", HAS_KEY_PARTITIONS, true},
    {TRAIT_CHECK_CONSTRAINT, "a CHECK constraint", HAS_CHECK_CONSTRAINTS, false},
    {TRAIT_VECTOR_COLUMN, "a vector column", SCHEMA_VECTOR_INDEX, true},
    {TRAIT_VECTOR_INDEX, "a vector index", SCHEMA_VECTOR_INDEX, true},
    {TRAIT_AFFINITY, "table affinity", SCHEMA_AFFINITY, false},
    {TRAIT_FULL_TEXT_INDEX, "a full-text index", SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES, true},
    {TRAIT_INVERTED_INDEX, "an inverted index", SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES, true},
    {TRAIT_PARTIAL_INDEX, "a partial index", SCHEMA_COLUMNAR_AND_PARTIAL_INDEXES, true},
    {0},
};

static const feature charsets[] = {
    {TRAIT_TABLE_GBK | TRAIT_COLUMN_GBK, "gbk", HAS_GBK, true},
    {TRAIT_TABLE_0900_COLLATION | TRAIT_COLUMN_0900_COLLATION, "a utf8mb4_0900 collation", HAS_0900_COLLATIONS, true},
    {TRAIT_TABLE_GB18030 | TRAIT_COLUMN_GB18030, "gb18030", HAS_GB18030, true},
    {0},
};

#define TABLE_CHARSET_TRAITS (TRAIT_TABLE_GBK | TRAIT_TABLE_0900_COLLATION | TRAIT_TABLE_GB18030)

static uint32_t traits_lacking(const feature *list, release r)
{
    uint32_t traits = 0;
    for (; list->traits; list++)
        traits |= release_is_known(r) && !release_has(r, list->since) ? list->traits : 0;
    return traits;
}

static release first_with(const preview *p, const feature *wanted)
{
    return release_next_change(release_has(p->br, wanted->since) ? p->target : p->br, wanted->since);
}

/* "BR v7.1.5", or "the target, v7.1.5", whichever lacks one of the traits. */
static const char *who_lacks(const preview *p, const feature *list, uint32_t traits)
{
    bool is_target = traits & traits_lacking(list, p->target);
    return arena_printf(&p->out->memory, "%s %s", is_target ? "TiDB" : "BR",
                        release_text(is_target ? p->target : p->br).text);
}

static void explain_each_table(const preview *p, finding *f, const feature *list, uint32_t traits)
{
    release newest = {0};
    json_writer *reasons = finding_data(f, "features");
    json_begin_array(reasons, NULL);
    FOR_EACH(row, p->picked) {
        const backup_table_row *table = backup_table_at(p->c, *row);
        for (const feature *used = list; used->traits; used++) {
            if (!(table->traits.flags & traits & used->traits))
                continue;
            release needed = first_with(p, used);
            newest = release_compare(needed, newest) > 0 ? needed : newest;
            preview_evidence(p, f, *row, "%s needs %s", used->name, release_text(needed).text);
            json_begin_object(reasons, NULL);
            json_put_text(reasons, "db", backup_table_database(p->c, table)->name);
            json_put_text(reasons, "name", table->name);
            json_put_text(reasons, "feature", used->name);
            json_put_text(reasons, "needs", release_text(needed).text);
            json_end_object(reasons);
        }
    }
    json_end_array(reasons);
    finding_advise(f, "Use a BR and a target of %s or later, or leave %s out with -f.", release_text(newest).text,
                   PICKED_VERB(p, "it", "them"));
}

static const char *check_features(preview *p)
{
    uint32_t found = preview_pick_traits(p, traits_lacking(features, p->br) | traits_lacking(features, p->target));
    if (!found)
        return CHECKED;
    bool harms_data = false;
    for (const feature *used = features; used->traits; used++)
        harms_data |= used->harms_data && found & used->traits;
    finding *f = preview_report(p, harms_data ? SEV_ERROR : SEV_WARNING, CERTAINTY_CERTAIN,
                                "%s %s what %s does not know. BR does not check, and %s.", PICKED(p),
                                PICKED_VERB(p, "uses", "use"), who_lacks(p, features, found),
                                harms_data ? "the result may be unreadable or wrong" : "the setting is lost");
    explain_each_table(p, f, features, found);
    return CHECKED;
}

static const char *check_charsets(preview *p)
{
    uint32_t refused = traits_lacking(charsets, p->br) & TABLE_CHARSET_TRAITS;
    uint32_t lacking = refused | traits_lacking(charsets, p->target);
    if (slice_is_nocase(slice_of(p->backup->new_collations), "false"))
        lacking &= ~(uint32_t)(TRAIT_TABLE_0900_COLLATION | TRAIT_COLUMN_0900_COLLATION);
    uint32_t found = preview_pick_traits(p, lacking);
    if (!found)
        return CHECKED;
    finding *f = preview_report(
        p, SEV_ERROR, CERTAINTY_CERTAIN, "%s %s a character set or collation that %s lacks, so %s.", PICKED(p),
        PICKED_VERB(p, "uses", "use"), who_lacks(p, charsets, found),
        found & refused ? "the restore fails" : "the restore succeeds and look-ups on that text go wrong");
    explain_each_table(p, f, charsets, found);
    return CHECKED;
}

static const char *check_global_indexes(preview *p)
{
    bool loses_support = release_has(p->backup->cluster_release, SUPPORTS_GLOBAL_INDEXES) &&
                         !release_has(p->target, SUPPORTS_GLOBAL_INDEXES);
    if (!loses_support || !preview_pick_traits(p, TRAIT_GLOBAL_INDEX))
        return CHECKED;
    finding *f =
        preview_report(p, SEV_NOTE, CERTAINTY_POSSIBLE, "%s %s a global index, which is only experimental in TiDB %s.",
                       PICKED(p), PICKED_VERB(p, "has", "have"), release_text(p->target).text);
    finding_advise(f, "Use a target of %s or later, or test the queries and DDL on %s before relying on them.",
                   release_text(release_next_change(p->target, SUPPORTS_GLOBAL_INDEXES)).text,
                   PICKED_VERB(p, "that table", "those tables"));
    return CHECKED;
}

static bool has_unknown_version(const preview *p, const backup_table_row *table)
{
    if (table->traits.version != TABLE_VERSION_OWN_AUTO_ID)
        return table->traits.version > TABLE_VERSION_OWN_AUTO_ID;
    return table->traits.flags & TRAIT_AUTO_ID_CACHE_1 &&
           !(br_does(p, HAS_TABLE_VERSION_5) && release_has(p->target, HAS_TABLE_VERSION_5));
}

static const char *check_table_version(preview *p)
{
    if (!preview_pick(p, has_unknown_version))
        return CHECKED;
    finding *f =
        preview_report(p, SEV_WARNING, CERTAINTY_POSSIBLE,
                       "%s %s defined in a newer format than BR %s with TiDB %s reads. The restore does not check.",
                       PICKED(p), PICKED_VERB(p, "is", "are"), release_text(p->br).text, release_text(p->target).text);
    FOR_EACH(row, p->picked)
        preview_evidence(p, f, *row, "version %u", backup_table_at(p->c, *row)->traits.version);
    finding_advise(f, "Use a BR and a target of the backup's release, %s.",
                   release_text(p->backup->cluster_release).text);
    return CHECKED;
}

typedef struct {
    const char *setting, *unit;
    unsigned fallback;
    size_t offset; /* of its uint16_t in table_traits */
} table_limit;

enum { LIMIT_INDEXES, LIMIT_COLUMNS };

static const table_limit limits[] = {
    [LIMIT_INDEXES] = {"index-limit", "indexes", DEFAULT_INDEX_LIMIT, offsetof(table_traits, index_count)},
    [LIMIT_COLUMNS] = {"table-column-count-limit", "columns", DEFAULT_COLUMN_LIMIT,
                       offsetof(table_traits, column_count)},
    {"max-index-length", "bytes in an index", DEFAULT_INDEX_BYTES, offsetof(table_traits, longest_index_bytes)},
};

static unsigned measure(const preview *p, uint32_t table, const table_limit *limit)
{
    uint16_t value = 0;
    memcpy(&value, (const char *)&backup_table_at(p->c, table)->traits + limit->offset, sizeof value);
    return value;
}

/* Returns the largest value among the tables above `most`, or 0. */
static unsigned pick_above(preview *p, const table_limit *limit, uint64_t most)
{
    unsigned largest = 0;
    p->picked.count = 0;
    for (uint32_t row = p->backup->first_table; row < p->backup->first_table + p->backup->table_count; row++)
        if (measure(p, row, limit) > most && preview_restores(p, row)) {
            largest = MAX_OF(largest, measure(p, row, limit));
            preview_pick_row(p, row);
        }
    return largest;
}

static const char *check_built_in_limit(preview *p, const table_limit *limit)
{
    if (br_does(p, BR_RAISES_TABLE_LIMITS) || !p->plan.creates_schema || !pick_above(p, limit, limit->fallback))
        return CHECKED;
    finding *f =
        preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN,
                       "%s %s more than %u %s, which BR %s refuses to create whatever the target allows.", PICKED(p),
                       PICKED_VERB(p, "has", "have"), limit->fallback, limit->unit, release_text(p->br).text);
    FOR_EACH(row, p->picked)
        preview_evidence(p, f, *row, "%u %s", measure(p, *row, limit), limit->unit);
    finding_advise(f, "Use BR %s, which raises the limit.",
                   release_text(release_next_change(p->br, BR_RAISES_TABLE_LIMITS)).text);
    return CHECKED;
}

static const char *check_index_count(preview *p)
{
    return check_built_in_limit(p, &limits[LIMIT_INDEXES]);
}

static const char *check_column_count(preview *p)
{
    return check_built_in_limit(p, &limits[LIMIT_COLUMNS]);
}

/* No limit can be set below its default, so a table within the defaults needs no facts. */
static const char *check_target_limits(preview *p)
{
    const char *lack = CHECKED;
    for (const table_limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
        const claim_row *setting = claim_best(p->c, limit->setting);
        uint64_t most = limit->fallback;
        bool is_known = setting && slice_to_u64(slice_of(setting->value), &most);
        unsigned largest = pick_above(p, limit, most);
        if (largest && !is_known)
            lack = preview_lacks(p, "config");
        if (!largest || !is_known)
            continue;
        finding *f =
            preview_report(p, SEV_WARNING, CERTAINTY_CERTAIN,
                           "%s %s up to %u %s, and the target's %s is %s. It will refuse later DDL there.", PICKED(p),
                           PICKED_VERB(p, "has", "have"), largest, limit->unit, limit->setting, setting->value);
        f->cause = limit->setting;
        finding_evidence(f, setting->at, "%s is %s", limit->setting, setting->value);
        finding_advise(f, "Set this in tidb.toml on every TiDB server, and restart them:");
        finding_command(f, "%s = %u", limit->setting, largest);
    }
    return lack;
}

#define RULES(X) \
    X("feature-unsupported", "restore", COST_SILENT_HARM, NEED_TABLES, check_features) \
    X("feature-experimental", "restore", COST_SILENT_HARM, NEED_TABLES, check_global_indexes) \
    X("charset-unsupported", "restore", COST_FAILS_LATE, NEED_TABLES, check_charsets) \
    X("table-info-too-new", "restore", COST_SILENT_HARM, NEED_TABLES, check_table_version) \
    X("too-many-indexes", "restore", COST_FAILS_LATE, NEED_TABLES, check_index_count) \
    X("too-many-columns", "restore", COST_FAILS_LATE, NEED_TABLES, check_column_count) \
    X("exceeds-target-limit", "target", COST_ADVICE, NEED_TABLES, check_target_limits)

PREVIEW_FAMILY(restore_features, RULES);
