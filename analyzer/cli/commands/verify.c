#include "analyzer/load/verify/verify.h"
#include "analyzer/cli/case_from_arguments.h"
#include "analyzer/cli/common_options.h"
#include "analyzer/cli/delivery.h"
#include "analyzer/load/backup/reread.h"

static status read_request(const arguments *args, verify_request *request, error *err)
{
    *request = (verify_request){.level = LEVEL_SHA256};
    for (verify_level level = LEVEL_SIZE; level < LEVEL_COUNT; level++)
        if (text_equal(argument_text(args, "level"), verify_level_names[level]))
            request->level = level;

    const char *shard_text = argument_text(args, "shard");
    slice count_text = slice_of(shard_text ? shard_text : "0/1"), index_text;
    uint64_t index = 0, count = 0;
    if (!slice_split(&count_text, '/', &index_text) || !slice_to_u64(index_text, &index) ||
        !slice_to_u64(count_text, &count) || index >= count || count > MOST_SHARDS)
        return error_set(err, ST_USAGE, "--shard takes K/N, with K from 0 to N-1 and N at most %d, as in 0/4",
                         MOST_SHARDS);
    request->shard = (uint32_t)index;
    request->shard_count = (uint32_t)count;

    double sample = argument_percent(args, "sample", 100) / 100 * WHOLE_SAMPLE;
    if (sample < 1 || sample > WHOLE_SAMPLE)
        return error_set(err, ST_USAGE, "--sample takes a percentage from 0.0001 to 100");
    request->sample = request->level == LEVEL_SIZE ? WHOLE_SAMPLE : (uint32_t)(sample + 0.5);
    return ST_OK;
}

static status run_verify(const arguments *args, int *exit_code, error *err)
{
    static const char *const groups[] = {"backup", "files", "pitr", "input", NULL};
    verify_request request;
    status st = read_request(args, &request, err);
    if (st != ST_OK)
        return st;

    case_model *c = case_new();
    if (request.level == LEVEL_SIZE)
        backups_expect_reread(c);
    else
        backups_expect_data_reads(c);
    st = case_from_arguments(c, args, STAGE_LINK, err);
    if (st == ST_OK && !backup_rows(c).count)
        st = error_set(err, ST_USAGE,
                       "there is no backup among the inputs; `brlint check` merges shards' results and reads logs");
    if (st == ST_OK)
        st = verify_backups(c, &request, err);
    if (st == ST_OK)
        st = deliver(c, args, groups, exit_code, err);
    case_free(c);
    return st;
}

static const option_group depth_options = {
    "Depth and share",
    (const option[]){
        {"level", OPTION_CHOICE, "size|sha256|rows",
         "Compare sizes from a listing; also hashes; or also every block and the rows' checksums. Default: sha256."},
        {"sample", OPTION_PERCENT, "PERCENT", "Read only this share of the files. Sizes are still compared for all."},
        {"shard", OPTION_TEXT, "K/N", "Check part K of N, from 0, even by bytes. `check` merges the parts' JSON."},
        {0},
    },
};

const command verify_command = {
    .name = "verify",
    .position = 5,
    .operands = "BACKUP...",
    .summary = "Check data files against the metadata",
    .description = "Reads the data files of snapshot, raw and log backups, on disk or in S3. It reports every bad file "
                   "with its table, and the filter that restores the rest. Exits 0 if clean, 1 on damage, 2 on bad "
                   "usage, and 3 if some files could not be reached.",
    .groups = (const option_group *const[]){&depth_options, &filter_options, &reading_options, &report_options,
                                            &gate_options, NULL},
    .examples =
        (const example[]){
            {"verify /backups/nightly", "Is every file there, with the right hash?"},
            {"verify s3://bucket/nightly --level rows -f 'shop.*'", "Open every block of one database's files"},
            {"verify s3://bucket/nightly --shard 3/16 --format json -o shard-3.json", "One part of sixteen"},
            {0},
        },
    .run = run_verify,
};
