#include "analyzer/cli/fixture_test/expectation.h"
#include "analyzer/cli/output.h"
#include "formats/base/memory.h"
#include "formats/base/parallel.h"
#include "formats/io/source.h"

typedef struct {
    arena memory;
    const char *folder; /* being searched */
    VEC(trial) trials;  /* those of one fixture follow each other */
} test_run;

static status add_fixture(void *context, const source_entry *entry, error *err)
{
    test_run *run = context;
    if (!text_equal(entry->name, EXPECTATION_FILE) && !slice_ends_with(slice_of(entry->name), "/" EXPECTATION_FILE))
        return ST_OK;
    expectation *wanted = ARENA_NEW(&run->memory, expectation);
    status st =
        expectation_load(arena_printf(&run->memory, "%s/%s", run->folder, entry->name), &run->memory, wanted, err);
    if (st != ST_OK)
        return st;

    const toml_value *targets = toml_find(wanted->root, "targets");
    TOML_FOR_EACH(target, targets)
        *vec_push(&run->trials) = (trial){wanted, target->text.ptr};
    if (!targets || !targets->first)
        *vec_push(&run->trials) = (trial){wanted};
    return ST_OK;
}

static status find_fixtures(test_run *run, const char *path, error *err)
{
    size_t found_before = run->trials.count;
    source *folder = NULL;
    status st = source_open_folder(path, &folder, err);
    if (st == ST_OK) {
        run->folder = folder->name;
        st = source_list(folder, "", add_fixture, run, err);
    }
    source_close(folder);
    if (st == ST_OK && run->trials.count == found_before)
        return error_set(err, ST_USAGE, "%s: no fixture found; a fixture is a folder with an " EXPECTATION_FILE, path);
    return st;
}

static void run_trial(void *context, size_t index, unsigned worker)
{
    (void)worker;
    trial *t = &((test_run *)context)->trials.items[index];
    char *report = NULL;
    size_t length = 0;
    arguments args = {.standard_output = open_memstream(&report, &length)};
    if (!args.standard_output)
        memory_exhausted();

    status st = expectation_arguments(t, &args, &t->trouble);
    if (st == ST_OK)
        st = args.command->run(&args, &t->exit_code, &t->trouble);
    fclose(args.standard_output);
    if (st != ST_OK || json_parse((slice){report, length}, &t->memory, &t->report, &t->trouble) != ST_OK) {
        t->exit_code = EXIT_TROUBLE;
        t->report = NULL;
    }
    free(report);
    arguments_free(&args);
}

static void put_heading(page *p, text_style style, const char *word, const trial *t)
{
    slice path = slice_of(t->wanted->path);
    page_put(p, style, "%s", word);
    page_line(p, 8, STYLE_PLAIN, "%.*s%s%s", SLICE_ARG(slice_head(path, slice_find_last_byte(path, '/'))),
              t->target ? " into " : "", t->target ? t->target : "");
}

static status update_fixture(trial *trials, size_t count, error *err)
{
    output out;
    status st = output_open_path(&(arguments){0}, trials->wanted->path, &out, err);
    if (st != ST_OK)
        return st;
    buf text = {0};
    expectation_rewrite(trials, count, &text);
    fputs(buf_text(&text), out.file);
    buf_free(&text);
    return output_close(&out, ST_OK, err);
}

typedef struct {
    size_t passed, failed, updated;
} score;

static status report_fixture(trial *trials, size_t count, bool updates, page *p, score *total, error *err)
{
    /* A run that could not even start is never made the expectation. */
    for (size_t i = 0; i < count; i++)
        updates = updates && trials[i].report;

    size_t updated_before = total->updated;
    for (trial *t = trials; t < trials + count; t++) {
        difference_list differences = {0};
        trial_compare(t, &differences);
        if (differences.count == 0) {
            put_heading(p, STYLE_GOOD, "ok", t);
            total->passed++;
        } else {
            put_heading(p, updates ? STYLE_WARNING : STYLE_ERROR, updates ? "updated" : "FAILED", t);
            ++*(updates ? &total->updated : &total->failed);
        }
        FOR_EACH(line, differences)
            page_wrap(p, 10, STYLE_PLAIN, "%s", *line);
        vec_free(&differences);
    }
    return total->updated > updated_before ? update_fixture(trials, count, err) : ST_OK;
}

static status report_all(const test_run *run, const arguments *args, int *exit_code, error *err)
{
    output out;
    status st = output_open(args, &out, err);
    if (st != ST_OK)
        return st;
    page p = output_page(&out);
    score total = {0};
    for (size_t first = 0, end = 0; first < run->trials.count && st == ST_OK; first = end) {
        while (end < run->trials.count && run->trials.items[end].wanted == run->trials.items[first].wanted)
            end++;
        st = report_fixture(&run->trials.items[first], end - first, argument_flag(args, "update"), &p, &total, err);
    }
    page_put(&p, STYLE_BOLD, "%zu passed, %zu failed", total.passed, total.failed);
    if (total.updated)
        page_put(&p, STYLE_BOLD, ", %zu updated", total.updated);
    page_newline(&p);
    *exit_code = total.failed ? 1 : 0;
    return output_close(&out, st, err);
}

static status run_test(const arguments *args, int *exit_code, error *err)
{
    test_run run = {0};
    status st = ST_OK;
    for (size_t i = 0; i < args->operands.count && st == ST_OK; i++)
        st = find_fixtures(&run, args->operands.items[i], err);
    if (st == ST_OK) {
        parallel_for(run.trials.count, argument_threads(args), run_trial, &run);
        st = report_all(&run, args, exit_code, err);
    }
    FOR_EACH(t, run.trials)
        arena_free(&t->memory);
    vec_free(&run.trials);
    arena_free(&run.memory);
    return st;
}

static const option_group test_options = {
    "Options",
    (const option[]){
        {"update", OPTION_FLAG, NULL, "Rewrite the expectations of each fixture that fails to what brlint finds now."},
        {"jobs", OPTION_NUMBER, "N", "Fixtures to run at once. Default: one for each core.", .letter = 'j'},
        {0},
    },
};

const command test_command = {
    .name = "test",
    .position = 10,
    .operands = "DIR...",
    .summary = "Check fixture folders against their expected findings",
    .description = "A fixture is a folder, at any depth, with its inputs and an " EXPECTATION_FILE
                   ". Exits 1 if one differs, and 2 if a DIR holds none.",
    .groups = (const option_group *const[]){&test_options, NULL},
    .examples =
        (const example[]){
            {"test fixtures/", "Run every fixture below this folder"},
            {"test fixtures/shop --update", "Accept what brlint finds there now"},
            {0},
        },
    .run = run_test,
};
