/* With nothing better to go by, a backup is taken to be restored into the release that it came from. */
#include "analyzer/model/backup_index.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/sim/analysis.h"

static status guess_target(case_model *c, error *err)
{
    (void)err;
    if (!backup_rows(c).count)
        return ST_OK;
    const backup_row *b = backup_at(c, restored_backup(c) == NO_ROW ? 0 : restored_backup(c));
    release own = release_is_known(b->cluster_release) ? b->cluster_release : b->br_release;
    if (release_is_known(own))
        claim_make(c, (claim_row){
                          "target", release_text(own).text, CLAIM_GUESS, "the backup's own release", {b->input, 0}, 0});
    return ST_OK;
}

const analysis backup_release_analysis = {STAGE_CLAIM, guess_target};
