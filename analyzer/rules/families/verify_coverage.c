/* How far the data files were checked: by a listing, by `verify`, or by a set of shards' results. */
#include "analyzer/model/bad_files.h"
#include "analyzer/model/verify_result.h"
#include "analyzer/rules/family.h"
#include "formats/base/moment.h"

#define INCOMPLETE "verify-incomplete"

enum { MOST_NAMED_SHARDS = 20 };

static const struct {
    const char *id;
    verify_level level; /* from which it is checked */
} file_rules[] = {
    {"file-missing", LEVEL_SIZE},   {"file-size-mismatch", LEVEL_SIZE}, {"file-unreadable", LEVEL_SHA256},
    {"file-corrupt", LEVEL_SHA256}, {"file-unsupported", LEVEL_ROWS},
};

/* The runs that split one backup in one way. */
typedef struct {
    verification_row sum; /* with the counts added up, and the lowest level and sample */
    VEC(uint32_t) missing_shards;
    bool is_stored; /* not this command's own run */
} shard_set;

static void leave_uncleared(result *out, verify_level from, const char *reason)
{
    for (size_t i = 0; i < COUNT_OF(file_rules); i++)
        if (file_rules[i].level >= from)
            check_leave_uncleared(out, file_rules[i].id, "%s", reason);
}

/* Finding nothing in a level that was not asked for is no failure of the input, so those rules are only ruled out. */
static void clear_up_to(result *out, verify_level level)
{
    for (size_t i = 0; i < COUNT_OF(file_rules); i++) {
        if (file_rules[i].level <= level)
            check_ran(out, file_rules[i].id);
        else if (file_rules[i].level == LEVEL_ROWS)
            check_rule_out(out, file_rules[i].id, "applies only to brlint verify --level rows");
        else
            check_leave_uncleared(out, file_rules[i].id, "needs the files read (brlint verify --level sha256)");
    }
}

static void judge_listing(const backup_row *b, result *out)
{
    if (!b->is_whole)
        leave_uncleared(out, LEVEL_SIZE, NEEDS_WHOLE_BACKUP);
    else if (!b->file_count)
        clear_up_to(out, LEVEL_ROWS);
    else if (b->data == DATA_LISTED)
        clear_up_to(out, LEVEL_SIZE);
    else if (b->data == DATA_NOT_LISTED)
        leave_uncleared(out, LEVEL_SIZE, "needs the backup's folder, not its metadata alone");
    else
        leave_uncleared(out, LEVEL_SIZE,
                        arena_printf(&out->memory,
                                     "needs the %s, none of which is here: either this is a copy of the metadata "
                                     "alone, or it is BR's own host "
                                     "after a backup to local://, and the files lie on the TiKV nodes",
                                     human_count(b->file_count, "data file").text));
}

/* Two copies of one backup are two sets when this command read them, but shards may have seen it under any path. */
static int compare_sets(const verification_row *a, const verification_row *b)
{
    int order = text_compare(a->fingerprint, b->fingerprint);
    order = order ? order : COMPARE(a->backup, b->backup);
    order = order ? order : COMPARE(a->shard_count, b->shard_count);
    return order ? order : text_compare(a->filter, b->filter);
}

/* Of two runs of one shard, the one that shows more comes first. */
static int compare_runs(const void *left, const void *right)
{
    const verification_row *a = left, *b = right;
    int order = compare_sets(a, b);
    order = order ? order : COMPARE(a->shard, b->shard);
    order = order ? order : COMPARE(b->is_whole && b->has_folder, a->is_whole && a->has_folder);
    order = order ? order : COMPARE(a->unreached_files, b->unreached_files);
    order = order ? order : COMPARE(b->sample, a->sample);
    order = order ? order : COMPARE(b->level, a->level);
    return order ? order : text_compare(a->path, b->path);
}

static void add_run(verification_row *sum, const verification_row *run)
{
    sum->is_whole &= run->is_whole;
    sum->has_folder &= run->has_folder;
    sum->level = MIN_OF(sum->level, run->level);
    sum->sample = MIN_OF(sum->sample, run->sample);
    sum->shard_files += run->shard_files;
    sum->shard_bytes += run->shard_bytes;
    sum->sampled_files += run->sampled_files;
    sum->sampled_bytes += run->sampled_bytes;
    sum->files_without_hash += run->files_without_hash;
    sum->unreached_files += run->unreached_files;
    sum->unreached_cause = sum->unreached_cause ? sum->unreached_cause : run->unreached_cause;
    sum->rows = kv_totals_add(sum->rows, run->rows);
}

static shard_set merge(const verification_row *runs, size_t count)
{
    shard_set set = {.sum = runs[0], .is_stored = runs[0].backup == NO_ROW};
    size_t next = 0;
    for (uint32_t shard = 0; shard < set.sum.shard_count && shard < MOST_SHARDS; shard++) {
        if (next == count || runs[next].shard != shard)
            *vec_push(&set.missing_shards) = shard;
        else if (next)
            add_run(&set.sum, &runs[next]);
        while (next < count && runs[next].shard == shard)
            next++;
    }
    return set;
}

static void put_left_out(buf *text, uint64_t files, uint64_t bytes, const char *reason)
{
    if (files)
        buf_printf(text, " Left out %s: %s (%s).", reason, human_count(files, "file").text, human_bytes(bytes).text);
}

static void describe(const shard_set *set, result *out)
{
    const verification_row *sum = &set->sum;
    buf text = {0};
    buf_printf(&text, "%s: checked %s of %s (%s) at level %s", sum->path,
               human_number(sum->sampled_files - sum->unreached_files).text,
               human_count(sum->listed_files, "data file").text, human_bytes(sum->sampled_bytes).text,
               verify_level_names[sum->level]);
    if (sum->level == LEVEL_ROWS)
        buf_printf(&text, ", and found %s", human_count(sum->rows.kvs, "good pair").text);
    buf_put_byte(&text, '.');
    put_left_out(&text, sum->listed_files - sum->selected_files, sum->listed_bytes - sum->selected_bytes,
                 "by the filter");
    put_left_out(&text, sum->selected_files - sum->shard_files, sum->selected_bytes - sum->shard_bytes,
                 "for other shards");
    put_left_out(&text, sum->shard_files - sum->sampled_files, sum->shard_bytes - sum->sampled_bytes,
                 "by --sample, but for their size");
    result_remark(out, "%s", buf_text(&text));
    buf_free(&text);
}

static finding *report_incomplete(const shard_set *set, result *out, const char *cause, const char *message)
{
    const verification_row *sum = &set->sum;
    finding *f =
        finding_add(out, INCOMPLETE, SEV_WARNING, CERTAINTY_OBSERVED, "%s is not cleared: %s.", sum->path, message);
    f->cause = arena_printf(f->memory, "%s %.*s %u", cause, SLICE_ARG(slice_of(sum->fingerprint)), sum->shard_count);
    finding_evidence(f, (location){sum->input, 0}, "shard %u/%u of the backup as of %s, fingerprint %.*s", sum->shard,
                     sum->shard_count, moment_text(moment_from_tso(sum->end_ts)).text,
                     SLICE_ARG(slice_of(sum->fingerprint)));
    return f;
}

static void report_missing_shards(const shard_set *set, bool has_other_sets, result *out)
{
    size_t count = set->missing_shards.count;
    buf text = {0};
    buf_printf(&text, "of %u shards, there is no result for", set->sum.shard_count);
    for (size_t i = 0; i < count && i < MOST_NAMED_SHARDS; i++)
        buf_printf(&text, "%s %u", i ? "," : "", set->missing_shards.items[i]);
    if (count > MOST_NAMED_SHARDS)
        buf_printf(&text, " and %s more", human_number(count - MOST_NAMED_SHARDS).text);
    if (has_other_sets)
        buf_put_text(&text, ". The other results are from another backup, filter or number of shards");
    finding *f = report_incomplete(set, out, "shards", buf_text(&text));
    buf_free(&text);
    finding_advise(
        f, "Run `brlint verify` for each missing shard, on the same backup with the same options, and merge again.");

    json_writer *w = finding_data(f, "missing_shards");
    json_begin_array(w, NULL);
    FOR_EACH(shard, set->missing_shards)
        json_put_int(w, NULL, *shard);
    json_end_array(w);
}

static bool has_snapshot(const case_model *c)
{
    FOR_EACH(b, backup_rows(c))
        if (b->kind != BACKUP_LOG)
            return true;
    return false;
}

/* Why the set clears nothing at all, or NULL. */
static const char *report_gaps(const case_model *c, const shard_set *set, bool has_other_sets, result *out)
{
    const verification_row *sum = &set->sum;
    if (set->is_stored && has_snapshot(c) && verified_backup(c, sum) == NO_ROW) {
        finding_advise(report_incomplete(set, out, "other", "its results were given with another backup"),
                       "Give the results of the backup that you are checking.");
        return "needs results from this backup";
    }
    if (!sum->has_folder) {
        finding_advise(report_incomplete(set, out, "folder", "only its metadata was given"),
                       "Verify the backup's folder or URL.");
        return "needs the backup's folder, not its metadata alone";
    }
    if (!sum->is_whole) {
        /* Metadata that was damaged when it was loaded has a finding of its own. */
        if (set->is_stored || backup_at(c, sum->backup)->is_whole)
            finding_advise(report_incomplete(set, out, "metadata", "its metadata could not be read whole"),
                           "Repair the metadata, and verify again.");
        return NEEDS_WHOLE_BACKUP;
    }
    if (!sum->selects_a_table) {
        finding_advise(report_incomplete(set, out, "filter", "the filter selects none of its tables"),
                       "Correct the filter. `brlint inspect` lists the databases.");
        return "needs a filter that selects a table";
    }
    if (set->is_stored && set->missing_shards.count)
        report_missing_shards(set, has_other_sets, out);

    return set->missing_shards.count ? "needs the results of all shards (brlint check shard-*.json)" : NULL;
}

/* Why the files' contents are not cleared, or NULL. */
static const char *report_unread(const shard_set *set, result *out)
{
    const verification_row *sum = &set->sum;
    if (sum->unreached_files) {
        finding *f =
            report_incomplete(set, out, "unreached",
                              arena_printf(&out->memory, "the storage failed to deliver %s, which is no sign of damage",
                                           human_count(sum->unreached_files, "file").text));
        finding_evidence(f, (location){sum->input, 0}, "%.*s", SLICE_ARG(slice_of(sum->unreached_cause)));
        finding_advise(f, "Verify again once the storage answers.");
    }
    if (sum->files_without_hash)
        finding_advise(report_incomplete(set, out, "hashes",
                                         arena_printf(&out->memory, "its metadata has no SHA-256 for %s",
                                                      human_count(sum->files_without_hash, "file").text)),
                       "Use --level rows, which checks each block's own checksum.");
    if (sum->unreached_files || sum->files_without_hash)
        return "needs every file read and compared";
    return sum->sampled_files < sum->shard_files ? "needs all files read, not a --sample" : NULL;
}

static void judge_set(const case_model *c, const verification_row *runs, size_t count, result *out)
{
    shard_set set = merge(runs, count);
    if (set.sum.has_folder && (set.sum.is_whole || set.sum.listed_files))
        describe(&set, out);
    clear_up_to(out, set.sum.level);
    const char *gap = report_gaps(c, &set, count < verification_rows(c).count, out);
    const char *unread = report_unread(&set, out);
    if (gap || unread)
        leave_uncleared(out, gap ? LEVEL_SIZE : LEVEL_SHA256, gap ? gap : unread);
    else if (set.is_stored && set.sum.selected_files < set.sum.listed_files && verified_backup(c, &set.sum) != NO_ROW &&
             !text_equal(set.sum.filter, restore_filter_of(c, verified_backup(c, &set.sum), &out->memory)))
        leave_uncleared(out, LEVEL_SHA256, "needs results for the same filter");
    vec_free(&set.missing_shards);
}

static bool was_verified(const case_model *c, uint32_t backup)
{
    FOR_EACH(run, verification_rows(c))
        if (verified_backup(c, run) == backup)
            return true;
    return false;
}

static void repeat_stored_findings(const case_model *c, result *out)
{
    FOR_EACH(stored, stored_finding_rows(c)) {
        const check *known = result_check(out, stored->rule);
        finding *f =
            finding_add(out, known ? known->rule->id : INCOMPLETE, stored->is_error && known ? SEV_ERROR : SEV_WARNING,
                        CERTAINTY_OBSERVED, "%.*s", SLICE_ARG(slice_of(stored->message)));
        finding_evidence(f, (location){stored->input, 0}, "`verify` reported %.*s", SLICE_ARG(slice_of(stored->rule)));
        finding_advise(f, "See that result for the evidence and the remedy.");
    }
}

static void check_coverage(const case_model *c, result *out)
{
    for (uint32_t row = 0; row < backup_rows(c).count; row++) {
        const backup_row *b = backup_at(c, row);
        if (b->kind != BACKUP_LOG && b->kind != BACKUP_EBS) {
            if (!was_verified(c, row))
                judge_listing(b, out);
        } else {
            for (size_t i = 0; i < COUNT_OF(file_rules); i++)
                check_rule_out(out, file_rules[i].id, "does not apply to a log or volume backup");
        }
    }

    VEC(verification_row) runs = {0};
    FOR_EACH(run, verification_rows(c))
        *vec_push(&runs) = *run;
    vec_sort(&runs, compare_runs);
    for (size_t first = 0, end = 0; first < runs.count; first = end) {
        while (end < runs.count && compare_sets(&runs.items[first], &runs.items[end]) == 0)
            end++;
        judge_set(c, &runs.items[first], end - first, out);
    }
    if (runs.count)
        check_ran(out, INCOMPLETE);
    else
        check_rule_out(out, INCOMPLETE, "applies only to brlint verify");
    vec_free(&runs);
    repeat_stored_findings(c, out);
    if (verification_rows(c).count && !case_has_input(c, VERIFY_RESULT_KIND))
        verify_result_put(c, result_data(out, VERIFY_RESULT_KEY));
}

const rule_family verify_coverage_family = {
    .rules = (const rule[]){{.id = INCOMPLETE, .group = "files", .cost = COST_ADVICE, .needs = NEEDS_BACKUP}, {0}},
    .check = check_coverage,
};
