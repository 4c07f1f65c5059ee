/* Chooses the readers of a file, and runs them. */
#pragma once

#include "analyzer/load/reader.h"

/* NULL if no reader claims the name. */
const reader *reader_for_name(loader *l, const input_file *file, name_verdict *verdict);

/* `content` is no longer compressed, and is no archive. */
MUST_USE status read_by_content(loader *l, const input_file *file, stream *content, error *err);

MUST_USE status readers_finish(loader *l, status so_far, error *err);
