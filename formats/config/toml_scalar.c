#include "formats/base/moment.h"
#include "formats/base/utf8.h"
#include "formats/config/toml_parser.h"

#include <errno.h>
#include <stdlib.h>

bool toml_fail(toml_cursor *t, const char *cause)
{
    if (slice_starts_with(t->rest, "\xc2\xa0"))
        cause = "a no-break space, as in text copied from a web page; type a plain space";
    else if (slice_starts_with(t->rest, "\r") && !slice_starts_with(t->rest, "\r\n"))
        cause = "a line ends in CR alone; save the file with LF or CRLF";
    else if (slice_starts_with(t->rest, "```"))
        cause = "a Markdown code fence; remove it";
    if (t->st == ST_OK)
        t->st = error_set(t->err, ST_CORRUPT, "line %u: %s", t->line, cause);
    return false;
}

bool toml_take_line_end(toml_cursor *t)
{
    bool found = slice_take(&t->rest, "\n") || slice_take(&t->rest, "\r\n");
    t->line += found;
    return found;
}

void toml_skip_blanks(toml_cursor *t)
{
    while (t->rest.len && (t->rest.ptr[0] == ' ' || t->rest.ptr[0] == '\t'))
        t->rest = slice_from(t->rest, 1);
}

bool toml_is_control(char c)
{
    return ((unsigned char)c < ' ' && c != '\t') || c == 0x7f;
}

static bool take_code_point(toml_cursor *t, size_t digit_count)
{
    uint32_t code = 0;
    for (size_t i = 0; i < digit_count; i++) {
        int digit = i < t->rest.len ? ascii_hex_value(t->rest.ptr[i]) : -1;
        if (digit < 0)
            return toml_fail(t, "a \\u escape lacks its hex digits; put a Windows path in single quotes");
        code = code << 4 | (uint32_t)digit;
    }
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return toml_fail(t, "a \\u escape names no character");
    t->rest = slice_from(t->rest, digit_count);
    utf8_put(&t->scratch, code);
    return true;
}

static bool take_escape(toml_cursor *t, bool is_multiline)
{
    static const char letters[] = "btnfr\"\\", bytes[] = "\b\t\n\f\r\"\\";
    const char *found = t->rest.len ? memchr(letters, t->rest.ptr[0], sizeof(letters) - 1) : NULL;
    if (found) {
        buf_put_byte(&t->scratch, bytes[found - letters]);
        t->rest = slice_from(t->rest, 1);
        return true;
    }
    if (slice_take(&t->rest, "u"))
        return take_code_point(t, 4);
    if (slice_take(&t->rest, "U"))
        return take_code_point(t, 8);
    toml_skip_blanks(t);
    if (!is_multiline || !toml_take_line_end(t))
        return toml_fail(t, "a string has an unknown escape; write \\\\, or use single quotes");
    do
        toml_skip_blanks(t);
    while (toml_take_line_end(t));
    return true;
}

static slice keep(toml_cursor *t, slice text)
{
    return (slice){arena_copy(t->memory, text), text.len};
}

bool toml_take_string(toml_cursor *t, bool may_span_lines, slice *out)
{
    bool is_basic = t->rest.ptr[0] == '"';
    const char *triple = is_basic ? "\"\"\"" : "'''", *single = triple + 2;
    bool is_multiline = may_span_lines && slice_take(&t->rest, triple);
    if (is_multiline)
        toml_take_line_end(t);
    else
        slice_take(&t->rest, single);

    t->scratch.len = 0;
    while (!slice_take(&t->rest, is_multiline ? triple : single)) {
        if (is_multiline && toml_take_line_end(t)) {
            buf_put_byte(&t->scratch, '\n');
        } else if (!t->rest.len || toml_is_control(t->rest.ptr[0])) {
            return toml_fail(t, "a string is not closed, or holds a control character");
        } else if (is_basic && slice_take(&t->rest, "\\")) {
            if (!take_escape(t, is_multiline))
                return false;
        } else {
            buf_put_byte(&t->scratch, t->rest.ptr[0]);
            t->rest = slice_from(t->rest, 1);
        }
    }
    /* Up to two quotes before the closing three belong to the value. */
    for (int i = 0; is_multiline && i < 2 && slice_take(&t->rest, single); i++)
        buf_put_text(&t->scratch, single);
    *out = keep(t, buf_slice(&t->scratch));
    return true;
}

static bool take_field(slice *text, size_t digit_count, int most, int *out)
{
    uint64_t number = 0;
    slice digits = slice_take_digits(text);
    if (digits.len != digit_count || !slice_to_u64(digits, &number) || number > (uint64_t)most)
        return false;
    *out = (int)number;
    return true;
}

static bool take_hour_and_minute(slice *text)
{
    int ignored = 0;
    return take_field(text, 2, 23, &ignored) && slice_take(text, ":") && take_field(text, 2, 59, &ignored);
}

static bool take_time(slice *text)
{
    int second = 0;
    return take_hour_and_minute(text) && slice_take(text, ":") && take_field(text, 2, 60, &second) &&
           (!slice_take(text, ".") || slice_take_digits(text).len);
}

static bool take_date(slice *text)
{
    enum { CALENDAR_CYCLE = 400 };
    civil_time date = {0};
    moment ignored = 0;
    if (!take_field(text, 4, 9999, &date.year) || !slice_take(text, "-") || !take_field(text, 2, 12, &date.month) ||
        !slice_take(text, "-") || !take_field(text, 2, 31, &date.day))
        return false;
    date.year = 2000 + date.year % CALENDAR_CYCLE;
    return moment_from_civil(date, &ignored);
}

static bool is_date_time(slice text)
{
    slice time = text;
    if (take_time(&time))
        return !time.len;
    if (!take_date(&text))
        return false;
    if (!text.len)
        return true;
    if (!(slice_take(&text, "T") || slice_take(&text, "t") || slice_take(&text, " ")) || !take_time(&text))
        return false;
    if (slice_take(&text, "+") || slice_take(&text, "-"))
        return take_hour_and_minute(&text) && !text.len;
    return !text.len || slice_is_nocase(text, "z");
}

/* Moves digits of `base` to `out`. An underscore must have a digit on each side. */
static bool take_digits(slice *text, int base, buf *out)
{
    do {
        size_t count = 0;
        while (count < text->len && ascii_hex_value(text->ptr[count]) >= 0 && ascii_hex_value(text->ptr[count]) < base)
            count++;
        if (!count)
            return false;
        buf_put(out, slice_head(*text, count));
        *text = slice_from(*text, count);
    } while (slice_take(text, "_"));
    return true;
}

static bool take_one_of(slice *text, const char *bytes, buf *out)
{
    if (!text->len || !strchr(bytes, text->ptr[0]))
        return false;
    buf_put_byte(out, text->ptr[0]);
    *text = slice_from(*text, 1);
    return true;
}

/* Writes the number as C reads it, and sets the kind. */
static bool spell_decimal(slice text, buf *digits, toml_kind *kind)
{
    take_one_of(&text, "+-", digits);
    if (slice_is(text, "inf") || slice_is(text, "nan")) {
        buf_put(digits, text);
        *kind = TOML_FLOAT;
        return true;
    }
    size_t start = digits->len;
    if (!take_digits(&text, 10, digits) || (digits->ptr[start] == '0' && digits->len > start + 1))
        return false;
    if (text.len)
        *kind = TOML_FLOAT;
    if (take_one_of(&text, ".", digits) && !take_digits(&text, 10, digits))
        return false;
    if (take_one_of(&text, "eE", digits)) {
        take_one_of(&text, "+-", digits);
        return take_digits(&text, 10, digits) && !text.len;
    }
    return !text.len;
}

static bool read_number(toml_cursor *t, toml_value *out)
{
    slice text = out->text;
    int base = slice_take(&text, "0x") ? 16 : slice_take(&text, "0o") ? 8 : slice_take(&text, "0b") ? 2 : 10;
    t->scratch.len = 0;
    out->kind = TOML_INTEGER;
    if (base == 10 ? !spell_decimal(text, &t->scratch, &out->kind) : !take_digits(&text, base, &t->scratch) || text.len)
        return toml_fail(t, text.len ? "the value is no number, date or boolean; a string needs quotes"
                                     : "a value is missing");
    if (out->kind == TOML_FLOAT) {
        out->real = strtod(buf_text(&t->scratch), NULL);
        return true;
    }
    errno = 0;
    out->integer = strtoll(buf_text(&t->scratch), NULL, base);
    return errno == 0 || toml_fail(t, "an integer does not fit in 64 bits");
}

static size_t bare_value_length(slice text)
{
    enum { DATE_LENGTH = 10 };
    size_t length = 0;
    for (; length < text.len; length++) {
        char c = text.ptr[length];
        bool parts_date_from_time = c == ' ' && length == DATE_LENGTH && text.ptr[4] == '-' && length + 1 < text.len &&
                                    ascii_is_digit(text.ptr[length + 1]);
        if (!ascii_is_letter(c) && !ascii_is_digit(c) && !(c && strchr("+-_.:", c)) && !parts_date_from_time)
            break;
    }
    return length;
}

bool toml_take_scalar(toml_cursor *t, toml_value *out)
{
    if (slice_starts_with(t->rest, "\"") || slice_starts_with(t->rest, "'")) {
        out->kind = TOML_STRING;
        return toml_take_string(t, true, &out->text);
    }
    out->text = keep(t, slice_head(t->rest, bare_value_length(t->rest)));
    t->rest = slice_from(t->rest, out->text.len);
    out->boolean = slice_is(out->text, "true");
    if (out->boolean || slice_is(out->text, "false"))
        out->kind = TOML_BOOLEAN;
    else if (is_date_time(out->text))
        out->kind = TOML_DATE_TIME;
    else
        return read_number(t, out);
    return true;
}
