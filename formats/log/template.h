/*
 * Pulls values out of a sentence: "store {store} has no space left on device, available {available}, ".
 * White space does not count, since wrapping a line can add or lose it. A hole takes the least text that
 * lets the rest match; a final one takes all up to the next part of the error. {#name} takes digits, {} is not kept.
 */
#pragma once

#include "formats/base/slice.h"

enum { TEMPLATE_MOST_VALUES = 8 };

typedef struct {
    slice name, text;
    bool is_number;
} template_value;

typedef struct {
    template_value items[TEMPLATE_MOST_VALUES];
    size_t count;
} template_values;

/* Looks anywhere in `text`. A template starts with a word, not with a hole. */
bool template_search(const char *template, slice text, template_values *out);
