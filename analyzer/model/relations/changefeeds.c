#include "analyzer/model/relations/changefeeds.h"

#define ROW changefeed_row
const relation changefeed_relation = {
    "changefeeds",
    "A TiCDC changefeed, as one input shows it",
    sizeof(ROW),
    (const column[]){
        LOCATION_COLUMNS(at),
        TEXT_COLUMN("namespace", space),
        TEXT_COLUMN("id", id),
        TEXT_COLUMN("state", state),
        TEXT_COLUMN("sink_uri", sink_uri),
        TEXT_COLUMN("read_timeout", read_timeout),
        TEXT_COLUMN("write_timeout", write_timeout),
        TEXT_COLUMN("ignore_txn_start_ts", skipped_start_ts),
        TEXT_COLUMN("error", error),
        BIG_COLUMN("start_ts", start_ts),
        BIG_COLUMN("checkpoint_ts", checkpoint_ts),
        NUMBER_COLUMN("error_time", error_time),
        {0},
    },
};
#undef ROW

const relation *const changefeeds_relations[] = {&changefeed_relation, NULL};
