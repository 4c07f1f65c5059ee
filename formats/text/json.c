#include "formats/text/json.h"

#include "formats/base/utf8.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static const char ends_early[] = "the text ends early";

json_reader json_open(slice text)
{
    const char *begin = text.ptr ? text.ptr : "";
    return (json_reader){.begin = begin, .at = begin, .end = begin + text.len};
}

void json_fail(json_reader *r, const char *problem)
{
    if (!r->problem) {
        r->problem = problem;
        r->problem_offset = (size_t)(r->at - r->begin);
    }
    r->at = r->end;
}

static bool expected(json_reader *r, const char *problem)
{
    json_fail(r, r->at == r->end ? ends_early : problem);
    return false;
}

status json_status(const json_reader *r, error *err)
{
    return r->problem ? error_set(err, ST_CORRUPT, "bad JSON at byte %zu: %s", r->problem_offset, r->problem) : ST_OK;
}

bool json_was_cut(const json_reader *r)
{
    return r->problem == ends_early;
}

static bool is_json_space(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

/* The next byte that is not white space, or NUL at the end. */
static inline char next_byte(json_reader *r)
{
    for (; r->at < r->end; r->at++)
        if ((uint8_t)*r->at > ' ' || !is_json_space(*r->at))
            return *r->at;
    return '\0';
}

status json_finish(json_reader *r, error *err)
{
    next_byte(r);
    if (r->at != r->end)
        json_fail(r, "more text follows the value");
    return json_status(r, err);
}

json_type json_peek(json_reader *r)
{
    char first = next_byte(r);
    switch (first) {
    case '{':
        return JSON_OBJECT;
    case '[':
        return JSON_ARRAY;
    case '"':
        return JSON_STRING;
    case 'n':
        return JSON_NULL;
    case 't':
    case 'f':
        return JSON_BOOL;
    default:
        return first == '-' || ascii_is_digit(first) ? JSON_NUMBER : JSON_INVALID;
    }
}

static inline void take_word(json_reader *r, slice word)
{
    size_t left = (size_t)(r->end - r->at);
    if (left >= word.len && memcmp(r->at, word.ptr, word.len) == 0)
        r->at += word.len;
    else
        json_fail(r,
                  left < word.len && memcmp(r->at, word.ptr, left) == 0 ? ends_early : "expected true, false or null");
}

/* For a value of another type than was asked for, which only null may be. */
static bool take_null_instead(json_reader *r, const char *problem)
{
    if (next_byte(r) != 'n')
        return expected(r, problem);
    take_word(r, SLICE("null"));
    return false;
}

static inline bool enter(json_reader *r, char opening, const char *problem)
{
    if (next_byte(r) != opening)
        return take_null_instead(r, problem);
    if (r->depth == JSON_DEEPEST)
        return expected(r, "values are nested deeper than the limit of 256");
    r->depth++;
    r->at++;
    r->is_first = true;
    return true;
}

bool json_enter_object(json_reader *r)
{
    return enter(r, '{', "expected an object");
}

bool json_enter_array(json_reader *r)
{
    return enter(r, '[', "expected an array");
}

static inline bool next_member(json_reader *r, char closing)
{
    bool is_first = r->is_first;
    char byte = next_byte(r);
    r->is_first = false;
    if (byte == closing) {
        r->at++;
        r->depth--;
        return false;
    }
    if (is_first ? !byte : byte != ',')
        return expected(r, "expected a comma or a closing bracket");
    r->at += !is_first;
    return true;
}

bool json_next_item(json_reader *r)
{
    return next_member(r, ']');
}

/* The first quote, backslash, control character or byte above ASCII. */
static inline const char *skip_plain_text(const char *at, const char *end)
{
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
        __m128i marks =
            _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')), _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
        unsigned found = (unsigned)_mm_movemask_epi8(_mm_or_si128(marks, _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '))));
        if (found)
            return at + __builtin_ctz(found);
    }
#endif
    while (at < end && *at != '"' && *at != '\\' && (int8_t)*at >= ' ')
        at++;
    return at;
}

static bool skip_escape(json_reader *r)
{
    if (++r->at == r->end || !*r->at || !strchr("\"\\/bfnrtu", *r->at))
        return expected(r, "unknown escape in a string");
    for (int digits = *r->at++ == 'u' ? 4 : 0; digits > 0; digits--, r->at++)
        if (r->at == r->end || ascii_hex_value(*r->at) < 0)
            return expected(r, "\\u needs four hex digits");
    return true;
}

static bool skip_to_closing_quote(json_reader *r)
{
    while (r->at < r->end && (uint8_t)*r->at >= ' ') {
        if (*r->at == '"')
            return true;
        if (*r->at != '\\')
            r->at++;
        else if (!skip_escape(r))
            return false;
        r->at = skip_plain_text(r->at, r->end);
    }
    return expected(r, "a control character stands in a string");
}

static inline json_string read_quoted(json_reader *r)
{
    const char *start = r->at + 1;
    r->at = skip_plain_text(start, r->end);
    bool is_plain = r->at < r->end && *r->at == '"';
    if (!is_plain && !skip_to_closing_quote(r))
        return (json_string){SLICE(""), true};
    return (json_string){{start, (size_t)(r->at++ - start)}, is_plain};
}

json_string json_read_string(json_reader *r)
{
    if (next_byte(r) == '"')
        return read_quoted(r);
    take_null_instead(r, "expected a string");
    return (json_string){SLICE(""), true};
}

bool json_next_key(json_reader *r, slice *key)
{
    if (!next_member(r, '}'))
        return false;
    if (next_byte(r) != '"')
        return expected(r, "expected a key in quotes");
    *key = read_quoted(r).raw;
    if (next_byte(r) != ':')
        return expected(r, "expected a colon");
    r->at++;
    return true;
}

bool json_read_bool(json_reader *r)
{
    char first = next_byte(r);
    if (first == 't')
        take_word(r, SLICE("true"));
    else if (first == 'f')
        take_word(r, SLICE("false"));
    else
        take_null_instead(r, "expected true or false");
    return first == 't';
}

static inline bool take_byte(json_reader *r, char byte)
{
    bool found = r->at < r->end && *r->at == byte;
    r->at += found;
    return found;
}

static inline bool take_digits(json_reader *r)
{
    const char *start = r->at;
    while (r->at < r->end && ascii_is_digit(*r->at))
        r->at++;
    return r->at > start || expected(r, "expected a number");
}

slice json_read_number(json_reader *r)
{
    if (next_byte(r) == 'n') {
        take_word(r, SLICE("null"));
        return SLICE("0");
    }
    const char *start = r->at;
    take_byte(r, '-');
    if (!take_byte(r, '0'))
        take_digits(r);
    if (take_byte(r, '.'))
        take_digits(r);
    if (take_byte(r, 'e') || take_byte(r, 'E')) {
        if (!take_byte(r, '+'))
            take_byte(r, '-');
        take_digits(r);
    }
    return r->problem ? SLICE("0") : (slice){start, (size_t)(r->at - start)};
}

int64_t json_read_i64(json_reader *r)
{
    int64_t value = 0;
    if (!slice_to_i64(json_read_number(r), &value))
        json_fail(r, "expected a whole number that fits in 64 bits");
    return value;
}

uint64_t json_read_u64(json_reader *r)
{
    uint64_t value = 0;
    if (!slice_to_u64(json_read_number(r), &value))
        json_fail(r, "expected a whole number from 0 that fits in 64 bits");
    return value;
}

slice json_skip(json_reader *r)
{
    json_type type = json_peek(r);
    const char *start = r->at;
    slice key;
    switch (type) {
    case JSON_OBJECT:
        for (json_enter_object(r); json_next_key(r, &key);)
            json_skip(r);
        break;
    case JSON_ARRAY:
        for (json_enter_array(r); json_next_item(r);)
            json_skip(r);
        break;
    case JSON_STRING:
        read_quoted(r);
        break;
    case JSON_NUMBER:
        json_read_number(r);
        break;
    case JSON_NULL:
    case JSON_BOOL:
        json_read_bool(r);
        break;
    case JSON_INVALID:
        expected(r, "expected a value");
        break;
    }
    return (slice){start, (size_t)(r->at - start)};
}

static uint32_t take_code_unit(slice *raw)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < 4 && i < raw->len; i++)
        unit = unit << 4 | ((uint32_t)ascii_hex_value(raw->ptr[i]) & 15);
    *raw = slice_from(*raw, 4);
    return unit;
}

/* *raw starts after the backslash. */
static uint32_t take_escape(slice *raw)
{
    uint32_t letter = utf8_take(raw);
    size_t named = letter < 0x80 ? slice_find_byte(SLICE("bfnrt"), (char)letter) : NOT_FOUND;
    if (letter != 'u')
        return named == NOT_FOUND ? letter : (uint32_t) "\b\f\n\r\t"[named];

    uint32_t high = take_code_unit(raw);
    if ((high & 0xf800) != 0xd800)
        return high;
    slice rest = *raw;
    uint32_t low = high < 0xdc00 && slice_take(&rest, "\\u") ? take_code_unit(&rest) : 0;
    if ((low & 0xfc00) != 0xdc00)
        return UTF8_INVALID;
    *raw = rest;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

void json_decode(slice raw, buf *out)
{
    while (raw.len) {
        size_t plain = (size_t)(skip_plain_text(raw.ptr, raw.ptr + raw.len) - raw.ptr);
        buf_put(out, slice_head(raw, plain));
        raw = slice_from(raw, plain);
        if (raw.len) {
            uint32_t code_point = raw.len > 1 && slice_take(&raw, "\\") ? take_escape(&raw) : utf8_take(&raw);
            utf8_put(out, code_point == UTF8_INVALID ? 0xfffd : code_point);
        }
    }
}

slice json_read_text(json_reader *r, buf *scratch)
{
    json_string string = json_read_string(r);
    if (string.is_plain)
        return string.raw;
    scratch->len = 0;
    json_decode(string.raw, scratch);
    return buf_slice(scratch);
}
