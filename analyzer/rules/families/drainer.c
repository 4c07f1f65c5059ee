/* Where a drainer stops, by a replay of history or by its own log, and what led there. */
#include "analyzer/model/drainer.h"
#include "analyzer/model/drainer_log.h"
#include "analyzer/model/existing.h"
#include "analyzer/model/restore_log.h"
#include "analyzer/rules/citation.h"
#include "analyzer/rules/drainer/recovery.h"
#include "analyzer/rules/family.h"

#include <inttypes.h>

#define RULE "drainer-replay-fails"

/* One stop, from either source or both. */
typedef struct {
    drainer_halt halt;
    table_ref object;
    const char *error;
    const replay_stop *replayed;
    const drainer_log *log;
    int64_t lost_by_job; /* 0 if unknown */
    bool is_lost;        /* else no input says why the drainer does not know it */
} account;

static void name_by_id(const case_model *c, account *a)
{
    const history_audit *audit = history_audit_of(c);
    if (!a->object.id)
        return;
    FOR_EACH(table, existing_of(c, CLUSTER_RESTORED)->tables)
        if ((*table)->id == a->object.id)
            a->object = (table_ref){(*table)->db ? (*table)->db : a->object.db, (*table)->name, a->object.id};
    for (size_t i = 0; audit && i < audit->missing.count; i++) {
        const missing_create *missing = &audit->missing.items[i];
        if (missing->object.id == a->object.id) {
            a->object = missing->object;
            a->is_lost = missing->kind != MISSING_UNDER_NEW_ID;
            a->halt.cause = a->is_lost ? STOP_LOST_OBJECT : STOP_UNSEEN_TABLE;
        }
    }
}

static void find_the_job_that_lost(const case_model *c, account *a)
{
    const history_audit *audit = history_audit_of(c);
    const logged_job *held = job_that_held(c, a->object);
    const job_row *cancelled = audit ? audit_job_that_lost(c, audit, a->object) : NULL;
    /* Rows without errors mislead the fit of the split, which takes BR's later half for the batch. */
    bool has_errors = !cancelled || (held && held->latest) || job_shows(c, cancelled, FIELD_BINLOG);
    if (held && has_errors && held->fate != FATE_ROLLED_BACK) {
        a->lost_by_job = held->id;
        for (uint32_t i = 0; i < held->held_count && !a->object.name; i++)
            if (held->held[i].id == a->object.id)
                a->object = held->held[i];
    } else if (cancelled) {
        a->lost_by_job = cancelled->id;
    }
    a->is_lost |= a->lost_by_job != 0;
}

static account account_of_replay(const replay_stop *stop)
{
    return (account){{stop->job->id, stop->job->type, stop->cause},
                     stop->object,
                     stop->error,
                     stop,
                     .is_lost = stop->cause == STOP_LOST_OBJECT};
}

static account account_of_log(const case_model *c, const drainer_log *log)
{
    const log_record_row *record = log->replay_failure;
    account a = {{log_record_number(c, record, "job"), (job_type)log_record_number(c, record, "job_type")},
                 {log_record_text(c, record, "db"), log_record_text(c, record, "table")},
                 log_record_text(c, record, "replay_error"),
                 .log = log};
    a.halt.has_stopped = true;
    static const char *const id_keys[] = {"missing_table", "missing_schema", "table_id"};
    for (size_t i = 0; i < COUNT_OF(id_keys) && !a.object.id; i++)
        a.object.id = log_record_number(c, record, id_keys[i]);

    if (slice_contains(slice_of(a.error), "sql miss"))
        a.halt.cause = STOP_NO_QUERY;
    else if (slice_contains(slice_of(a.error), "already exists"))
        a.halt.cause = STOP_CREATED_TWICE;
    else if (a.object.id > LARGEST_GLOBAL_ID)
        a.halt.cause = STOP_SYSTEM_TABLE;
    else if (!a.object.id)
        a.halt.cause = STOP_NO_TABLE;
    return a;
}

static const char *object_text(table_ref object, bool is_database, arena *memory)
{
    buf text = {0};
    buf_put_text(&text, is_database ? "database " : "table ");
    if (object.db && (object.name || is_database))
        buf_printf(&text, "%s%s", object.db, object.name ? "." : " ");
    if (object.name)
        buf_printf(&text, "%s ", object.name);
    if (object.id)
        buf_printf(&text, object.name || (object.db && is_database) ? "(id %" PRId64 ")" : "id %" PRId64, object.id);
    text.len = slice_trim(buf_slice(&text)).len;
    return buf_finish(&text, memory);
}

static bool concerns_database(const case_model *c, const account *a)
{
    return a->replayed ? !a->object.name && a->object.id == a->replayed->job->schema_id
                       : log_record_text(c, a->log->replay_failure, "missing_schema") != NULL;
}

static const char *explanation(const case_model *c, const account *a, arena *memory)
{
    const char *object = object_text(a->object, concerns_database(c, a), memory);
    switch (a->halt.cause) {
    case STOP_NO_QUERY:
        return "The job has no query text";
    case STOP_NO_TABLE:
        return "It expects a table definition that this type of job does not give it";
    case STOP_CREATED_TWICE:
        return arena_printf(memory, "It already knows %s", object);
    case STOP_SYSTEM_TABLE:
        return arena_printf(memory, "TiDB makes %s for itself, with no create job; no restore is involved", object);
    case STOP_UNSEEN_TABLE:
        if (a->replayed && a->replayed->earlier)
            return arena_printf(memory, "It lost track of %s at job %" PRId64 " (%s)", object, a->replayed->earlier->id,
                                job_type_name(a->replayed->earlier->type));
        return arena_printf(memory, "It has lost track of %s", object);
    case STOP_LOST_OBJECT:
        break;
    }
    if (a->lost_by_job)
        return arena_printf(memory,
                            "It does not know %s, which was created by job %" PRId64 ", and that job is cancelled",
                            object, a->lost_by_job);
    return arena_printf(memory, "It does not know %s%s", object, a->is_lost ? ", which no successful job created" : "");
}

static void cite_job_by_id(const case_model *c, finding *f, int64_t id)
{
    cite_job(c, f, history_find(history_of(c, CLUSTER_RESTORED), id));
    FOR_EACH(logged, restore_log_of(c)->jobs)
        if (logged->id == id)
            cite_record(f, logged->too_large);
}

/* What the drainer prints, less the job's times and its dump of the schema. */
static const char *printed_error(const account *a, arena *memory)
{
    if (!a->replayed)
        return a->error;
    const job_row *job = a->replayed->job;
    const char *text =
        arena_printf(memory, "ID:%" PRId64 ", Type:%s, State:%s, ..., SchemaID:%" PRId64 ", TableID:%" PRId64 ", ...",
                     job->id, job_type_name(job->type), job_state_name(job->state), job->schema_id, job->table_id);
    return arena_printf(memory, "handle ddl job %s failed, the schema info: {...}: %s%s", text, a->replayed->error,
                        a->halt.cause == STOP_NO_QUERY ? text : "");
}

static void add_details(const case_model *c, const account *a, finding *f)
{
    if (a->halt.job_id)
        finding_job(f, a->halt.job_id);
    /* A database with no table's name would read as the database itself. */
    bool is_database = concerns_database(c, a);
    if (is_database ? a->object.db != NULL : a->object.id || a->object.name)
        finding_table(f, is_database || a->object.name ? a->object.db : NULL, a->object.name, a->object.id);
    json_put_text(finding_data(f, "error"), NULL, printed_error(a, f->memory));
    json_put_text(finding_data(f, "job_type"), NULL, a->halt.job_id ? job_type_name(a->halt.type) : NULL);
    json_put_known_int(finding_data(f, "lost_by_job"), NULL, a->lost_by_job);
    int64_t schema_id = a->replayed ? a->replayed->job->schema_id : 0;
    if (a->log) {
        const log_record_row *record = a->log->replay_failure;
        cite_record(f, record);
        int64_t missing = log_record_number(c, record, "missing_schema");
        schema_id = schema_id ? schema_id : missing ? missing : log_record_number(c, record, "schema_id");
        if (missing && a->log->old_job && log_record_number(c, a->log->old_job, "schema_id") == missing) {
            cite_record(f, a->log->old_job);
            json_put_int(finding_data(f, "created_by_job"), NULL, log_record_number(c, a->log->old_job, "job"));
        }
    }
    json_put_known_int(finding_data(f, "schema_id"), NULL, schema_id);
    cite_job_by_id(c, f, a->halt.job_id);
    cite_job_by_id(c, f, a->lost_by_job);
    if (a->replayed && a->replayed->earlier)
        cite_job_by_id(c, f, a->replayed->earlier->id);
}

static void report_stop(const case_model *c, account a, result *out)
{
    if (a.halt.cause == STOP_LOST_OBJECT && !a.replayed)
        name_by_id(c, &a);
    if (a.halt.cause == STOP_LOST_OBJECT)
        find_the_job_that_lost(c, &a);

    bool is_past = a.log && a.log->has_recovered;
    bool is_sure = a.log || a.is_lost;
    severity level = is_past                                                ? SEV_NOTE
                     : is_sure || c->settings.drainer_use == DRAINER_IN_USE ? SEV_ERROR
                                                                            : SEV_WARNING;
    certainty sureness = a.log                                                ? CERTAINTY_OBSERVED
                         : is_sure || !c->settings.drainer_release_is_unknown ? CERTAINTY_CERTAIN
                                                                              : CERTAINTY_POSSIBLE;
    bool may_be_earlier = !a.log && !audit_is_complete(history_audit_of(c));
    bool is_at_job = !a.log || log_record_text(c, a.log->replay_failure, "job");
    const char *place = is_at_job ? arena_printf(&out->memory, " at job %" PRId64 " (%s)%s", a.halt.job_id,
                                                 job_type_name(a.halt.type), may_be_earlier ? ", if not earlier," : "")
                                  : "";
    finding *f = finding_add(out, RULE, level, sureness, "%s%s%s%s%s. %s.",
                             a.log ? "The drainer stopped" : "A drainer stops", place, a.error ? " with \"" : "",
                             a.error ? a.error : "", a.error ? "\"" : "", explanation(c, &a, &out->memory));
    f->cause = arena_printf(f->memory, "%" PRId64, a.object.id ? a.object.id : a.halt.job_id);
    add_details(c, &a, f);
    if (is_past)
        finding_advise(f, "Nothing to do: it has since been restarted, and has moved on.");
    else
        recovery_advise(c, f, a.halt);
    drainer_rely_on(out);
}

static void report_other_end(const case_model *c, const drainer_log *log, result *out)
{
    const log_record_row *failure = log->has_recovered || log->replay_failure ? NULL : log->other_failure;
    const log_record_row *record = failure ? failure : log->downstream_error ? log->downstream_error : log->signal;
    if (!record || (log->replay_failure && !log->has_recovered))
        return;
    bool is_signal = record == log->signal;
    const char *cause = log_record_text(c, record, is_signal ? "signal" : "error");
    finding *f = finding_add(out, "drainer-stopped",
                             failure     ? SEV_ERROR
                             : is_signal ? SEV_NOTE
                                         : SEV_WARNING,
                             CERTAINTY_OBSERVED, "%s: %s.",
                             failure     ? "The drainer stopped, for a reason other than DDL history"
                             : is_signal ? "The drainer was stopped by a signal"
                                         : "A statement that the drainer sent failed downstream",
                             cause ? cause : "the log does not say more");
    f->cause = record->kind;
    cite_record(f, record);
    json_put_text(finding_data(f, is_signal ? "signal" : "error"), NULL, cause);
    const char *sql = log->downstream_error ? log_record_text(c, log->downstream_error, "sql") : NULL;
    uint64_t commit_ts =
        sql && log->ddl && log_record_text(c, log->ddl, "sql") == sql ? log_record_tso(c, log->ddl, "ts") : 0;
    if (!commit_ts) {
        finding_advise(f, is_signal ? "Start it again if that was not meant." : "Fix that cause, and start it again.");
        return;
    }
    cite_record(f, log->ddl);
    json_put_big(finding_data(f, "commit_ts"), NULL, commit_ts);
    finding_advise(f, "Make the change downstream by hand, then skip the DDL. Under [syncer] in drainer.toml:");
    finding_command(f, "ignore-txn-commit-ts = [%" PRIu64 "]", commit_ts);
}

static void settle_check(const case_model *c, const history_audit *audit, result *out)
{
    if (c->settings.drainer_use == DRAINER_NONE)
        check_rule_out(out, RULE, "applies only with a drainer");
    else if (audit && audit_is_complete(audit))
        check_ran(out, RULE);
    else if (audit)
        check_leave_uncleared(out, RULE, "needs the whole DDL history (brlint facts-sql)");
    if (audit)
        drainer_rely_on(out);
}

static void check_drainer(const case_model *c, result *out)
{
    const history_audit *audit = history_audit_of(c);
    const replay_stop *stop = audit && audit->stop.job && c->settings.drainer_use != DRAINER_NONE ? &audit->stop : NULL;
    settle_check(c, audit, out);
    bool is_stop_logged = false;
    const drainer_logs *logs = drainer_logs_of(c);
    if (logs)
        check_ran(out, "drainer-stopped");
    for (const drainer_log *log = logs ? logs->items : NULL; log && log < logs->items + logs->count; log++) {
        report_other_end(c, log, out);
        if (!log->replay_failure)
            continue;
        account logged = account_of_log(c, log);
        if (stop && !log->has_recovered &&
            (logged.halt.job_id ? logged.halt.job_id == stop->job->id : logged.object.id == stop->object.id)) {
            const char *error = logged.halt.job_id ? stop->error : logged.error;
            logged = account_of_replay(stop);
            logged.error = error;
            logged.log = log;
            logged.halt.has_stopped = is_stop_logged = true;
        }
        report_stop(c, logged, out);
    }
    if (stop && !is_stop_logged)
        report_stop(c, account_of_replay(stop), out);
}

const rule_family drainer_family = {
    .rules =
        (const rule[]){
            {RULE, "drainer", COST_SILENT_HARM, NEEDS_HISTORY},
            {"drainer-stopped", "drainer", COST_FAILS_LATE, "the drainer's log"},
            {0},
        },
    .check = check_drainer,
};
