/* Options that stand in a TOML file, under their long names. */
#pragma once

#include "analyzer/cli/arguments.h"
#include "formats/config/toml.h"

/* Reads and parses a file. `text` may be NULL. */
MUST_USE status toml_load(const char *path, arena *memory, slice *text, const toml_value **root, error *err);

/* `name` as seen from the folder that holds `file`. */
const char *path_beside(const char *file, const char *name, arena *memory);

/* Adds the options of `table`, which stands in the file `origin`. Those already in `args` win; rule lists add up. */
MUST_USE status arguments_add_table(arguments *args, const toml_value *table, const char *origin, error *err);

/* Adds those of --config, or of brlint.toml in the current folder. */
MUST_USE status arguments_add_options_file(arguments *args, error *err);
