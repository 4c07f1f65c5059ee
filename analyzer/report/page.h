/* Text for a terminal. Whatever is formatted is escaped, so a newline or escape code in a name stays visible text. */
#pragma once

#include "formats/base/status.h"

#include <stdbool.h>
#include <stdio.h>

enum { PAGE_WIDTH = 100 };

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_ERROR, STYLE_WARNING, STYLE_NOTE, STYLE_GOOD } text_style;

typedef struct {
    FILE *file;
    size_t width;
    bool has_colour;
    size_t column;
} page;

/* Continues the current line. */
void page_put(page *p, text_style style, const char *format, ...) PRINTF_LIKE(3, 4);
void page_pad_to(page *p, size_t column);
void page_newline(page *p);

/* Pads to `indent`, writes, and ends the line. Only page_wrap breaks at the width, going on at `indent`. */
void page_line(page *p, size_t indent, text_style style, const char *format, ...) PRINTF_LIKE(4, 5);
void page_wrap(page *p, size_t indent, text_style style, const char *format, ...) PRINTF_LIKE(4, 5);
