/* What the restore needs of the target's TiKV and TiFlash stores. */
#include "analyzer/rules/restore/preview.h"
#include "analyzer/rules/restore/target_objects.h"

enum { DEFAULT_MAX_REPLICAS = 3 };

/* BR's margins over the size of the backup's files. */
#define TIKV_MARGIN 1.1
#define TIFLASH_MARGIN 1.4

static uint64_t count_stores(const preview *p, const fact_list_row *stores, node_role role)
{
    uint64_t count = 0;
    FOR_EACH(node, cluster_node_rows(p->c))
        count += cluster_node_is_in(node, stores) && node->role == role;
    return count;
}

static uint64_t replicas_of_rows(const preview *p)
{
    const claim_row *setting = claim_best(p->c, "max-replicas");
    uint64_t replicas = DEFAULT_MAX_REPLICAS;
    if (!setting || !slice_to_u64(slice_of(setting->value), &replicas))
        result_assume(p->out, "max-replicas", "3", "PD's default");
    return replicas;
}

static uint64_t bytes_per_store(double bytes, uint64_t store_count)
{
    double each = store_count ? bytes / (double)store_count : 0;
    return each < (double)INT64_MAX ? (uint64_t)each : INT64_MAX;
}

static void estimate_need(const preview *p, const fact_list_row *stores, uint64_t *per_tikv, uint64_t *per_tiflash)
{
    double rows = backup_is_snapshot(p->backup) ? 0 : (double)p->backup->size;
    double columns = 0;
    for (uint32_t row = p->backup->first_table; row < p->backup->first_table + p->backup->table_count; row++) {
        const backup_table_row *table = backup_table_at(p->c, row);
        double size = p->selection->tables[row] ? (double)table->size : 0;
        rows += size;
        columns += size * table->traits.tiflash_replicas;
    }
    uint64_t tikv_count = count_stores(p, stores, NODE_TIKV);
    uint64_t replicas = replicas_of_rows(p);
    *per_tikv = bytes_per_store(rows * (double)MIN_OF(replicas, tikv_count) * TIKV_MARGIN, tikv_count);
    *per_tiflash = bytes_per_store(columns * TIFLASH_MARGIN, count_stores(p, stores, NODE_TIFLASH));
}

static const char *check_disk_space(preview *p)
{
    const fact_list_row *stores = preview_use_list(p, cluster_store_list(p->c));
    if (!stores || stores->topic != TOPIC_STORES)
        return preview_lacks(p, "stores");
    resume_state resume = target_resume_state(p);
    if (resume == RESUME_CERTAIN)
        return MOOT;

    uint64_t per_tikv = 0;
    uint64_t per_tiflash = 0;
    estimate_need(p, stores, &per_tikv, &per_tiflash);
    bool refuses = br_does(p, BR_CHECKS_DISK_SPACE) && p->plan.checks_requirements && p->plan.restores_snapshot &&
                   resume == RESUME_NONE;
    finding *f = NULL;
    FOR_EACH(node, cluster_node_rows(p->c)) {
        if (!cluster_node_is_in(node, stores))
            continue;
        uint64_t needed = node->role == NODE_TIFLASH ? per_tiflash : per_tikv;
        p->saw_partial_input |= needed && !node->has_free_bytes;
        if (!node->has_free_bytes || node->free_bytes >= needed)
            continue;
        if (!f) {
            f = preview_report(p, SEV_ERROR, refuses ? CERTAINTY_CERTAIN : CERTAINTY_POSSIBLE,
                               "The restore needs about %s on each %s store, and not all have that free. %s.",
                               human_bytes(needed).text, node->role == NODE_TIFLASH ? "TiFlash" : "TiKV",
                               refuses ? "BR refuses to start" : "BR runs until a disk is full");
            json_put_int(finding_data(f, "bytes_per_tikv"), NULL, (int64_t)per_tikv);
            json_put_int(finding_data(f, "bytes_per_tiflash"), NULL, (int64_t)per_tiflash);
            finding_advise(f, "Add stores or free space, or restore fewer tables with -f.");
        }
        finding_evidence(f, node->at, "%s has %s free and needs %s", node->address, human_bytes(node->free_bytes).text,
                         human_bytes(needed).text);
    }
    return CHECKED;
}

static bool has_replicas(const preview *p, const backup_table_row *table)
{
    (void)p;
    return table->traits.tiflash_replicas > 0;
}

static int compare_to_detail(const void *table, const void *detail)
{
    return COMPARE(*(const uint32_t *)table, ((const backup_detail_row *)detail)->table);
}

static void write_set_replicas(const preview *p, finding *f, const backup_table_row *table, const char *name)
{
    uint32_t row = (uint32_t)(table - backup_table_rows(p->c).items);
    backup_detail_list details = backup_detail_rows(p->c);
    const backup_detail_row *detail =
        details.count ? bsearch(&row, details.items, details.count, sizeof *detail, compare_to_detail) : NULL;
    while (detail && detail != details.items && detail[-1].table == row)
        detail--;

    buf labels = {0};
    for (; detail && detail != details.items + details.count && detail->table == row; detail++)
        if (detail->kind == DETAIL_TIFLASH_LABEL)
            buf_printf(&labels, "%s%s", labels.len ? ", " : " LOCATION LABELS ",
                       quote_sql_string(f->memory, detail->name));
    finding_command(f, "ALTER TABLE %s SET TIFLASH REPLICA %u%s;", name, table->traits.tiflash_replicas,
                    buf_text(&labels));
    buf_free(&labels);
}

static const char *check_replicas_fit(preview *p)
{
    if (!p->plan.creates_schema || !preview_pick(p, has_replicas))
        return CHECKED;
    const fact_list_row *stores = preview_use_list(p, cluster_store_list(p->c));
    if (!stores)
        return preview_lacks(p, "stores");
    uint64_t store_count = count_stores(p, stores, NODE_TIFLASH);
    size_t kept = 0;
    FOR_EACH(row, p->picked)
        if (backup_table_at(p->c, *row)->traits.tiflash_replicas > store_count)
            p->picked.items[kept++] = *row;
    p->picked.count = kept;
    if (!kept)
        return CHECKED;

    finding *f = preview_report(p, SEV_NOTE, CERTAINTY_CERTAIN,
                                "%s %s for more TiFlash replicas than the target has stores, and %s back with none.",
                                PICKED(p), PICKED_VERB(p, "asks", "ask"), PICKED_VERB(p, "comes", "come"));
    finding_evidence(f, stores->at, "%s", human_count(store_count, "TiFlash store").text);
    finding_advise(f, "Add TiFlash stores, or lower these counts; then afterwards:");
    preview_offer_sql(p, f, write_set_replicas);
    return CHECKED;
}

static const char *check_vector_indexes(preview *p)
{
    if (!br_does(p, SCHEMA_VECTOR_INDEX) || !p->plan.creates_schema || !preview_pick_traits(p, TRAIT_VECTOR_INDEX))
        return CHECKED;
    const fact_list_row *stores = preview_use_list(p, cluster_store_list(p->c));
    if (!stores)
        return preview_lacks(p, "stores");
    if (count_stores(p, stores, NODE_TIFLASH))
        return CHECKED;
    finding *f = preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN,
                                "%s %s a vector index, which cannot be created on a target with no TiFlash.", PICKED(p),
                                PICKED_VERB(p, "has", "have"));
    finding_evidence(f, stores->at, "no TiFlash store");
    finding_advise(f, "Add a TiFlash store first, or leave %s out with -f.", PICKED_VERB(p, "it", "them"));
    return CHECKED;
}

static const char *check_no_replicas_yet(preview *p)
{
    if (p->plan.subcommand != RESTORE_POINT || p->plan.restores_snapshot || !p->plan.subcommand_is_given ||
        !br_does(p, BR_REFUSES_LOG_INTO_TIFLASH))
        return MOOT;
    const fact_list_row *list = preview_use_list(p, fact_list_find(p->c, TOPIC_TIFLASH_REPLICAS));
    if (!list)
        return preview_lacks(p, "tiflash-replicas");
    finding *f = NULL;
    FOR_EACH(replica, tiflash_replica_rows(p->c)) {
        if (replica->at.input != list->at.input || !replica->count)
            continue;
        if (!f) {
            f = preview_report(p, SEV_ERROR, CERTAINTY_CERTAIN,
                               "BR refuses to replay a log alone while tables of the target have TiFlash replicas.");
            finding_evidence(f, replica->at, "%s.%s has %s", replica->db, replica->table,
                             human_count(replica->count, "replica").text);
            finding_advise(f, "Remove them, and set them again afterwards:");
        }
        finding_table(f, replica->db, replica->table, replica->table_id);
        finding_command(f, "ALTER TABLE %s SET TIFLASH REPLICA 0;",
                        quote_sql_table(f->memory, replica->db, replica->table));
    }
    return CHECKED;
}

#define RULES(X) \
    X("disk-space", "target", COST_FAILS_LATE, NEED_BACKUP, check_disk_space) \
    X("vector-index-needs-tiflash", "target", COST_FAILS_LATE, NEED_TABLES, check_vector_indexes) \
    X("tiflash-replica-present", "target", COST_FAILS_AT_ONCE, 0, check_no_replicas_yet) \
    X("tiflash-replica-dropped", "target", COST_ADVICE, NEED_TABLES, check_replicas_fit)

PREVIEW_FAMILY(restore_stores, RULES);
