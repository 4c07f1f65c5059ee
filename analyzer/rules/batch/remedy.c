#include "analyzer/rules/batch/remedy.h"

#include "analyzer/model/backup_selection.h"
#include "formats/base/quote.h"

#include <inttypes.h>

/* TiKV's default raft-entry-max-size. */
enum { RAFT_ENTRY_BYTES = 8 << 20 };

static void advise_batch_size(const restore_forecast *forecast, finding *f)
{
    finding_advise(
        f, "Add this to the br restore command. It is safe in every order, and changes nothing in the cluster:");
    finding_command(f, "--ddl-batch-size=%" PRId64, forecast->safe_batch_size);
}

static void advise_leaving_out(const case_model *c, const restore_forecast *forecast, finding *f)
{
    const backup_table_row *table = backup_table_at(c, forecast->largest_table);
    const char *name = quote_sql_table(f->memory, backup_table_database(c, table)->name, table->name);
    filter_origin origin = backup_selection_of(c)->origin;

    finding_advise(
        f,
        "No batch size is safe, since the definition of %s is too large by itself. Shorten it at the source and "
        "back up again, or leave the table out of the restore and copy it by other means%s",
        name, origin == FILTER_NAMES ? "." : ":");
    if (origin != FILTER_NAMES)
        finding_command(f, "%s-f %s", origin == FILTER_DEFAULT ? "-f '*.*' -f '!mysql.*' -f '!sys.*' " : "",
                        quote_shell(f->memory, arena_printf(f->memory, "!%s", name)));
}

static void advise_limit(const restore_forecast *forecast, finding *f)
{
    finding_advise(f, "Or set this under [performance] on every TiDB server, and restart them before the restore%s:",
                   forecast->sufficient_limit > RAFT_ENTRY_BYTES
                       ? ". Raise raftstore.raft-entry-max-size on every TiKV above it too"
                       : "");
    finding_command(f, "txn-entry-size-limit = %" PRId64, forecast->sufficient_limit);
}

static void advise_upgrade(const case_model *c, behaviour fault, finding *f)
{
    short_text fixed = release_text(release_next_change(c->settings.target, fault));
    finding_advise(f, "Or upgrade the target to %s first, which has the fix; check again with --target %s.", fixed.text,
                   fixed.text);
}

void batch_advise(const case_model *c, const restore_forecast *forecast, batch_event event, finding *f)
{
    if (event == BATCH_SPLITS || event == BATCH_CANCELLED_JOB) {
        if (forecast->safe_batch_size > 0)
            finding_advise(f, "Harmless in itself. --ddl-batch-size=%" PRId64 " avoids it.", forecast->safe_batch_size);
        else
            finding_advise(f, "Harmless in itself.");
        return;
    }

    if (forecast->safe_batch_size > 0)
        advise_batch_size(forecast, f);
    else
        advise_leaving_out(c, forecast, f);
    if (forecast->sufficient_limit > forecast->update_limit)
        advise_limit(forecast, f);
    /* No release can create a table that is too large by itself. */
    if (forecast->safe_batch_size == 0)
        return;
    if (event == BATCH_LOSES_HISTORY && forecast->events[BATCH_FAILS].chance == CHANCE_RULED_OUT)
        advise_upgrade(c, OWNER_COMMITS_CANCELLED_TABLES, f);
    if (event == BATCH_HANGS)
        advise_upgrade(c, OWNER_BLOCKS_AFTER_CANCEL, f);
}

void batch_advise_on_headroom(const restore_forecast *forecast, double factor, finding *f)
{
    uint32_t smaller = factor > 0 ? (uint32_t)(forecast->heaviest.batch.count * factor) : 0;

    if (smaller)
        finding_advise(
            f, "Restore in smaller batches, of about %" PRIu32 " tables, and give the same --ddl-batch-size here.",
            smaller);
    else
        finding_advise(f,
                       "Shorten the largest table definitions: their columns, partitions, comments and expressions.");
}
