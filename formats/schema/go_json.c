#include "formats/schema/go_json.h"

#include "formats/base/utf8.h"

#include <stdio.h>

enum { SHORT_ESCAPE = 2, LONG_ESCAPE = 6, MOST_FLOAT_DIGITS = 17 };

static size_t character_bytes(uint32_t character, size_t utf8_bytes)
{
    switch (character) {
    case '"':
    case '\\':
    case '\n':
    case '\r':
    case '\t':
        return SHORT_ESCAPE;
    case 0x2028:
    case 0x2029:
    case UTF8_INVALID:
        return LONG_ESCAPE;
    default:
        return character < 0x80 ? LONG_ESCAPE : utf8_bytes;
    }
}

static size_t count_text(slice text, size_t *shortened)
{
    size_t bytes = text.len;
    while (text.len) {
        text = slice_from(text, (size_t)(go_json_skip_plain(text.ptr, text.ptr + text.len) - text.ptr));
        size_t left = text.len;
        if (!left)
            break;
        uint32_t character = utf8_take(&text);
        bytes += character_bytes(character, left - text.len) - (left - text.len);
        *shortened += character == '\b' || character == '\f';
    }
    return bytes;
}

size_t go_json_text_bytes(slice text)
{
    size_t shortened = 0;
    return count_text(text, &shortened);
}

void go_json_tally_text(tally *t, condition when, condition short_escapes, slice text)
{
    size_t shortened = 0;
    tally_add(t, when, (int64_t)count_text(text, &shortened));
    if (shortened)
        tally_add(t, condition_and(when, short_escapes), (int64_t)shortened * (SHORT_ESCAPE - LONG_ESCAPE));
}

/* The fewest digits that give the number back, with an exponent unless that is within the given range. */
static short_text shortest_float(double number, long least_plain_exponent)
{
    enum { GREATEST_PLAIN_EXPONENT = 20 };
    short_text out;
    int decimals = 0;
    do
        snprintf(out.text, sizeof out.text, "%.*e", decimals, number);
    while (strtod(out.text, NULL) != number && ++decimals < MOST_FLOAT_DIGITS);

    char *mark = strchr(out.text, 'e');
    long exponent = mark ? strtol(mark + 1, NULL, 10) : 0;
    if (!mark || exponent < least_plain_exponent || exponent > GREATEST_PLAIN_EXPONENT)
        return out;
    if (exponent <= decimals) {
        snprintf(out.text, sizeof out.text, "%.*f", decimals - (int)exponent, number);
        return out;
    }

    char *point = strchr(out.text, '.');
    if (point)
        memmove(point, point + 1, (size_t)(mark-- - point));
    memset(mark, '0', (size_t)(exponent - decimals));
    mark[exponent - decimals] = '\0';
    return out;
}

short_text go_json_float(double number)
{
    short_text out = shortest_float(number, -6);
    char *padded = strstr(out.text, "e-0");
    if (padded)
        memmove(padded + 2, padded + 3, 2);
    return out;
}

short_text go_printed_float(double number)
{
    return shortest_float(number, -4);
}
