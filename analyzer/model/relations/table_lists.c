#include "analyzer/model/relations/table_lists.h"

static const char *const subject_names[] = {[LIST_OF_TABLES] = "tables", [LIST_OF_DATABASES] = "databases"};
static const char *const kind_names[] = {[LISTED_KIND_UNKNOWN] = "unknown",
                                         [LISTED_TABLE] = "table",
                                         [LISTED_VIEW] = "view",
                                         [LISTED_SEQUENCE] = "sequence"};
static const char *const key_names[] = {[KEY_UNKNOWN] = "unknown",
                                        [KEY_NONCLUSTERED] = "nonclustered",
                                        [KEY_CLUSTERED] = "clustered",
                                        [KEY_INTEGER_HANDLE] = "integer-handle",
                                        [KEY_COMMON_HANDLE] = "common-handle"};

#define ROW table_listing_row
const relation table_listing_relation = {
    "table_listings",
    "One list of a cluster's tables or databases",
    sizeof(ROW),
    (const column[]){
        LOCATION_COLUMNS(at),
        ENUM_COLUMN("subject", subject, subject_names),
        TEXT_COLUMN("db_name", db),
        NUMBER_COLUMN("count", count),
        NUMBER_COLUMN("spans_all", spans_all),
        NUMBER_COLUMN("is_filtered", is_filtered),
        NUMBER_COLUMN("is_flawed", is_flawed),
        {0},
    },
};
#undef ROW

#define ROW listed_table_row
const relation listed_table_relation = {
    "listed_tables",
    "A table in such a list",
    sizeof(ROW),
    (const column[]){
        TEXT_COLUMN("db_name", db),
        TEXT_COLUMN("name", name),
        NUMBER_COLUMN("id", id),
        ENUM_COLUMN("kind", kind, kind_names),
        ENUM_COLUMN("primary_key", key, key_names),
        LOCATION_COLUMNS(at),
        REFERENCE_COLUMN("listing", listing, table_listing_relation),
        {0},
    },
};
#undef ROW

#define ROW listed_database_row
const relation listed_database_relation = {
    "listed_databases",
    "A database in such a list",
    sizeof(ROW),
    (const column[]){
        TEXT_COLUMN("name", name),
        NUMBER_COLUMN("id", id),
        LOCATION_COLUMNS(at),
        REFERENCE_COLUMN("listing", listing, table_listing_relation),
        {0},
    },
};
#undef ROW

const relation *const table_lists_relations[] = {&table_listing_relation, &listed_table_relation,
                                                 &listed_database_relation, NULL};

bool database_is_in_memory(slice name)
{
    return slice_is_nocase(name, "information_schema") || slice_is_nocase(name, "performance_schema") ||
           slice_is_nocase(name, "metrics_schema") || slice_is_nocase(name, "inspection_schema");
}
