#include "formats/base/human.h"

#include "formats/base/status.h"

#include <inttypes.h>
#include <stdio.h>

short_text human_number(uint64_t number)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, number);
    short_text out = {0};
    for (int from = 0, to = 0; from < length; from++) {
        if (from && (length - from) % 3 == 0)
            out.text[to++] = ',';
        out.text[to++] = digits[from];
    }
    return out;
}

short_text human_bytes(uint64_t bytes)
{
    short_text out;
    if (bytes < 1024) {
        snprintf(out.text, sizeof out.text, "%" PRIu64 " B", bytes);
        return out;
    }
    const char *unit = "KMGTPE";
    double amount = (double)bytes / 1024;
    for (; amount >= 1023.95; unit++)
        amount /= 1024;
    snprintf(out.text, sizeof out.text, "%.1f %ciB", amount, *unit);
    return out;
}

short_text human_duration(int64_t microseconds)
{
    short_text out;
    int64_t seconds = microseconds / 1000000;
    if (seconds < 1)
        snprintf(out.text, sizeof out.text, "%" PRId64 "ms", microseconds / 1000);
    else if (seconds < 60)
        snprintf(out.text, sizeof out.text, "%.1fs", (double)microseconds / 1e6);
    else if (seconds < 3600)
        snprintf(out.text, sizeof out.text, "%" PRId64 "m%02" PRId64 "s", seconds / 60, seconds % 60);
    else
        snprintf(out.text, sizeof out.text, "%" PRId64 "h%02" PRId64 "m", seconds / 3600, seconds / 60 % 60);
    return out;
}

short_text human_count(uint64_t count, const char *noun)
{
    slice stem = slice_of(noun);
    const char *ending = "s";
    if (slice_ends_with(stem, "ch") || slice_ends_with(stem, "x") || slice_ends_with(stem, "s")) {
        ending = "es";
    } else if (count != 1 && stem.len > 1 && slice_ends_with(stem, "y") && !strchr("aeiou", noun[stem.len - 2])) {
        ending = "ies";
        stem.len--;
    }
    short_text out;
    snprintf(out.text, sizeof out.text, "%.26s %.*s%s", human_number(count).text, SLICE_ARG(stem),
             plural(count, "", ending));
    return out;
}

bool human_parse_bytes(slice text, uint64_t *bytes)
{
    text = slice_trim(text);
    uint64_t whole = 0;
    if (!slice_to_u64(slice_take_digits(&text), &whole))
        return false;
    slice decimals = slice_take(&text, ".") ? slice_take_digits(&text) : SLICE("");
    double fraction = 0;
    for (size_t i = decimals.len; i-- > 0;)
        fraction = (fraction + (decimals.ptr[i] - '0')) / 10;

    text = slice_trim(text);
    size_t power = text.len ? slice_find_byte(SLICE("kmgtp"), ascii_lower(text.ptr[0])) : NOT_FOUND;
    uint64_t unit = power == NOT_FOUND ? 1 : (uint64_t)1024 << (10 * power);
    text = slice_from(text, unit > 1);
    if (text.len && !slice_is_nocase(text, "b") && !(unit > 1 && slice_is_nocase(text, "ib")))
        return false;
    return (unit > 1 || decimals.len == 0) && !__builtin_mul_overflow(whole, unit, bytes) &&
           !__builtin_add_overflow(*bytes, (uint64_t)(fraction * (double)unit), bytes);
}

enum { LONGEST_WORD = 63 };

static size_t edit_distance(slice a, slice b)
{
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= b.len; j++)
        row[j] = j;
    for (size_t i = 0; i < a.len; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.len; j++) {
            size_t replaced = diagonal + (ascii_lower(a.ptr[i]) != ascii_lower(b.ptr[j - 1]));
            diagonal = row[j];
            row[j] = MIN_OF(replaced, MIN_OF(row[j], row[j - 1]) + 1);
        }
    }
    return row[b.len];
}

void suggestion_consider(suggestion *s, const char *candidate)
{
    slice word = slice_head(slice_of(s->word), LONGEST_WORD);
    size_t tolerance = 1 + (word.len + 1) / 4;
    size_t distance = edit_distance(word, slice_head(slice_of(candidate), LONGEST_WORD));
    if (word.len >= 3 && strstr(candidate, s->word))
        distance = MIN_OF(distance, tolerance);
    if (distance <= tolerance && (!s->best || distance < s->distance)) {
        s->best = candidate;
        s->distance = distance;
    }
}
