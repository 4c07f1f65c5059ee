/* brlint fixture: writes a synthetic scenario. */
#include "fixtures/generator/fixture.h"

#include "analyzer/cli/output.h"
#include "analyzer/cli/unfinished.h"

#include <sys/stat.h>

#include <inttypes.h>

enum {
    USUAL_TABLES = 24,
    USUAL_DATABASES = 2,
    USUAL_COLUMNS = 10,
    USUAL_ROWS = 20,
    MOST_USUAL_FILES = 100,
    NAME_COLUMN = 20
};

static status list_scenarios(const arguments *args, error *err)
{
    output out;
    status st = output_open(args, &out, err);

    if (st != ST_OK)
        return st;
    page p = output_page(&out);
    for (size_t i = 0; i < SCENARIO_COUNT; i++) {
        page_put(&p, STYLE_BOLD, "%s", scenarios[i].name);
        page_wrap(&p, NAME_COLUMN, STYLE_PLAIN, "%s (%s)", scenarios[i].summary,
                  release_text(scenarios[i].usual_release).text);
    }
    return output_close(&out, ST_OK, err);
}

static status find_scenario(const char *name, scenario_id *out, error *err)
{
    suggestion near = {.word = name};

    for (*out = 0; *out < SCENARIO_COUNT; ++*out) {
        if (text_equal(name, scenarios[*out].name))
            return ST_OK;
        suggestion_consider(&near, scenarios[*out].name);
    }
    if (near.best)
        return error_set(err, ST_USAGE, "there is no scenario '%s'; did you mean %s?", name, near.best);
    return error_set(err, ST_USAGE, "there is no scenario '%s'; brlint fixture --list names them", name);
}

static status read_counts(const arguments *args, fixture_spec *spec, error *err)
{
    uint64_t tables = argument_number(args, "tables", USUAL_TABLES);
    const struct {
        const char *name;
        uint64_t usual, least, most;
        uint32_t *value;
    } counts[] = {
        {"tables", USUAL_TABLES, 1, 10000000, &spec->tables},
        {"databases", MIN_OF(tables, USUAL_DATABASES), 1, tables, &spec->databases},
        {"columns", USUAL_COLUMNS, 1, 1016, &spec->columns},
        {"partitions", 0, 0, 8192, &spec->partitions},
        {"data-files", MIN_OF(tables, MOST_USUAL_FILES), 0, 100000000, &spec->data_files},
        {"rows", USUAL_ROWS, 1, 1000000, &spec->rows_per_file},
        {"history-jobs", 0, 0, 100000000, &spec->history_jobs},
        {"faults", 1, 1, 10000000, &spec->faults},
    };

    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        uint64_t value = argument_number(args, counts[i].name, counts[i].usual);
        if (value < counts[i].least || value > counts[i].most)
            return error_set(err, ST_USAGE, "--%s must be from %" PRIu64 " to %" PRIu64, counts[i].name,
                             counts[i].least, counts[i].most);
        *counts[i].value = (uint32_t)value;
    }
    return ST_OK;
}

static void read_choices(const arguments *args, fixture_spec *spec)
{
    const char *meta = argument_text(args, "meta");
    slice method = slice_of(argument_text(args, "crypter.method"));
    uint64_t key_bits = 0;

    spec->release = scenarios[spec->scenario].usual_release;
    release_parse(slice_of(argument_text(args, "release")), &spec->release);
    spec->is_v2 = meta ? text_equal(meta, "v2") : release_has(spec->release, BACKUP_DEFAULTS_TO_V2);
    if (slice_take(&method, "aes") && slice_to_u64(slice_take_digits(&method), &key_bits))
        spec->key_bytes = key_bits / 8;
    spec->seed = argument_number(args, "seed", 1);
    spec->log_bytes = argument_number(args, "log-size", 0);
    spec->is_compressed = !text_equal(argument_text(args, "compression"), "none");
    spec->lists_files_only = argument_flag(args, "no-data");
    spec->is_backup_only = argument_flag(args, "backup-only");
}

static status run_fixture(const arguments *args, int *exit_code, error *err)
{
    fixture_spec spec = {0};

    (void)exit_code;
    if (argument_flag(args, "list"))
        return list_scenarios(args, err);
    if (args->operands.count != 2)
        return error_set(err, ST_USAGE, "fixture needs a scenario and a folder; --list names the scenarios");

    status st = find_scenario(args->operands.items[0], &spec.scenario, err);
    if (st == ST_OK)
        st = read_counts(args, &spec, err);
    if (st != ST_OK)
        return st;
    read_choices(args, &spec);

    /* Only a folder that this run made is ever removed. */
    const char *folder = args->operands.items[1];
    bool is_new = mkdir(folder, 0777) == 0;
    if (is_new)
        unfinished_add(folder);
    st = fixture_write(&spec, folder, err);
    if (is_new)
        (st == ST_OK ? unfinished_keep : unfinished_remove)(folder);
    return st;
}

static const option_group schema_options = {
    "The scenario",
    (const option[]){
        {"list", OPTION_FLAG, NULL, "Describe the scenarios.", .claim = NULL},
        {"release", OPTION_RELEASE, "RELEASE", "Release of every component. Default: one that --list shows.",
         .claim = NULL},
        {"seed", OPTION_NUMBER, "N", "Picks the names, columns, rows and key. Default: 1.", .claim = NULL},
        {"tables", OPTION_NUMBER, "N", "Tables in all. Default: 24.", .claim = NULL},
        {"databases", OPTION_NUMBER, "N", "Databases that share them. Default: 2.", .claim = NULL},
        {"columns", OPTION_NUMBER, "N", "Columns of each table. Default: 10, which is about 5 KB of metadata.",
         .claim = NULL},
        {"partitions", OPTION_NUMBER, "N", "Partitions of each table. Default: none.", .claim = NULL},
        {"faults", OPTION_NUMBER, "N", "Damaged files, or resent statements. Default: 1.", .claim = NULL},
        {0},
    },
};

static const option_group file_options = {
    "The files",
    (const option[]){
        {"meta", OPTION_CHOICE, "v1|v2", "Version of the metadata. Default: the release's.", .claim = NULL},
        {"crypter.method", OPTION_CHOICE, "plaintext|aes128-ctr|aes192-ctr|aes256-ctr",
         "Encrypt the backup, with a key made from the seed and written beside it.", .claim = NULL},
        {"data-files", OPTION_NUMBER, "N", "Data files in all. Default: one a table, and at most 100.", .claim = NULL},
        {"rows", OPTION_NUMBER, "N", "Rows of 200 bytes in each data file. Default: 20.", .claim = NULL},
        {"compression", OPTION_CHOICE, "zstd|none", "Of the data files. Default: zstd.", .claim = NULL},
        {"no-data", OPTION_FLAG, NULL, "List the data files in the metadata, but do not write them.", .claim = NULL},
        {"backup-only", OPTION_FLAG, NULL, "Write no logs or history, and expect a prediction.", .claim = NULL},
        {"log-size", OPTION_SIZE, "SIZE", "Fill the logs up to this with routine records, one in a thousand relevant.",
         .claim = NULL},
        {"history-jobs", OPTION_NUMBER, "N", "Fill history up to this with later creates, alters, renames and drops.",
         .claim = NULL},
        {0},
    },
};

const command fixture_command = {
    .name = "fixture",
    .position = 9,
    .operands = "[NAME DIR]",
    .summary = "Write a scenario: backup, logs, history and expected findings.",
    .description =
        "Writes a synthetic backup in BR's format, the logs and history that its restore would leave, and an "
        "expect.toml for brlint test. The same options give the same bytes.",
    .groups = (const option_group *const[]){&schema_options, &file_options, NULL},
    .examples =
        (const example[]){{"fixture --list", "The scenarios"},
                          {"fixture lost-history /tmp/lost", "A restore that loses history"},
                          {"fixture healthy /tmp/big --tables 1000000 --meta v2 --backup-only", "A large backup"},
                          {0}},
    .run = run_fixture,
};
