/* Dates and times in the spellings of spreadsheets and GUI clients. */
#include "formats/text/cell.h"

#include <stdlib.h>

enum { MONTHS = 12, DATE_NUMBERS = 3, LONGEST_TIME = 80 };

typedef struct {
    int numbers[DATE_NUMBERS];
    size_t count;
    int named_month;
    bool starts_with_year, has_dots;
    civil_time civil; /* the clock alone, until the date is settled */
    bool is_morning, is_afternoon;
} time_parts;

static int small_number(slice digits)
{
    uint64_t number = 0;
    return digits.len <= 6 && slice_to_u64(digits, &number) ? (int)number : -1;
}

static void take_clock(slice *text, slice hour, civil_time *civil)
{
    civil->hour = small_number(hour);
    civil->minute = small_number(slice_take_digits(text));
    if (slice_take(text, ":"))
        civil->second = small_number(slice_take_digits(text));
    if (slice_take(text, ".") || slice_take(text, ",")) {
        slice fraction = slice_take_digits(text);
        for (size_t i = 0; i < 6; i++)
            civil->microsecond = civil->microsecond * 10 + (i < fraction.len ? fraction.ptr[i] - '0' : 0);
    }
}

static bool take_word(slice *text, time_parts *parts)
{
    static const char months[] = "jan feb mar apr may jun jul aug sep oct nov dec ";
    static const char others[] = "mon tue wed thu fri sat sun t at ";
    char word[5] = {0};
    size_t length = 0;
    for (; text->len && ascii_is_letter(text->ptr[0]); *text = slice_from(*text, 1))
        if (length < 3)
            word[length++] = ascii_lower(text->ptr[0]);
    word[length] = ' ';
    const char *month = length == 3 ? strstr(months, word) : NULL;
    if (month)
        parts->named_month = (int)(month - months) / 4 + 1;
    bool is_am = strcmp(word, "am ") == 0, is_pm = strcmp(word, "pm ") == 0;
    parts->is_morning |= is_am;
    parts->is_afternoon |= is_pm;
    return month || is_am || is_pm || strstr(others, word);
}

static bool split_time(slice text, time_parts *parts)
{
    while (text.len) {
        slice digits = slice_take_digits(&text);
        if (digits.len && slice_take(&text, ":")) {
            take_clock(&text, digits, &parts->civil);
        } else if (digits.len) {
            if (parts->count == DATE_NUMBERS)
                return false;
            parts->starts_with_year |= !parts->count && digits.len == 4;
            parts->numbers[parts->count++] = small_number(digits);
        } else if (ascii_is_letter(text.ptr[0])) {
            if (!take_word(&text, parts))
                return false;
        } else if (slice_take(&text, "下午")) {
            parts->is_afternoon = true;
        } else if (slice_take(&text, "上午")) {
            parts->is_morning = true;
        } else {
            parts->has_dots |= text.ptr[0] == '.';
            text = slice_from(text, 1);
        }
    }
    return parts->count + (parts->named_month != 0) == DATE_NUMBERS;
}

static bool is_day_first(const time_parts *parts, date_order *order)
{
    int first = parts->numbers[0], second = parts->numbers[1];
    if (*order == DATE_ORDER_UNKNOWN || *order == DATE_ORDER_IN_DOUBT) {
        if (first > MONTHS || parts->has_dots)
            *order = DATE_ORDER_DAY_FIRST;
        else if (second > MONTHS)
            *order = DATE_ORDER_MONTH_FIRST;
        else if (first != second)
            *order = DATE_ORDER_IN_DOUBT;
    }
    return *order == DATE_ORDER_DAY_FIRST;
}

static civil_time settle(const time_parts *parts, date_order *order)
{
    civil_time civil = parts->civil;
    const int *numbers = parts->numbers;
    if (parts->named_month) {
        civil.month = parts->named_month;
        civil.day = numbers[parts->starts_with_year];
        civil.year = numbers[!parts->starts_with_year];
    } else if (parts->starts_with_year) {
        civil.year = numbers[0];
        civil.month = numbers[1];
        civil.day = numbers[2];
    } else {
        bool day_first = is_day_first(parts, order);
        civil.day = numbers[!day_first];
        civil.month = numbers[day_first];
        civil.year = numbers[2];
    }
    if (civil.year >= 0 && civil.year < 100)
        civil.year += 2000;
    if (parts->is_morning || parts->is_afternoon)
        civil.hour = civil.hour % 12 + (parts->is_afternoon ? 12 : 0);
    return civil;
}

/* Days since 1899-12-30, or Unix seconds or milliseconds. The three ranges do not meet in TiDB's lifetime. */
static bool read_counted_time(slice cell, zoned_moment *out)
{
    static const double serial_of_1970 = 25569, seconds_per_day = 86400;
    keyword text = cell_to_keyword(cell);
    char *comma = strchr(text.text, ','), *end = NULL;
    if (comma)
        *comma = '.';
    double number = strtod(text.text, &end), seconds = number;
    if (*end || !(number > serial_of_1970 && number < 1e13) || (number >= 1e5 && number < 1e9))
        return false;
    if (number < 1e5)
        seconds = (number - serial_of_1970) * seconds_per_day;
    else if (number >= 1e11)
        seconds = number / 1000;
    *out = (zoned_moment){(moment)(seconds * 1000 + 0.5) * 1000, number >= 1e5, 0};
    return true;
}

cell_outcome cell_to_time(slice cell, date_order *order, zoned_moment *out)
{
    slice rest = cell;
    if (moment_take(&rest, out) && (!rest.len || out->has_zone))
        return CELL_OK;
    *out = (zoned_moment){0};
    if (cell_is_null(cell) || slice_starts_with(cell, "0000-00-00"))
        return CELL_NULL;
    if (cell.len > LONGEST_TIME)
        return CELL_BAD;
    time_parts parts = {0};
    if (split_time(cell, &parts) && moment_from_civil(settle(&parts, order), &out->when))
        return CELL_OK;
    return read_counted_time(cell, out) ? CELL_OK : CELL_BAD;
}

moment moment_swap_day_and_month(moment when)
{
    civil_time civil = moment_to_civil(when);
    int day = civil.day;
    civil.day = civil.month;
    civil.month = day;
    moment swapped = 0;
    return when && moment_from_civil(civil, &swapped) ? swapped : when;
}
