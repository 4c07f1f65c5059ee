/* Runs `check` on an input that is read as the members of an archive, parted by FILE_SEPARATOR. */
#pragma once

#include "analyzer/load/load.h"
#include "analyzer/rules/family.h"
#include "analyzer/sim/analysis.h"

#define FILE_SEPARATOR "\n--file--\n"

extern const reader backup_reader;

/* `paths` is NULL-ended, and each starts with "b/". */
static inline void check_backup_files(case_model *c, slice input, const char *const *paths)
{
    error err;
    loader l = loader_begin(c, (load_options){0});
    status st = ST_OK;
    for (; *paths && st == ST_OK; paths++) {
        slice bytes = slice_head(input, slice_find(input, FILE_SEPARATOR));
        input = slice_from(input, bytes.len + strlen(FILE_SEPARATOR));
        input_file file = {
            .path = *paths, .folder = "b", .name = strrchr(*paths, '/') + 1, .size = bytes.len, .options = &l.options};
        stream *content = stream_from_memory(bytes);
        if (backup_reader.claim_name(&l, &file) == NAME_TO_LOAD)
            st = backup_reader.load(&l, &file, content, &err);
        stream_close(content);
    }
    if (loader_finish(&l, st, &err) == ST_OK && analyse(c, STAGE_SELECT, &err) == ST_OK) {
        result judged = {0};
        rules_run(c, (const char *const[]){"pitr", NULL}, &judged);
        result_free(&judged);
    }
    case_free(c);
}
