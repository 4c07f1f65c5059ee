#include "analyzer/load/backup/ledger.h"

/* Linear in both counts, so that sums can be compared; the odd factor keeps a fault in one from hiding in the other. */
static uint64_t fold_counts(kv_totals totals)
{
    return totals.kvs * UINT64_C(0x9e3779b97f4a7c15) + totals.bytes;
}

void ledger_add_table(file_ledger *ledger, uint32_t table, const table_digest *digest, kv_totals recorded)
{
    ledger->table_count++;
    partition_run *run = NULL;
    FOR_EACH(id, digest->partition_ids) {
        if (!run || (uint64_t)*id - (uint64_t)run->first_id != run->count) {
            run = vec_push(&ledger->partitions);
            *run = (partition_run){*id, 0, table};
        }
        run->count++;
    }
    if (!backup_table_at(ledger->c, table)->has_checksum)
        return;
    while (ledger->balances.count < table - ledger->first_table)
        vec_push(&ledger->balances);
    *vec_push(&ledger->balances) = (checksum_balance){recorded.crc64xor, fold_counts(recorded)};
}

static uint32_t find_table(const file_ledger *ledger, int64_t id)
{
    uint32_t row = NO_ROW;
    for (hash_probe p = hash_probe_for(hash_number((uint64_t)id)); hash_index_next(&ledger->table_by_id, &p, &row);)
        if (backup_table_at(ledger->c, row)->id == id)
            return row;
    return NO_ROW;
}

static int compare_partitions(const void *a, const void *b)
{
    const partition_run *x = a;
    const partition_run *y = b;
    return x->first_id != y->first_id ? COMPARE(x->first_id, y->first_id) : COMPARE(x->table, y->table);
}

static void sort_partitions(file_ledger *ledger)
{
    vec_sort(&ledger->partitions, compare_partitions);
    ledger->sorted_partitions = ledger->partitions.count;
}

static uint32_t find_partition(const file_ledger *ledger, int64_t id)
{
    size_t begun = 0;
    for (size_t end = ledger->sorted_partitions; begun < end;) {
        size_t middle = begun + (end - begun) / 2;
        if (ledger->partitions.items[middle].first_id <= id)
            begun = middle + 1;
        else
            end = middle;
    }
    const partition_run *run = begun ? &ledger->partitions.items[begun - 1] : NULL;
    return run && (uint64_t)id - (uint64_t)run->first_id < run->count ? run->table : NO_ROW;
}

uint32_t ledger_owner(file_ledger *ledger, int64_t physical_id)
{
    backup_table_list tables = backup_table_rows(ledger->c);
    for (uint32_t row = ledger->first_table + ledger->indexed_count; ledger->indexed_count < ledger->table_count;
         row++, ledger->indexed_count++)
        if (find_table(ledger, tables.items[row].id) == NO_ROW)
            hash_index_add(&ledger->table_by_id, hash_number((uint64_t)tables.items[row].id), row);
    uint32_t owner = find_table(ledger, physical_id);
    return owner != NO_ROW ? owner : find_partition(ledger, physical_id);
}

static bool credit_owner(file_ledger *ledger, const file_run *run)
{
    uint32_t owner = ledger_owner(ledger, run->physical_id);
    if (owner == NO_ROW)
        return false;
    backup_table_row *table = backup_table_edit(ledger->c, owner);
    table->file_count += run->count;
    table->size += run->size;
    if (table->has_checksum) {
        checksum_balance *balance = &ledger->balances.items[owner - ledger->first_table];
        balance->crc64xor ^= run->totals.crc64xor;
        balance->counts -= fold_counts(run->totals);
    }
    return true;
}

void ledger_add_file(file_ledger *ledger, const meta_file *file)
{
    if (ledger->partitions.count > 2 * ledger->sorted_partitions)
        sort_partitions(ledger);
    if (credit_owner(ledger, &(file_run){file->physical_id, file->size, file->totals, 1}))
        return;
    if (!ledger->waiting.count || ledger->waiting.items[ledger->waiting.count - 1].physical_id != file->physical_id)
        vec_push(&ledger->waiting)->physical_id = file->physical_id;
    file_run *run = &ledger->waiting.items[ledger->waiting.count - 1];
    *run =
        (file_run){run->physical_id, run->size + file->size, kv_totals_add(run->totals, file->totals), run->count + 1};
}

uint64_t ledger_settle(file_ledger *ledger)
{
    uint64_t unowned = 0;
    if (ledger->partitions.count > ledger->sorted_partitions)
        sort_partitions(ledger);
    FOR_EACH(run, ledger->waiting)
        unowned += credit_owner(ledger, run) ? 0 : run->count;
    vec_free(&ledger->waiting);
    for (size_t i = 0; i < ledger->balances.count; i++) {
        const checksum_balance *balance = &ledger->balances.items[i];
        backup_table_edit(ledger->c, ledger->first_table + i)->checksum_differs = balance->crc64xor || balance->counts;
    }
    return unowned;
}

void ledger_free(file_ledger *ledger)
{
    hash_index_free(&ledger->table_by_id);
    vec_free(&ledger->partitions);
    ledger->sorted_partitions = 0;
    vec_free(&ledger->balances);
    vec_free(&ledger->waiting);
}
