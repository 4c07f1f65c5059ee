#include "formats/base/moment.h"

#include "formats/base/status.h"

#include <stdio.h>
#include <time.h>

static bool is_leap_year(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

bool moment_from_civil(civil_time civil, moment *out)
{
    static const int days_before_month[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    enum { DAYS_FROM_YEAR_1_TO_1970 = 719162 };
    if (civil.year < 1 || civil.year > 9999 || civil.month < 1 || civil.month > 12)
        return false;
    bool leap = is_leap_year(civil.year);
    int month_length = days_before_month[civil.month] - days_before_month[civil.month - 1] + (leap && civil.month == 2);
    if (civil.day < 1 || civil.day > month_length || (unsigned)civil.hour > 23 || (unsigned)civil.minute > 59 ||
        (unsigned)civil.second > 60)
        return false;

    int64_t years = civil.year - 1;
    int64_t days = years * 365 + years / 4 - years / 100 + years / 400 - DAYS_FROM_YEAR_1_TO_1970 +
                   days_before_month[civil.month - 1] + (leap && civil.month > 2) + civil.day - 1;
    *out = (((days * 24 + civil.hour) * 60 + civil.minute) * 60 + civil.second) * MICROS_PER_SECOND + civil.microsecond;
    return true;
}

civil_time moment_to_civil(moment when)
{
    int64_t fraction = (when % MICROS_PER_SECOND + MICROS_PER_SECOND) % MICROS_PER_SECOND;
    time_t seconds = when / MICROS_PER_SECOND - (when % MICROS_PER_SECOND < 0);
    struct tm t = {0};
    gmtime_r(&seconds, &t);
    return (civil_time){t.tm_year + 1900, t.tm_mon + 1, t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec, (int)fraction};
}

static bool take_number(slice *text, size_t fewest_digits, size_t most_digits, int *out)
{
    size_t count = 0;
    for (*out = 0; count < most_digits && count < text->len && ascii_is_digit(text->ptr[count]); count++)
        *out = *out * 10 + (text->ptr[count] - '0');
    *text = slice_from(*text, count);
    return count >= fewest_digits;
}

static bool take_any(slice *text, const char *bytes)
{
    bool found = text->len && text->ptr[0] && strchr(bytes, text->ptr[0]);
    *text = slice_from(*text, found);
    return found;
}

static bool take_date_part(slice *text, int *out)
{
    return take_number(text, take_any(text, "-/") ? 1 : 2, 2, out);
}

/* The fraction after a decimal point, times `scale`. */
static int64_t take_fraction(slice *text, int64_t scale)
{
    if (text->len < 2 || text->ptr[0] != '.' || !ascii_is_digit(text->ptr[1]))
        return 0;
    *text = slice_from(*text, 1);
    slice digits = slice_take_digits(text);
    int64_t fraction = 0;
    for (size_t i = digits.len; i-- > 0;)
        fraction = (fraction + (digits.ptr[i] - '0') * scale) / 10;
    return fraction;
}

static void take_zone(slice *text, zoned_moment *out)
{
    slice rest = *text;
    int hours = 0;
    int minutes = 0;
    if (!slice_take(&rest, "Z") && !slice_take(&rest, " UTC")) {
        slice_take(&rest, " ");
        int sign = slice_starts_with(rest, "-") ? -1 : 1;
        if (!take_any(&rest, "+-") || !take_number(&rest, 2, 2, &hours) || hours > 14)
            return;
        if (!take_number(&rest, slice_take(&rest, ":") ? 2 : 0, 2, &minutes))
            return;
        out->zone_minutes = sign * (hours * 60 + minutes);
    }
    out->has_zone = true;
    out->when -= out->zone_minutes * MICROS_PER_MINUTE;
    *text = rest;
}

bool moment_take(slice *text, zoned_moment *out)
{
    slice rest = *text;
    civil_time civil = {0};
    if (!take_number(&rest, 4, 4, &civil.year) || !take_date_part(&rest, &civil.month) ||
        !take_date_part(&rest, &civil.day) || !take_any(&rest, " T-") || !take_number(&rest, 1, 2, &civil.hour) ||
        !slice_take(&rest, ":") || !take_number(&rest, 2, 2, &civil.minute))
        return false;
    if (slice_take(&rest, ":") && !take_number(&rest, 2, 2, &civil.second))
        return false;
    civil.microsecond = (int)take_fraction(&rest, MICROS_PER_SECOND);

    *out = (zoned_moment){0};
    if (!moment_from_civil(civil, &out->when))
        return false;
    take_zone(&rest, out);
    *text = rest;
    return true;
}

static int64_t take_duration_unit(slice *text)
{
    static const struct {
        const char *name;
        int64_t nanoseconds;
    } units[] = {
        {"ns", 1},       {"us", 1000},      {"\xc2\xb5s", 1000}, {"\xce\xbcs", 1000},
        {"ms", 1000000}, {"s", 1000000000}, {"m", 60000000000},  {"h", 3600000000000},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (slice_take(text, units[i].name))
            return units[i].nanoseconds;
    return 0;
}

bool duration_parse(slice text, int64_t *microseconds)
{
    int64_t total = 0;
    if (text.len == 0)
        return false;
    while (text.len && !slice_is(text, "0")) {
        int64_t amount = 0;
        if (!slice_to_i64(slice_take_digits(&text), &amount))
            return false;
        slice decimals = text;
        take_fraction(&text, 0);
        int64_t unit = take_duration_unit(&text);
        if (!unit || __builtin_mul_overflow(amount, unit, &amount) || __builtin_add_overflow(total, amount, &total) ||
            __builtin_add_overflow(total, take_fraction(&decimals, unit), &total))
            return false;
    }
    *microseconds = total / 1000;
    return true;
}

short_text moment_text(moment when)
{
    civil_time t = moment_to_civil(when);
    short_text out;
    snprintf(out.text, sizeof out.text, "%04d-%02d-%02d %02d:%02d:%02d UTC", t.year, t.month, t.day, t.hour, t.minute,
             t.second);
    return out;
}

short_text moment_iso(moment when)
{
    civil_time t = moment_to_civil(when);
    short_text out;
    snprintf(out.text, sizeof out.text, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", t.year, t.month, t.day, t.hour, t.minute,
             t.second, t.microsecond / 1000);
    return out;
}
