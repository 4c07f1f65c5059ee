/* Audits the restored cluster's history, and tells its notable jobs. */
#include "analyzer/model/relations/story.h"
#include "analyzer/sim/analysis.h"
#include "analyzer/sim/drainer/auditor.h"

#include <inttypes.h>

/* Beyond these a story could not be read, and would outgrow the history. */
enum { MOST_PLAIN_EVENTS = 2000, MOST_CANCELLED_EVENTS = 20000 };

static void tell_job(case_model *c, const history_audit *audit, const job_row *job, event_tone tone, const char *sequel)
{
    event_row event = {job_end_time(&audit->extent, job), .component = "history", .tone = tone, .job_id = job->id,
                       .at = job->at};
    event.kind = job_state_failed(job->state)     ? "job-cancelled"
                 : job->type == JOB_CREATE_TABLES ? "tables-created"
                                                  : "job";
    story_add(c, event, "job %" PRId64 " (%s%s%.*s%s%.*s) is %s%s", job->id, job_type_name(job->type),
              job->db ? ", " : "", SLICE_ARG(slice_of(job->db)), job->db && job->table ? "." : "",
              SLICE_ARG(slice_of(job->db ? job->table : NULL)), job_state_name(job->state), sequel);
}

static void tell(case_model *c, const history_audit *audit)
{
    static const char *const sequels[] = {[HARM_NONE] = ", with no harm",
                                          [HARM_POSSIBLE] = "; its tables may exist all the same",
                                          [HARM_SHOWN] = ", but its tables exist"};
    for (size_t i = 0; i < MIN_OF(audit->cancelled.count, (size_t)MOST_CANCELLED_EVENTS); i++) {
        const cancelled_create *cancelled = &audit->cancelled.items[i];
        tell_job(c, audit, cancelled->job, cancelled->harm ? TONE_ERROR : TONE_WARNING, sequels[cancelled->harm]);
    }
    const job_pointers *jobs = &history_of(c, CLUSTER_RESTORED)->jobs;
    const job_row *stop = c->settings.drainer_use == DRAINER_NONE ? NULL : audit->stop.job;
    for (size_t i = jobs->count - MIN_OF(jobs->count, (size_t)MOST_PLAIN_EVENTS); i < jobs->count; i++) {
        const job_row *job = jobs->items[i];
        bool is_told = job == stop || (job_state_failed(job->state) && job_type_creates_tables(job->type));
        if (!is_told && !database_is_system(job->db))
            tell_job(c, audit, job, job_state_failed(job->state) ? TONE_WARNING : TONE_PLAIN, "");
    }
    if (stop)
        tell_job(c, audit, stop, TONE_ERROR, arena_printf(&c->memory, "; a drainer stops here: %s", audit->stop.error));
}

static status audit_history(case_model *c, error *err)
{
    (void)err;
    auditor a = {c, .history = history_of(c, CLUSTER_RESTORED)};
    if (!a.history->exports.count)
        return ST_OK;
    a.audit = ARENA_NEW(&c->memory, history_audit);
    a.audit->extent = history_extent_of(c, CLUSTER_RESTORED);
    case_attach(c, &history_audit_kind, a.audit);
    a.replay.drainer = c->settings.drainer_use == DRAINER_NONE ? RELEASE_MASTER : c->settings.drainer;
    a.replay.snapshot = drainer_snapshot_of(c);

    if (a.audit->extent.newest) {
        cancelled_survey(&a);
        lineage_follow(&a);
        missing_find(&a);
        cancelled_judge(&a);
    }
    catalog_free(&a.known);
    id_map_free(&a.suspect_tables);
    id_map_free(&a.suspect_names);
    id_map_free(&a.blind_names);
    tell(c, a.audit);
    return ST_OK;
}

const analysis history_audit_analysis = {STAGE_REBUILD, audit_history};
