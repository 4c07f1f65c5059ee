/* Where a command writes: standard output, or a file that appears only once it is whole. */
#pragma once

#include "analyzer/cli/arguments.h"
#include "analyzer/report/page.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    const char *path; /* NULL for standard output */
    char *final_path; /* with links resolved */
    char *temporary;  /* NULL unless a file is being replaced */
} output;

/* Opens the place that -o names. */
MUST_USE status output_open(const arguments *args, output *out, error *err);

/* Refuses a path that is one of the command's inputs, or a file in one. */
MUST_USE status output_open_path(const arguments *args, const char *path, output *out, error *err);

/* Puts the file in place if `so_far` is ST_OK and every write succeeded; else leaves any earlier file as it was. */
MUST_USE status output_close(output *out, status so_far, error *err);

/* A page for text, with colour and the width only of a terminal. */
page output_page(const output *out);

static inline bool output_is_json(const arguments *args)
{
    return text_equal(argument_text(args, "format"), "json");
}
