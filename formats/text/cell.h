/* Values as clients, spreadsheets and people spell them in a cell. */
#pragma once

#include "formats/base/buf.h"
#include "formats/base/moment.h"

typedef enum {
    CELL_OK,
    CELL_NULL,    /* empty, or NULL */
    CELL_ROUNDED, /* a spreadsheet has dropped digits */
    CELL_BAD,
} cell_outcome;

bool cell_is_null(slice cell);

/* Accepts thousands separators, full-width digits, 12.0, and an exponent that keeps every digit. */
cell_outcome cell_to_integer(slice cell, int64_t *out);

typedef struct {
    char text[64];
} keyword;

/* Lower-case ASCII with single spaces, less comments, markup and a final period. Clipped to fit. */
keyword cell_to_keyword(slice cell);

/* Which of day and month a date such as 01/02/2024 puts first. */
typedef enum { DATE_ORDER_UNKNOWN, DATE_ORDER_IN_DOUBT, DATE_ORDER_MONTH_FIRST, DATE_ORDER_DAY_FIRST } date_order;

/*
 * Also reads month names, AM and PM, Chinese dates, spreadsheet serial numbers and Unix times. Pass one *order
 * for a whole column. While it is IN_DOUBT dates are read month first: if it turns DAY_FIRST, swap the earlier ones.
 */
cell_outcome cell_to_time(slice cell, date_order *order, zoned_moment *out);
moment moment_swap_day_and_month(moment when);

/* The JSON object in a blob that is raw, in hex or in base64. The result may live in `scratch`. */
bool cell_to_json(slice cell, buf *scratch, slice *json);
