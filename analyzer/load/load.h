/* Reads paths into a case: files, folders, archives, standard input and storage URLs, at any nesting. */
#pragma once

#include "analyzer/load/reader.h"

loader loader_begin(case_model *c, load_options options);

/* Fails if the path is missing, unreadable, or holds nothing of a known kind. */
MUST_USE status load_path(loader *l, const char *path, error *err);

/* Always call it, with the status so far; it returns the first failure. */
MUST_USE status loader_finish(loader *l, status so_far, error *err);
