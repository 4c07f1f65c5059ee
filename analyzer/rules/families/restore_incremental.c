/* The DDL jobs of incremental backups that BR refuses or passes over. */
#include "analyzer/rules/restore/preview.h"
#include "formats/backup/table_filter.h"
#include "formats/history/job_kind.h"

#include <inttypes.h>

typedef struct {
    const backup_job_row *job;
    bool is_replayed;    /* BR reaches it from a selected table or database that still exists */
    bool is_short_lived; /* its table or database was created in the same period */
} job_verdict;

typedef VEC(job_verdict) job_verdicts;

static int newest_first(const void *a, const void *b)
{
    return COMPARE(((const job_verdict *)b)->job->id, ((const job_verdict *)a)->job->id);
}

static uint32_t selected_table(const preview *p, const backup_job_row *job)
{
    uint32_t row = backup_find_table(p->c, job->backup, slice_of(job->database), slice_of(job->table));
    return row != NO_ROW && p->selection->tables[row] ? row : NO_ROW;
}

static bool is_database_selected(const preview *p, const backup_job_row *job)
{
    uint32_t row = backup_find_database(p->c, job->backup, slice_of(job->database));
    return row != NO_ROW && p->selection->databases[row];
}

/* As BR does, follows each table back through the ids and names that it had. */
static void judge_jobs(const preview *p, const backup_row *b, job_verdict *verdicts, size_t count)
{
    id_map ids = {0};
    id_map names = {0};
    id_map created = {0};
    for (uint32_t row = b->first_table; row < b->first_table + b->table_count; row++)
        if (p->selection->tables[row])
            id_map_set(&ids, backup_table_at(p->c, row)->id, row);
    for (size_t i = 0; i < count; i++) {
        const backup_job_row *job = verdicts[i].job;
        if (job->type == JOB_CREATE_SCHEMA || job_type_creates_tables((job_type)job->type))
            id_map_set(&created, job->table ? job->table_id : job->database_id, 0);
    }

    sort_array(verdicts, count, sizeof *verdicts, newest_first);
    for (job_verdict *v = verdicts; v < verdicts + count; v++) {
        const backup_job_row *job = v->job;
        int64_t name = (int64_t)hash_pointers(job->database, job->table);
        v->is_short_lived = id_map_get(&created, job->table ? job->table_id : job->database_id) != NO_ROW;
        v->is_replayed = !job->table ? is_database_selected(p, job)
                                     : id_map_get(&ids, job->table_id) != NO_ROW ||
                                           id_map_get(&names, name) != NO_ROW || selected_table(p, job) != NO_ROW;
        if (job->table && v->is_replayed) {
            id_map_set(&ids, job->table_id, 0);
            id_map_set(&names, name, 0);
        }
    }
    id_map_free(&ids);
    id_map_free(&names);
    id_map_free(&created);
}

/* The jobs of every incremental backup, since a chain is restored as a whole. False if there is no such backup. */
static bool collect_jobs(preview *p, job_verdicts *verdicts)
{
    bool has_any = false;
    for (uint32_t row = 0; row < backup_rows(p->c).count; row++) {
        const backup_row *b = backup_at(p->c, row);
        if (b->kind != BACKUP_INCREMENTAL)
            continue;
        has_any = true;
        p->saw_partial_input |= !b->is_whole;
        size_t first = verdicts->count;
        FOR_EACH(job, backup_job_rows(p->c))
            if (job->backup == row && b->is_whole)
                vec_push(verdicts)->job = job;
        if (verdicts->count > first)
            judge_jobs(p, b, verdicts->items + first, verdicts->count - first);
    }
    return has_any;
}

static void list_job(const preview *p, finding *f, const backup_job_row *job)
{
    finding_job(f, job->id);
    finding_table(f, job->database, job->table, job->table_id);
    finding_evidence(f, (location){backup_at(p->c, job->backup)->input, 0}, "job %" PRId64 ", %s: %s", job->id,
                     job_type_name((job_type)job->type), job->query ? job->query : "no query text");
}

/* Otherwise the question is whether the backups are sound, and they are: the flag is a step of their restore. */
static bool is_about_one_restore(const preview *p)
{
    bool names_a_release = !p->c->settings.target_is_assumed || claim_best(p->c, "br");
    return p->plan.subcommand_is_given || (backup_rows(p->c).count == 1 && names_a_release);
}

static const char *check_blocked_jobs(preview *p)
{
    job_verdicts verdicts = {0};
    bool has_any = collect_jobs(p, &verdicts);
    bool refuses = br_does(p, BR_REFUSES_REORG_JOBS) && claim_flag(p->c, "br.allow-pitr-from-incremental", true);
    finding *f = NULL;
    FOR_EACH(v, verdicts) {
        uint32_t type = v->job->type;
        if (!refuses || !v->is_replayed ||
            (type != JOB_ADD_INDEX && type != JOB_MODIFY_COLUMN && type != JOB_REORGANIZE_PARTITION))
            continue;
        if (!f) {
            f = preview_report(p, is_about_one_restore(p) ? SEV_ERROR : SEV_NOTE, CERTAINTY_CERTAIN,
                               "An incremental backup holds DDL that rewrites data, which BR %s refuses by default.",
                               release_text(p->br).text);
            finding_advise(f, "If no log restore follows, add this flag. Otherwise start from a later full backup.");
            finding_command(f, "--allow-pitr-from-incremental=false");
        }
        list_job(p, f, v->job);
    }
    vec_free(&verdicts);
    return has_any ? CHECKED : MOOT;
}

static const char *dropped_kind(uint32_t type)
{
    return type == JOB_DROP_TABLE      ? "TABLE"
           : type == JOB_DROP_VIEW     ? "VIEW"
           : type == JOB_DROP_SEQUENCE ? "SEQUENCE"
           : type == JOB_DROP_SCHEMA   ? "DATABASE"
                                       : NULL;
}

static bool is_skipped(const preview *p, const job_verdict *v)
{
    const backup_job_row *job = v->job;
    if (v->is_replayed)
        return job->type == JOB_SET_TIFLASH_REPLICA || job->type == JOB_LOCK_TABLE || job->type == JOB_UNLOCK_TABLE ||
               (!job->query && job->type != JOB_CREATE_SCHEMA && job->type != JOB_CREATE_TABLE &&
                job->type != JOB_UPDATE_TIFLASH_STATUS);
    if (!dropped_kind(job->type) || v->is_short_lived || !job->database)
        return false;
    return job->table ? table_filter_selects_table(p->selection->filter, slice_of(job->database), slice_of(job->table))
                      : table_filter_selects_database(p->selection->filter, slice_of(job->database));
}

/* The statements are built from names: a job's own text is input, and may be cut. */
static void offer_statement(const preview *p, finding *f, const job_verdict *v)
{
    const backup_job_row *job = v->job;
    const char *name =
        job->table ? quote_sql_table(f->memory, job->database, job->table) : quote_sql_name(f->memory, job->database);
    uint32_t table = selected_table(p, job);
    if (!v->is_replayed)
        finding_command(f, "DROP %s IF EXISTS %s;", dropped_kind(job->type), name);
    else if (job->type == JOB_SET_TIFLASH_REPLICA && table != NO_ROW)
        finding_command(f, "ALTER TABLE %s SET TIFLASH REPLICA %u;", name,
                        backup_table_at(p->c, table)->traits.tiflash_replicas);
}

static const char *check_skipped_jobs(preview *p)
{
    job_verdicts verdicts = {0};
    bool has_any = collect_jobs(p, &verdicts);
    finding *f = NULL;
    FOR_EACH(v, verdicts) {
        if (!is_skipped(p, v))
            continue;
        if (!f) {
            f = preview_report(p, SEV_NOTE, CERTAINTY_CERTAIN,
                               "An incremental restore passes over some DDL jobs. What was dropped at the source stays "
                               "in the target.");
            finding_advise(f, "Afterwards, apply those jobs by hand.");
        }
        list_job(p, f, v->job);
        offer_statement(p, f, v);
    }
    vec_free(&verdicts);
    return has_any ? CHECKED : MOOT;
}

#define RULES(X) \
    X("incremental-ddl-blocked", "restore", COST_FAILS_AT_ONCE, NEED_TABLES, check_blocked_jobs) \
    X("incremental-ddl-skipped", "restore", COST_SILENT_HARM, NEED_TABLES | ANY_PHASE, check_skipped_jobs)

PREVIEW_FAMILY(restore_incremental, RULES);
