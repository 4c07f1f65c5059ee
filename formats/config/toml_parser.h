/* What toml.c (structure) and toml_scalar.c (strings, numbers, dates) share. */
#pragma once

#include "formats/base/buf.h"
#include "formats/config/toml.h"

typedef struct {
    slice rest;
    uint32_t line;
    arena *memory;
    buf scratch;
    status st;
    error *err;
} toml_cursor;

/* Records the first failure, with its line, and returns false. */
bool toml_fail(toml_cursor *t, const char *cause);

bool toml_take_line_end(toml_cursor *t);
void toml_skip_blanks(toml_cursor *t);
bool toml_is_control(char c);

/* These start at the opening quote, or at the value's first byte. */
bool toml_take_string(toml_cursor *t, bool may_span_lines, slice *out);
bool toml_take_scalar(toml_cursor *t, toml_value *out);
