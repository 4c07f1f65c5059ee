#include "analyzer/model/relations/data_files.h"

#include <inttypes.h>

const char *const verify_level_names[LEVEL_COUNT] = {"size", "sha256", "rows"};
const char *const file_fault_names[FILE_FAULT_COUNT] = {"missing", "wrong-size",  "unreadable",
                                                        "corrupt", "unsupported", "table-differs"};
const char *const file_role_names[FILE_ROLE_COUNT] = {"data", "statistics", "unowned"};

void put_size_difference(buf *out, uint64_t recorded, uint64_t found)
{
    buf_printf(out, "%s, but the metadata says %s", human_count(found, "byte").text, human_number(recorded).text);
}

static void put_totals(buf *out, kv_totals totals)
{
    buf_printf(out, "%s, %s and crc64xor %" PRIu64, human_count(totals.kvs, "pair").text,
               human_count(totals.bytes, "byte").text, totals.crc64xor);
}

void put_totals_difference(buf *out, kv_totals recorded, kv_totals found)
{
    buf_put_text(out, "its rows give ");
    put_totals(out, found);
    buf_put_text(out, ", but the metadata says ");
    put_totals(out, recorded);
}

bad_file_row *bad_file_note(case_model *c, file_owner file, file_fault fault, const char *cause)
{
    bad_file_row row = {
        .backup = file.backup,
        .table = file.table,
        .verification = NO_ROW,
        .fault = fault,
        .role = file.is_statistics ? ROLE_STATISTICS : ROLE_DATA,
        .name = file.name ? case_intern(c, slice_of(file.name)) : NULL,
        .cause = case_excerpt(c, slice_of(cause)),
    };
    if (file.table != NO_ROW) {
        const backup_table_row *table = backup_table_at(c, file.table);
        row.database = backup_table_database(c, table)->name;
        row.table_name = table->name;
        row.table_id = table->id;
    } else if (!file.is_statistics && backup_is_snapshot(backup_at(c, file.backup)) &&
               backup_at(c, file.backup)->is_whole) {
        row.role = ROLE_UNOWNED;
    }
    bad_file_row *added = bad_file_add(c);
    *added = row;
    return added;
}

bad_file_row *bad_file_note_missing(case_model *c, file_owner file)
{
    return bad_file_note(c, file, FILE_MISSING, "missing");
}

bad_file_row *bad_file_note_size(case_model *c, file_owner file, uint64_t recorded, uint64_t found)
{
    buf cause = {0};
    put_size_difference(&cause, recorded, found);
    bad_file_row *row = bad_file_note(c, file, FILE_WRONG_SIZE, buf_text(&cause));
    buf_free(&cause);
    return row;
}

#define ROW verification_row
const relation verification_relation = {
    "verifications",
    "A run of `verify` over one backup, or over one shard of it",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("input", input, input_relation),
        REFERENCE_COLUMN("backup", backup, backup_relation),
        TEXT_COLUMN("path", path),
        TEXT_COLUMN("fingerprint", fingerprint),
        BIG_COLUMN("cluster_id", cluster_id),
        BIG_COLUMN("end_ts", end_ts),
        NUMBER_COLUMN("is_whole", is_whole),
        NUMBER_COLUMN("has_folder", has_folder),
        ENUM_COLUMN("level", level, verify_level_names),
        NUMBER_COLUMN("shard", shard),
        NUMBER_COLUMN("shard_count", shard_count),
        NUMBER_COLUMN("sample_per_million", sample),
        TEXT_COLUMN("filter_rules", filter),
        NUMBER_COLUMN("selects_a_table", selects_a_table),
        NUMBER_COLUMN("listed_files", listed_files),
        NUMBER_COLUMN("listed_bytes", listed_bytes),
        NUMBER_COLUMN("selected_files", selected_files),
        NUMBER_COLUMN("selected_bytes", selected_bytes),
        NUMBER_COLUMN("shard_files", shard_files),
        NUMBER_COLUMN("shard_bytes", shard_bytes),
        NUMBER_COLUMN("sampled_files", sampled_files),
        NUMBER_COLUMN("sampled_bytes", sampled_bytes),
        NUMBER_COLUMN("files_without_hash", files_without_hash),
        NUMBER_COLUMN("unreached_files", unreached_files),
        TEXT_COLUMN("unreached_cause", unreached_cause),
        BIG_COLUMN("crc64xor", rows.crc64xor),
        NUMBER_COLUMN("total_kvs", rows.kvs),
        NUMBER_COLUMN("total_bytes", rows.bytes),
        {0},
    },
};
#undef ROW

#define ROW bad_file_row
const relation bad_file_relation = {
    "bad_files",
    "A data or statistics file of a backup that is missing, damaged or unreadable",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("backup", backup, backup_relation),
        REFERENCE_COLUMN("backup_table", table, backup_table_relation),
        REFERENCE_COLUMN("verification", verification, verification_relation),
        ENUM_COLUMN("fault", fault, file_fault_names),
        ENUM_COLUMN("role", role, file_role_names),
        TEXT_COLUMN("name", name),
        TEXT_COLUMN("db", database),
        TEXT_COLUMN("table_name", table_name),
        NUMBER_COLUMN("table_id", table_id),
        TEXT_COLUMN("cause", cause),
        {0},
    },
};
#undef ROW

#define ROW stored_finding_row
const relation stored_finding_relation = {
    "stored_findings",
    "A finding in a stored result of `verify` that is not about a data file",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("input", input, input_relation),
        TEXT_COLUMN("rule", rule),
        TEXT_COLUMN("message", message),
        NUMBER_COLUMN("is_error", is_error),
        {0},
    },
};
#undef ROW

const relation *const data_files_relations[] = {&verification_relation, &bad_file_relation, &stored_finding_relation,
                                                NULL};
