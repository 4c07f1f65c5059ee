/* Files that a log backup has lost inside its window. BR checks only the window's ends. */
#include "analyzer/rules/pitr/pitr.h"

#define RULE "pitr-file-missing"

typedef VEC(const log_fault_row *) fault_list;

static int compare_faults(const void *a, const void *b)
{
    const log_fault_row *x = *(const log_fault_row *const *)a;
    const log_fault_row *y = *(const log_fault_row *const *)b;
    return x->from_ts != y->from_ts ? COMPARE(x->from_ts, y->from_ts) : text_compare(x->file, y->file);
}

static void describe(const case_model *c, const point_restore *restore, const fault_list *faults, finding *f)
{
    const backup_row *log = backup_at(c, restore->log->backup);
    uint64_t needed_until = 0;
    json_writer *files = finding_data(f, "files");
    json_begin_array(files, NULL);
    FOR_EACH(fault, *faults) {
        finding_evidence(f, (location){log->input, 0}, "%s: %s", (*fault)->file, (*fault)->cause);
        json_put_text(files, NULL, (*fault)->file);
        needed_until = MAX_OF(needed_until, (*fault)->needed_until_ts);
    }
    json_end_array(files);
    uint64_t first = faults->items[0]->from_ts;
    json_put_big(finding_data(f, "from_ts"), NULL, first);
    json_put_big(finding_data(f, "until_ts"), NULL, needed_until);

    finding_advise(f, "Copy what is lost again from the original storage.");
    if (first > restore->start_ts)
        finding_advise(
            f, "If it is gone there too, restore to %s at the latest, or start from a full backup later than %s.",
            pitr_ts_text(first - 1).text, pitr_ts_text(needed_until).text);
    else
        finding_advise(f, "If it is gone there too, start from a full backup later than %s.",
                       pitr_ts_text(needed_until).text);
}

/* Files that the metadata names make one finding, and files that it does not name another. */
static void report_faults(const case_model *c, const point_restore *restore, bool unlisted, result *out)
{
    const log_backup_row *log = restore->log;
    fault_list faults = {0};
    bool is_needed = false;
    FOR_EACH(fault, log_fault_rows(c)) {
        if (log_backup_at(c, fault->log) != log || (fault->kind == LOG_FILE_UNLISTED) != unlisted ||
            !log_fault_lies_in(fault, log->min_ts, log->max_ts))
            continue;
        *vec_push(&faults) = fault;
        is_needed |= log_fault_lies_in(fault, restore->start_ts, restore->restored_ts);
    }
    if (!faults.count)
        return;
    vec_sort(&faults, compare_faults);

    const char *path = backup_path(c, backup_at(c, log->backup));
    const char *effect = !is_needed ? "The restore that was checked does not need that stretch, but others do"
                         : unlisted ? "If that metadata is lost, a restore leaves those changes out and reports "
                                      "success; an upload that TiKV retried looks the same"
                                    : "BR does not look before it starts, so a restore across that time fails late";
    finding *f =
        finding_add(out, RULE, is_needed ? SEV_ERROR : SEV_WARNING, unlisted ? CERTAINTY_POSSIBLE : CERTAINTY_OBSERVED,
                    "The log backup %s has %s %s, from %s on. %s.", path, human_count(faults.count, "file").text,
                    unlisted ? "that none of its metadata lists" : "missing or damaged",
                    moment_text(moment_from_tso(faults.items[0]->from_ts)).text, effect);
    f->cause = arena_printf(f->memory, "%s%s", path, unlisted ? " (unlisted)" : "");
    describe(c, restore, &faults, f);
    vec_free(&faults);
}

void pitr_check_files(const case_model *c, const point_restore *restore, result *out)
{
    const log_backup_row *log = restore->log;
    if (log->data == DATA_NOT_LISTED || !backup_at(c, log->backup)->is_whole)
        check_leave_uncleared(out, RULE, NEEDS_WHOLE_LOG);
    else if (log->data == DATA_ABSENT)
        check_leave_uncleared(out, RULE,
                              "none of the log's data files is here: this is a copy of the metadata, or with local:// "
                              "they are on the TiKV hosts");
    else if (log->was_hashed && log->unread_cause)
        check_leave_uncleared(out, RULE, "the log cannot be read: %s", log->unread_cause);
    else
        check_ran(out, RULE);

    if (log->data == DATA_LISTED || log->was_hashed) {
        report_faults(c, restore, false, out);
        report_faults(c, restore, true, out);
    }
}
