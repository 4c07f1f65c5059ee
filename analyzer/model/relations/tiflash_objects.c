#include "analyzer/model/relations/tiflash_objects.h"

#define ROW tiflash_object_row
const relation tiflash_object_relation = {
    "tiflash_objects",
    "A database or table in a TiFlash node's metadata folder",
    sizeof(ROW),
    (const column[]){
        LOCATION_COLUMNS(at),
        TEXT_COLUMN("folder", folder),
        TEXT_COLUMN("name", name),
        NUMBER_COLUMN("database_id", database_id),
        NUMBER_COLUMN("table_id", table_id),
        BIG_COLUMN("tombstone", tombstone),
        {0},
    },
};
#undef ROW

const relation *const tiflash_objects_relations[] = {&tiflash_object_relation, NULL};
