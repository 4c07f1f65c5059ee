/* Adds a backup's data files to the tables that own them, whichever comes first. It keeps no row per file. */
#pragma once

#include "analyzer/model/relations/backups.h"

/* How a table's own totals differ from its files' so far; both are 0 once they agree. */
typedef struct {
    uint64_t crc64xor, counts;
} checksum_balance;

/* Files that follow each other and have one owner, who has not come yet. */
typedef struct {
    int64_t physical_id;
    uint64_t size;
    kv_totals totals;
    uint32_t count;
} file_run;

/* Partitions of one table whose ids follow each other, as most do. */
typedef struct {
    int64_t first_id;
    uint32_t count, table;
} partition_run;

/* Start with {c, first_table}. */
typedef struct {
    case_model *c;
    uint32_t first_table, table_count;
    uint32_t indexed_count; /* tables enter the index only when a file asks for its owner */
    hash_index table_by_id;
    VEC(partition_run) partitions;
    size_t sorted_partitions;       /* only these can be found; a file of a later one waits */
    VEC(checksum_balance) balances; /* by table, up to the last that has totals */
    VEC(file_run) waiting;
} file_ledger;

void ledger_add_table(file_ledger *ledger, uint32_t table, const table_digest *digest, kv_totals recorded);
void ledger_add_file(file_ledger *ledger, const meta_file *file);

/* The table that has this id, or a partition with it; NO_ROW if none. Complete after ledger_settle. */
uint32_t ledger_owner(file_ledger *ledger, int64_t physical_id);

/* Sets the tables' `checksum_differs`, and returns the number of files that no table owns. */
uint64_t ledger_settle(file_ledger *ledger);

void ledger_free(file_ledger *ledger);
