/* Parts BR's records into runs, and finds how each ended and why. */
#include "analyzer/model/restore_log.h"
#include "analyzer/sim/analysis.h"
#include "formats/base/memory.h"

/* How long after its summary BR may still write, and how soon after the console's first line the banner comes. */
#define AFTERMATH (60 * MICROS_PER_SECOND)
#define START_UP (5 * MICROS_PER_SECOND)

typedef struct {
    const case_model *c;
    restore_log *log;
    uint32_t *run_of_input; /* plus one */
    moment *input_ends;
} partition;

static bool is_summary(const log_record_row *record)
{
    return log_record_is(record, "br.succeeded") || log_record_is(record, "br.failed");
}

static bool is_last_word(const log_record_row *record)
{
    return log_record_is(record, "br.final-error") || log_record_is(record, "br.stray-error");
}

static bool is_on_console(const log_record_row *record)
{
    return !record->has_time || is_summary(record);
}

/* `restore point` prints a summary after its snapshot, and goes on. */
static bool is_interim_summary(const case_model *c, const restore_run *run, const log_record_row *summary)
{
    return log_record_is(summary, "br.succeeded") &&
           (text_equal(run->subcommand, "point") || run_last_record(run, "br.log-restore")) &&
           slice_starts_with_nocase(slice_of(log_record_text(c, summary, "task")), "full");
}

/* BR repeats its final error, so with only the errors given, another one is what shows another run. */
static bool is_of_a_later_run(const case_model *c, const log_record_row *final_error, const log_record_row *record)
{
    if (record->has_time && final_error->has_time && record->when - final_error->when > AFTERMATH)
        return true;
    return log_record_is(record, "br.final-error") && record->at.input == final_error->at.input &&
           (log_record_text(c, record, "rule") != log_record_text(c, final_error, "rule") ||
            log_record_text(c, record, "code") != log_record_text(c, final_error, "code"));
}

static bool has_room_for(const case_model *c, const restore_run *run, const log_record_row *record)
{
    /* The console's first line either has the run's starting time, or has taken that of its summary. */
    if (log_record_is(record, "br.console"))
        return !run->console && (!run->summary || record->when <= run->summary->when) &&
               (!log_record_number(c, record, "is-dated") || record->when - run->started <= START_UP);
    if (run->final_error && is_of_a_later_run(c, run->final_error, record))
        return false;
    if (!run->summary || (is_last_word(record) && log_record_is(run->summary, "br.failed") && !run->final_error))
        return true;
    if (is_summary(record))
        return !text_equal(log_record_text(c, record, "task"), log_record_text(c, run->summary, "task")) &&
               log_record_is(run->summary, "br.succeeded");
    return record->when - run->summary->when <= (is_last_word(record) ? AFTERMATH : START_UP);
}

static bool is_started_by(const restore_run *run, const log_record_row *banner)
{
    if (run->banner)
        return run->banner->when == banner->when && banner->has_time;
    bool has_only_console = !run->summary && !run->records.items[run->records.count - 1]->has_time;
    return has_only_console && run->started && banner->when - run->started <= START_UP;
}

/* A file with no banner goes on from one that has ended, rather than from one that another BR is still writing. */
static uint32_t run_continued_by(const partition *p, const log_record_row *record)
{
    enum { RUNS_LOOKED_BACK = 32 };
    uint32_t found = NO_ROW;
    for (size_t back = 1; back <= MIN_OF(p->log->runs.count, (size_t)RUNS_LOOKED_BACK); back++) {
        uint32_t number = (uint32_t)(p->log->runs.count - back);
        const restore_run *run = &p->log->runs.items[number];
        if (!has_room_for(p->c, run, record) || !run->started)
            continue;
        if (p->input_ends[run->records.items[run->records.count - 1]->at.input] <= record->when)
            return number;
        found = found == NO_ROW ? number : found;
    }
    return found;
}

static uint32_t run_for(const partition *p, const log_record_row *record)
{
    const restore_log *log = p->log;
    if (record->starts_process)
        return log->runs.count && is_started_by(&log->runs.items[log->runs.count - 1], record)
                   ? (uint32_t)log->runs.count - 1
                   : NO_ROW;
    uint32_t current = p->run_of_input[record->at.input] - 1;
    if (current != NO_ROW && has_room_for(p->c, &log->runs.items[current], record))
        return current;
    return run_continued_by(p, record);
}

static void read_command(const case_model *c, restore_run *run, const log_record_row *arguments)
{
    run->arguments = arguments;
    slice command = slice_of(log_record_text(c, arguments, "command"));
    size_t restore = slice_find(command, " restore ");
    if (restore != NOT_FOUND)
        run->subcommand = command.ptr + restore + strlen(" restore ");
    else if (command.len)
        run->is_restore = false;
}

static void add_record(const case_model *c, restore_run *run, const log_record_row *record)
{
    if (record->starts_process && run->banner)
        return;
    *vec_push(&run->records) = record;
    run->last_seen = MAX_OF(run->last_seen, record->until);
    if (record->starts_process)
        run->banner = record;
    if (log_record_text(c, record, "release"))
        run->release = log_record_text(c, record, "release");

    if (log_record_is(record, "br.console"))
        run->console = record;
    else if (log_record_is(record, "br.arguments"))
        read_command(c, run, record);
    else if (log_record_is(record, "br.final-error"))
        run->final_error = record;
    else if (log_record_is(record, "br.ids"))
        run->ids = record;
    else if (log_record_is(record, "br.table-created"))
        run->tables_created += (uint64_t)MAX_OF(log_record_number(c, record, "tables"), (int64_t)record->count);
    else if (is_summary(record) && !is_interim_summary(c, run, record))
        run->summary = record;

    bool is_other_summary =
        is_summary(record) && slice_find_nocase(slice_of(log_record_text(c, record, "task")), "restore") == NOT_FOUND;
    if (!run->subcommand && (is_other_summary || log_record_is(record, "br.other-task") ||
                             slice_starts_with(slice_of(log_record_text(c, record, "code")), "BR:Backup")))
        run->is_restore = false;
}

/* How well a record tells why the run failed; 0 if not at all. Of equals, the first counts. */
static int worth_as_cause(const case_model *c, const log_record_row *record)
{
    bool is_known = log_record_text(c, record, "rule");
    bool is_final = log_record_is(record, "br.final-error") || log_record_is(record, "br.failed");
    if (log_record_is(record, "br.signal"))
        return 4;
    if (!is_known && !log_record_text(c, record, "error"))
        return 0;
    if (log_record_number(c, record, "is-cancellation") && !is_known)
        return is_final ? 1 : 0;
    if (is_final)
        return is_known ? 9 : 6;
    if (log_record_is(record, "br.error"))
        return is_known ? 8 : 5;
    if (log_record_is(record, "br.stray-error"))
        return is_known ? 7 : 3;
    return log_record_is(record, "br.retry") ? 2 : 0;
}

static bool is_fatal(const log_record_row *record)
{
    return log_record_is(record, "br.error") || log_record_is(record, "br.failed") || is_last_word(record);
}

static void find_first_cause(const case_model *c, restore_run *run)
{
    int best = 0;
    const log_record_row *known_retry = NULL;
    FOR_EACH(next, run->records) {
        const log_record_row *record = *next;
        if (log_record_is(record, "br.fall-back")) {
            best = 0; /* what failed before is tried again, table by table */
            run->first_cause = NULL;
            run->ending = RUN_UNFINISHED;
        }
        if (is_fatal(record))
            run->ending = RUN_FAILED;
        if (!known_retry && log_record_is(record, "br.retry") && log_record_text(c, record, "rule"))
            known_retry = record;
        if (worth_as_cause(c, record) > best) {
            best = worth_as_cause(c, record);
            run->first_cause = record;
        }
    }
    /* A last error that is no more than "download sst failed", or a cancellation, is explained by its retries. */
    const log_record_row *cause = run->first_cause;
    if (known_retry && !log_record_is(cause, "br.signal") && !log_record_text(c, cause, "rule") &&
        (best <= 2 || text_equal(log_record_text(c, cause, "code"), log_record_text(c, known_retry, "code"))))
        run->first_cause = known_retry;
}

static bool lacks_its_head(const restore_run *run)
{
    bool has_more_than_ending = false;
    FOR_EACH(next, run->records) {
        const log_record_row *record = *next;
        if (record->starts_process || log_record_is(record, "br.arguments") || log_record_is(record, "br.metadata") ||
            log_record_is(record, "br.create-database") || log_record_is(record, "br.create-tables"))
            return false;
        has_more_than_ending |= !is_on_console(record) && !log_record_is(record, "br.nothing-selected");
    }
    return has_more_than_ending;
}

static void settle_ending(const case_model *c, restore_run *run)
{
    run->lacks_lines = lacks_its_head(run);
    if (run->summary && log_record_is(run->summary, "br.succeeded") && !run->final_error)
        run->ending = RUN_SUCCEEDED;
    else
        find_first_cause(c, run);
}

static status find_runs(case_model *c, error *err)
{
    (void)err;
    log_record_order records = log_records_in_order(c, "br.");
    size_t inputs = input_rows(c).count + 1;
    partition p = {c, restore_log_edit(c), NEW_ARRAY(uint32_t, inputs), NEW_ARRAY(moment, inputs)};
    FOR_EACH(record, records)
        p.input_ends[(*record)->at.input] = MAX_OF(p.input_ends[(*record)->at.input], (*record)->when);

    FOR_EACH(next, records) {
        const log_record_row *record = *next;
        uint32_t number = run_for(&p, record);
        if (number == NO_ROW && log_record_is(record, "br.stray-error"))
            continue;
        if (number == NO_ROW) {
            number = (uint32_t)p.log->runs.count;
            *vec_push(&p.log->runs) = (restore_run){.started = record->when, .is_restore = true};
        }
        p.run_of_input[record->at.input] = number + 1;
        add_record(c, &p.log->runs.items[number], record);
        if (log_record_is(record, "br.split"))
            *vec_push(&p.log->splits) = record;
    }
    FOR_EACH(run, p.log->runs)
        settle_ending(c, run);
    p.log->tidb_records = log_records_in_order(c, "tidb.");

    free(p.run_of_input);
    free(p.input_ends);
    vec_free(&records);
    return ST_OK;
}

const analysis restore_runs_analysis = {STAGE_INDEX, find_runs};
