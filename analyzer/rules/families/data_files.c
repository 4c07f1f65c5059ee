/* Bad data files: each once, with its table, and the filter that restores the other tables. */
#include "analyzer/model/bad_files.h"
#include "analyzer/rules/family.h"
#include "formats/base/quote.h"

/* Past this many, a command line is no way to give them. */
enum { MOST_PASTED_RULES = 100 };

static const struct {
    const char *rule, *one, *many, *effect;
} wordings[FILE_FAULT_COUNT] = {
    [FILE_MISSING] = {"file-missing", "is missing", "are missing", "A restore fails when it gets that far"},
    [FILE_WRONG_SIZE] = {"file-size-mismatch", "has the wrong size", "have the wrong size",
                         "A restore fails when it gets that far"},
    [FILE_UNREADABLE] = {"file-unreadable", "cannot be read", "cannot be read",
                         "If TiKV fares no better, a restore fails when it gets that far"},
    [FILE_CORRUPT] = {"file-corrupt", "is damaged", "are damaged", "A restore fails late, or loads wrong rows"},
    [FILE_UNSUPPORTED] = {"file-unsupported", "uses an SST feature that brlint does not read",
                          "use an SST feature that brlint does not read",
                          "No damage was found, but the rows were not checked"},
    [FILE_TABLE_DIFFERS] = {"checksum-inconsistent", "holds other rows than the cluster did",
                            "hold other rows than the cluster did",
                            "The checksum that BR took during the backup differs from that of the files"},
};

typedef struct {
    const bad_file_row *row;
    const char *path, *identity; /* of its backup */
    uint32_t input;
} bad_item;

typedef VEC(bad_item) bad_list;
typedef VEC(const char *) rule_list;

static bool harms_restore(const bad_file_row *bad)
{
    return bad->role == ROLE_DATA && bad->fault != FILE_UNSUPPORTED;
}

static bool lacks_all_data(const case_model *c, const bad_file_row *bad)
{
    return bad->backup != NO_ROW && backup_at(c, bad->backup)->data == DATA_ABSENT;
}

/* Items of one kind make one finding. */
static int compare_kinds(const bad_item *a, const bad_item *b)
{
    int order = COMPARE(a->row->fault, b->row->fault);
    return order ? order : COMPARE(a->row->role, b->row->role);
}

static int compare_files(const void *left, const void *right)
{
    const bad_item *a = left, *b = right;
    int order = text_compare(a->identity, b->identity);
    order = order ? order : text_compare(a->row->name, b->row->name);
    return order ? order : COMPARE(a->row->table_id, b->row->table_id);
}

static int compare_items(const void *left, const void *right)
{
    int order = compare_kinds(left, right);
    order = order ? order : compare_files(left, right);
    return order ? order : text_compare(((const bad_item *)left)->path, ((const bad_item *)right)->path);
}

/* A stored result and the listing of its backup may both show a file. */
static bad_item item_of(const case_model *c, const bad_file_row *bad)
{
    const verification_row *run = bad->verification == NO_ROW ? NULL : verification_at(c, bad->verification);
    uint32_t backup = bad->backup == NO_ROW && run ? verified_backup(c, run) : bad->backup;
    if (backup == NO_ROW)
        return run ? (bad_item){bad, run->path, run->fingerprint, run->input} : (bad_item){bad, "", "", NO_ROW};
    const char *path = backup_path(c, backup_at(c, backup));
    return (bad_item){bad, path, path, backup_at(c, backup)->input};
}

static bad_list collect(const case_model *c)
{
    bad_list list = {0};
    FOR_EACH(bad, bad_file_rows(c))
        if (bad->backup == NO_ROW || file_is_selected(c, bad->backup, bad->table))
            *vec_push(&list) = item_of(c, bad);
    vec_sort(&list, compare_items);
    size_t kept = 0;
    FOR_EACH(item, list)
        if (!kept || compare_kinds(item, &list.items[kept - 1]) || compare_files(item, &list.items[kept - 1]))
            list.items[kept++] = *item;
    list.count = kept;
    return list;
}

static int compare_rules(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* One filter leaves out the tables of every finding. It is empty if there is nothing to leave out, or nothing left. */
static rule_list filter_for_the_rest(const case_model *c, const bad_list *list, arena *memory)
{
    rule_list exclusions = {0}, rules = {0};
    const bad_file_row *any = NULL;
    FOR_EACH(item, *list) {
        if (!harms_restore(item->row) || !item->row->database || !item->row->table_name || lacks_all_data(c, item->row))
            continue;
        any = item->row;
        buf text = {0};
        buf_put_byte(&text, '!');
        put_filter_rule(&text, any->database, any->table_name);
        *vec_push(&exclusions) = buf_finish(&text, memory);
    }
    vec_sort(&exclusions, compare_rules);

    const char *selection = !any                          ? NULL
                            : any->backup != NO_ROW       ? restore_filter_of(c, any->backup, memory)
                            : any->verification != NO_ROW ? verification_at(c, any->verification)->filter
                                                          : NULL;
    slice line;
    for (slice rest = slice_of(selection); slice_split(&rest, '\n', &line);)
        *vec_push(&rules) = arena_copy(memory, line);
    size_t selecting = rules.count;
    for (size_t i = 0; i < exclusions.count; i++)
        if (i == 0 || !text_equal(exclusions.items[i], exclusions.items[i - 1]))
            *vec_push(&rules) = exclusions.items[i];
    if (any && any->backup != NO_ROW && selected_table_count(c, any->backup) == rules.count - selecting)
        rules.count = 0;
    vec_free(&exclusions);
    return rules;
}

static void advise_filter(finding *f, const rule_list *rules)
{
    if (!rules->count)
        return;
    json_writer *w = finding_data(f, "filter");
    json_begin_array(w, NULL);
    FOR_EACH(text, *rules)
        json_put_text(w, NULL, *text);
    json_end_array(w);

    if (rules->count > MOST_PASTED_RULES) {
        finding_advise(f, "If there is no good copy, restore the other tables. Save this report as JSON, and give `br "
                          "restore full` the rules in it as -f @rest.txt:");
        finding_command(f, "jq -r 'first(.findings[].data.filter // empty)[]' report.json > rest.txt");
        return;
    }
    buf line = {0};
    FOR_EACH(text, *rules)
        buf_printf(&line, "%s-f %s", line.len ? " " : "", quote_shell(f->memory, *text));
    finding_advise(f, "If there is no good copy, restore the other tables. This filter for `br restore full` leaves "
                      "out all that were found damaged.");
    finding_command(f, "%s", buf_text(&line));
    buf_free(&line);
}

static void advise(finding *f, const bad_file_row *bad, const rule_list *filter)
{
    if (bad->fault == FILE_UNSUPPORTED)
        finding_advise(
            f, "Rely on --level sha256 for these files, or check them with RocksDB's `sst_dump --command=verify`.");
    else if (bad->fault == FILE_TABLE_DIFFERS)
        finding_advise(f, "Back these tables up again.");
    else if (bad->fault == FILE_UNREADABLE)
        finding_advise(f, "Make the files readable, for the user that TiKV runs as too, and verify again.");
    else if (bad->fault == FILE_MISSING)
        finding_advise(f, "Copy the files again from where the backup was written. With local://, each TiKV wrote only "
                          "its own files, to its own disk, and a restore needs all of them on every TiKV.");
    else
        finding_advise(f, "Copy the files again from where the backup was written, and verify again.");
    if (harms_restore(bad))
        advise_filter(f, filter);
}

static void list_files(finding *f, const bad_item *items, size_t count)
{
    json_writer *w = finding_data(f, "files");
    json_begin_array(w, NULL);
    for (size_t i = 0; i < count; i++) {
        const bad_file_row *bad = items[i].row;
        json_begin_object(w, NULL);
        json_put_text(w, "backup", items[i].path);
        json_put_text(w, "name", bad->name);
        json_put_text(w, "db", bad->database);
        json_put_text(w, "table", bad->table_name);
        json_put_text(w, "cause", bad->cause);
        json_end_object(w);

        bool has_table = bad->database && bad->table_name;
        if (has_table)
            finding_table(f, bad->database, bad->table_name, bad->table_id);
        if (i < MOST_EVIDENCE)
            finding_evidence(f, (location){items[i].input, 0}, "%s%s%.*s: %.*s",
                             has_table ? arena_printf(f->memory, "%s.%s", bad->database, bad->table_name) : "",
                             has_table && bad->name ? ", " : "", SLICE_ARG(slice_of(bad->name)),
                             SLICE_ARG(slice_of(bad->cause)));
    }
    json_end_array(w);
}

static const char *effect_of(const case_model *c, const bad_file_row *bad)
{
    if (bad->fault != FILE_UNSUPPORTED && bad->role != ROLE_DATA)
        return bad->role == ROLE_STATISTICS ? "A restore goes on without those statistics"
                                            : "No table owns that data, so a restore does not read it";
    if (lacks_all_data(c, bad))
        return "Not one lies beside the metadata: either this is a copy of the metadata alone, or BR's own host after "
               "a backup to local://";
    return wordings[bad->fault].effect;
}

static void report(const case_model *c, const bad_item *items, size_t count, const rule_list *filter, result *out)
{
    const bad_file_row *bad = items[0].row;
    const char *noun = bad->fault == FILE_TABLE_DIFFERS ? "table"
                       : bad->role == ROLE_STATISTICS   ? "statistics file"
                                                        : "data file";
    finding *f = finding_add(out, wordings[bad->fault].rule, harms_restore(bad) ? SEV_ERROR : SEV_WARNING,
                             CERTAINTY_OBSERVED, "%s %s. %s.", human_count(count, noun).text,
                             plural(count, wordings[bad->fault].one, wordings[bad->fault].many), effect_of(c, bad));
    f->cause = bad->role == ROLE_DATA ? "" : file_role_names[bad->role];
    list_files(f, items, count);
    advise(f, bad, filter);
    if (bad->fault == FILE_UNREADABLE)
        check_leave_uncleared(out, "file-corrupt", "needs every file read and compared");
}

static void check_data_files(const case_model *c, result *out)
{
    bad_list list = collect(c);
    rule_list filter = filter_for_the_rest(c, &list, &out->memory);
    for (size_t first = 0, end = 0; first < list.count; first = end) {
        while (end < list.count && compare_kinds(&list.items[first], &list.items[end]) == 0)
            end++;
        report(c, &list.items[first], end - first, &filter, out);
    }
    vec_free(&filter);
    vec_free(&list);
}

const rule_family data_files_family = {
    .rules =
        (const rule[]){
            {.id = "file-missing", .group = "files", .cost = COST_FAILS_LATE, .needs = NEEDS_BACKUP},
            {.id = "file-size-mismatch", .group = "files", .cost = COST_FAILS_LATE, .needs = NEEDS_BACKUP},
            {.id = "file-unreadable", .group = "files", .cost = COST_FAILS_LATE, .needs = NEEDS_BACKUP},
            {.id = "file-corrupt", .group = "files", .cost = COST_FAILS_LATE, .needs = NEEDS_BACKUP},
            {.id = "file-unsupported", .group = "files", .cost = COST_ADVICE, .needs = NEEDS_BACKUP},
            {0},
        },
    .check = check_data_files,
};
