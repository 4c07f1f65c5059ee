#include "analyzer/model/relations/drainer_checkpoints.h"

#define ROW drainer_checkpoint_row
const relation drainer_checkpoint_relation = {
    "drainer_checkpoints",
    "The newest checkpoint in a drainer's log or savepoint file",
    sizeof(ROW),
    (const column[]){LOCATION_COLUMNS(at), BIG_COLUMN("ts", ts), {0}},
};
#undef ROW

const relation *const drainer_checkpoints_relations[] = {&drainer_checkpoint_relation, NULL};

void drainer_checkpoint_note(case_model *c, location at, uint64_t ts)
{
    if (!ts || input_at(c, at.input)->is_downstream)
        return;
    size_t count = drainer_checkpoint_rows(c).count;
    bool is_same_input = count && drainer_checkpoint_at(c, count - 1)->at.input == at.input;
    drainer_checkpoint_row *row = is_same_input ? drainer_checkpoint_edit(c, count - 1) : drainer_checkpoint_add(c);
    if (ts > row->ts)
        *row = (drainer_checkpoint_row){at, ts};
}
