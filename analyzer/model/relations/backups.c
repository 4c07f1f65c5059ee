#include "analyzer/model/relations/backups.h"

static const char *const kind_names[] = {"unknown", "full", "incremental", "raw", "txn", "log", "ebs"};
const char *const data_state_names[] = {"not-listed", "absent", "listed"};
static const char *const fault_names[] = {"root-unreadable", "root-damaged",   "part-missing",
                                          "part-damaged",    "record-damaged", "unfinished"};

const char *backup_kind_name(backup_kind kind)
{
    return kind_names[kind < COUNT_OF(kind_names) ? kind : BACKUP_UNKNOWN];
}

#define ROW backup_row
const relation backup_relation = {
    "backups",
    "A snapshot, raw, volume or log backup",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("input", input, input_relation),
        ENUM_COLUMN("kind", kind, kind_names),
        BIG_COLUMN("cluster_id", cluster_id),
        BIG_COLUMN("start_ts", start_ts),
        BIG_COLUMN("end_ts", end_ts),
        TEXT_COLUMN("cluster_version", cluster_version),
        TEXT_COLUMN("br_version", br_version),
        RELEASE_COLUMN("cluster_release", cluster_release),
        RELEASE_COLUMN("br_release", br_release),
        TEXT_COLUMN("new_collations", new_collations),
        TEXT_COLUMN("encryption", encryption),
        NUMBER_COLUMN("meta_version", meta_version),
        NUMBER_COLUMN("api_version", api_version),
        NUMBER_COLUMN("schema_version", schema_version),
        NUMBER_COLUMN("file_count", file_count),
        NUMBER_COLUMN("size", size),
        NUMBER_COLUMN("kvs", kvs),
        NUMBER_COLUMN("kv_bytes", kv_bytes),
        NUMBER_COLUMN("unowned_file_count", unowned_file_count),
        NUMBER_COLUMN("present_file_count", present_file_count),
        ENUM_COLUMN("data", data, data_state_names),
        NUMBER_COLUMN("is_whole", is_whole),
        NUMBER_COLUMN("is_decoded", is_decoded),
        NUMBER_COLUMN("key_was_given", key_was_given),
        NUMBER_COLUMN("has_backup_checkpoint", has_backup_checkpoint),
        NUMBER_COLUMN("has_restore_checkpoint", has_restore_checkpoint),
        {0},
    },
};
#undef ROW

#define ROW backup_damage_row
const relation backup_damage_relation = {
    "backup_damage",
    "A file of a backup's metadata that is missing or cannot be read",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("backup", backup, backup_relation),
        ENUM_COLUMN("fault", fault, fault_names),
        TEXT_COLUMN("file", file),
        TEXT_COLUMN("cause", cause),
        {0},
    },
};
#undef ROW

#define ROW backup_database_row
const relation backup_database_relation = {
    "backup_databases",
    "A database of a backup",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("backup", backup, backup_relation),
        TEXT_COLUMN("name", name),
        NUMBER_COLUMN("id", id),
        TEXT_COLUMN("charset", charset),
        TEXT_COLUMN("collation", collation),
        TEXT_COLUMN("policy", policy),
        NUMBER_COLUMN("table_count", table_count),
        NUMBER_COLUMN("is_system", is_system),
        {0},
    },
};
#undef ROW

#define ROW backup_table_row
#define MEASURE_COLUMN(type, field) NUMBER_COLUMN(#field, measure.field),
#define TRAIT_COLUMN(type, field) NUMBER_COLUMN(#field, traits.field),
const relation backup_table_relation = {
    "backup_tables",
    "A table, view or sequence of a backup",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("database", database, backup_database_relation),
        TEXT_COLUMN("name", name),
        NUMBER_COLUMN("id", id),
        NUMBER_COLUMN("file_count", file_count),
        NUMBER_COLUMN("size", size),
        NUMBER_COLUMN("has_statistics", has_statistics),
        NUMBER_COLUMN("has_checksum", has_checksum),
        NUMBER_COLUMN("checksum_differs", checksum_differs),
        TEXT_COLUMN("size_terms", measure.terms),
        TABLE_MEASURE_FIELDS(MEASURE_COLUMN) TABLE_TRAITS_FIELDS(TRAIT_COLUMN){0},
    },
};
#undef ROW

#define ROW backup_detail_row
const relation backup_detail_relation = {
    "backup_table_details",
    "Something that few tables have, such as a foreign key's parent or a placement policy",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("backup_table", table, backup_table_relation),
        NUMBER_COLUMN("kind", kind),
        TEXT_COLUMN("name", name),
        TEXT_COLUMN("text", text),
        BIG_COLUMN("number", number),
        {0},
    },
};
#undef ROW

#define ROW backup_column_row
const relation backup_column_relation = {
    "backup_system_columns",
    "A column of a system table in a backup",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("backup_table", table, backup_table_relation),
        TEXT_COLUMN("name", name),
        NUMBER_COLUMN("type", type),
        NUMBER_COLUMN("flags", flags),
        NUMBER_COLUMN("length", length),
        NUMBER_COLUMN("decimals", decimals),
        TEXT_COLUMN("charset", charset),
        TEXT_COLUMN("collation", collation),
        TEXT_COLUMN("members", members),
        {0},
    },
};
#undef ROW

#define ROW backup_policy_row
const relation backup_policy_relation = {
    "backup_policies",
    "A placement policy of a backup",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("backup", backup, backup_relation),
        TEXT_COLUMN("name", name),
        TEXT_COLUMN("primary_region", primary_region),
        TEXT_COLUMN("regions", regions),
        TEXT_COLUMN("schedule", schedule),
        TEXT_COLUMN("constraints", constraints),
        TEXT_COLUMN("leader_constraints", leader_constraints),
        TEXT_COLUMN("follower_constraints", follower_constraints),
        TEXT_COLUMN("learner_constraints", learner_constraints),
        TEXT_COLUMN("voter_constraints", voter_constraints),
        TEXT_COLUMN("survival_preferences", survival_preferences),
        NUMBER_COLUMN("voters", voters),
        NUMBER_COLUMN("followers", followers),
        NUMBER_COLUMN("learners", learners),
        {0},
    },
};
#undef ROW

#define ROW backup_job_row
const relation backup_job_relation = {
    "backup_jobs",
    "A DDL job of an incremental backup",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("backup", backup, backup_relation),
        NUMBER_COLUMN("id", id),
        NUMBER_COLUMN("type", type),
        NUMBER_COLUMN("database_id", database_id),
        NUMBER_COLUMN("table_id", table_id),
        TEXT_COLUMN("database_name", database),
        TEXT_COLUMN("table_name", table),
        TEXT_COLUMN("query", query),
        {0},
    },
};
#undef ROW

const relation *const backups_relations[] = {
    &backup_relation,        &backup_damage_relation, &backup_database_relation,
    &backup_table_relation,  &backup_detail_relation, &backup_column_relation,
    &backup_policy_relation, &backup_job_relation,    NULL,
};
