/* The first document of a YAML text, as the same tree that JSON gives. */
#pragma once

#include "formats/text/json_tree.h"

#define YAML_LARGEST_FILE ((size_t)4 << 20)
enum { YAML_DEEPEST_NESTING = 64, YAML_MOST_ANCHORS = 1000, YAML_MOST_VALUES = 1000000 };

/*
 * Every scalar is a JSON_STRING or JSON_NULL, and `offset` is the line. Aliases and merge keys are resolved, and
 * count towards the limits as if they were written out. An error reads "line 7: cause".
 */
MUST_USE status yaml_tree_parse(slice text, arena *memory, const json_value **root, error *err);
