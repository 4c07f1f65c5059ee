#include "analyzer/sim/rebuild/fate.h"

#include "analyzer/model/relations/claims.h"
#include "analyzer/sim/rebuild/history_jobs.h"

static release release_spelt(const char *text)
{
    release parsed = {0};
    return release_parse(slice_of(text), &parsed) ? parsed : (release){0};
}

/* The last banner before the job, by preference in the file of the owner's own line; or else the first after it. */
static const log_record_row *banner_for(const log_record_order *banners, const logged_job *job)
{
    const log_record_row *found = NULL;
    uint32_t owner_file = job->too_large ? job->too_large->at.input : NO_ROW;
    FOR_EACH(next, *banners) {
        const log_record_row *banner = *next;
        if (found && banner->when > job->first_seen)
            break;
        if (!found || found->at.input != owner_file || banner->at.input == owner_file)
            found = banner;
    }
    return found;
}

static void find_owner(const case_model *c, const restore_log *log, const log_record_order *banners, logged_job *job)
{
    const claim_row *target = claim_best(c, "target");
    const log_record_row *banner = banner_for(banners, job);
    /* BR starts a DDL worker of its own, which can be elected. */
    bool br_was_owner = job->too_large && text_equal(job->too_large->component, "br") && job->run != NO_ROW &&
                        job->too_large->at.input == log->runs.items[job->run].records.items[0]->at.input;
    if (target && target->rank == CLAIM_OPTION) {
        job->owner = c->settings.target;
    } else if (br_was_owner && !banner) {
        job->owner = release_spelt(log->runs.items[job->run].release);
    } else if (banner) {
        job->owner = release_spelt(log_record_text(c, banner, "release"));
        job->owner_is_later = banner->when > job->first_seen;
    } else if (!c->settings.target_is_assumed) {
        job->owner = c->settings.target;
        job->owner_is_later = true;
    }
}

void fate_find_owners(const case_model *c, restore_log *log)
{
    log_record_order banners = {0};
    FOR_EACH(record, log->tidb_records)
        if ((*record)->starts_process && release_is_known(release_spelt(log_record_text(c, *record, "release"))))
            *vec_push(&banners) = *record;
    FOR_EACH(job, log->jobs)
        if (job->outcome == LOGGED_TOO_LARGE || job->outcome == LOGGED_FAILED)
            find_owner(c, log, &banners, job);
    vec_free(&banners);
}

static void settle(logged_job *job, table_fate fate, const char *basis)
{
    job->fate = fate;
    job->fate_basis = basis;
}

static void decide(case_model *c, const restore_log *log, logged_job *job)
{
    const char *owner = arena_printf(&c->memory, "%s", release_text(job->owner).text);
    bool must_exist =
        job->conduct == CONDUCT_COMMITTED || (job->run != NO_ROW && log->runs.items[job->run].ending == RUN_SUCCEEDED);
    bool is_doubtful = job->owner_is_later && job->conduct == CONDUCT_COMMITTED;

    if (release_has(job->owner, OWNER_COMMITS_CANCELLED_TABLES) &&
        !(job->owner_is_later && job->conduct == CONDUCT_ROLLED_BACK))
        settle(job, FATE_LOST, arena_printf(&c->memory, "TiDB %s commits the tables of such a job", owner));
    else if (job->conduct == CONDUCT_ROLLED_BACK && (!release_is_known(job->owner) || job->owner_is_later))
        settle(job, FATE_ROLLED_BACK, "later jobs of the restore created its tables");
    else if (release_is_known(job->owner) && !is_doubtful)
        settle(job, FATE_ROLLED_BACK, arena_printf(&c->memory, "TiDB %s rolls the tables of such a job back", owner));
    else
        history_decides_fate(c, job, must_exist);
    if (job->fate == FATE_NONE && is_doubtful)
        settle(job, FATE_UNKNOWN,
               arena_printf(&c->memory,
                            "TiDB is %s now, but the jobs that followed found the tables to exist, as they do under an "
                            "older release",
                            owner));
    else if (job->fate == FATE_NONE)
        settle(job, FATE_UNKNOWN, "neither the DDL owner's release nor the history is known");
}

void fate_decide(case_model *c, restore_log *log)
{
    FOR_EACH(job, log->jobs)
        if (job->outcome == LOGGED_TOO_LARGE && job_type_creates_tables(job->type))
            decide(c, log, job);
}
