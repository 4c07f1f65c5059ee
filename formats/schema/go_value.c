#include "formats/schema/go_value.h"

#include "formats/base/utf8.h"

#include <math.h>

slice go_decode_text(go_decoder *d, json_string string)
{
    if (string.is_plain || (slice_find_byte(string.raw, '\\') == NOT_FOUND && utf8_is_valid(string.raw)))
        return string.raw;
    buf decoded = {0};
    json_decode(string.raw, &decoded);
    size_t length = decoded.len;
    return (slice){buf_finish(&decoded, d->memory), length};
}

void go_tally_text(go_decoder *d, slice text)
{
    go_json_tally_text(d->size, d->when, (condition){.writer_has = DOES(JSON_SHORT_CONTROL_ESCAPES)}, text);
    d->bytes += 2;
}

slice go_read_any_string(go_decoder *d)
{
    slice text = go_decode_text(d, json_read_string(&d->json));
    go_tally_text(d, text);
    return text;
}

/* `br debug decode` passes numbers through a double, which rounds the largest up to one past the type's range. */
int64_t go_read_any_integer(go_decoder *d, bool is_signed)
{
    slice text = json_read_number(&d->json);
    int64_t number = 0;
    uint64_t bits = 0;
    if (slice_is(text, is_signed ? "9223372036854776000" : "18446744073709552000"))
        number = is_signed ? INT64_MAX : -1;
    else if (is_signed && slice_is(text, "-9223372036854776000"))
        number = INT64_MIN;
    else if (!is_signed && slice_to_u64(text, &bits))
        number = (int64_t)bits;
    else if (!is_signed || !slice_to_i64(text, &number))
        json_fail(&d->json, "expected a whole number within its type's range");
    d->bytes += is_signed ? signed_digits(number) : unsigned_digits((uint64_t)number);
    return number;
}

bool go_read_bool(go_decoder *d)
{
    bool value = json_read_bool(&d->json);
    d->bytes += value ? 4 : 5;
    return value;
}

bool go_take_null(go_decoder *d)
{
    if (json_peek(&d->json) != JSON_NULL)
        return false;
    json_skip(&d->json);
    d->bytes += 4;
    return true;
}

slice go_read_bytes(go_decoder *d)
{
    if (go_take_null(d))
        return (slice){0};
    slice text = go_read_string(d);
    size_t digits = 0;
    while (digits < text.len && base64_value(text.ptr[digits]) >= 0)
        digits++;
    slice padding = slice_from(text, digits);
    if (text.len % 4 || !slice_equal(padding, slice_head(SLICE("=="), padding.len)))
        json_fail(&d->json, "expected base64");
    return text;
}

static slice read_float(go_decoder *d)
{
    double number = strtod(arena_copy(d->memory, json_read_number(&d->json)), NULL);
    if (!isfinite(number)) {
        json_fail(&d->json, "a number is too large");
        return SLICE("");
    }
    d->bytes += (int64_t)strlen(go_json_float(number).text);
    return slice_of(arena_copy(d->memory, slice_of(go_printed_float(number).text)));
}

slice go_read_any(go_decoder *d)
{
    json_type type = json_peek(&d->json);
    if (type == JSON_STRING)
        return go_read_string(d);
    if (type == JSON_NUMBER)
        return read_float(d);
    const char *start = d->json.at;
    return go_read_opaque(d) ? (slice){start, (size_t)(d->json.at - start)} : (slice){0};
}

bool go_read_opaque(go_decoder *d)
{
    json_reader *json = &d->json;
    json_type type = json_peek(json);
    int64_t members = 0;
    slice key;
    if (type == JSON_STRING) {
        go_read_string(d);
    } else if (type == JSON_ARRAY) {
        for (json_enter_array(json); json_next_item(json); members++)
            go_read_opaque(d);
    } else if (type == JSON_OBJECT) {
        for (json_enter_object(json); json_next_key(json, &key); members++) {
            go_tally_text(d, go_decode_text(d, (json_string){key, false}));
            d->bytes++;
            go_read_opaque(d);
        }
    } else {
        d->bytes += (int64_t)json_skip(json).len;
    }
    if (type == JSON_ARRAY || type == JSON_OBJECT)
        d->bytes += MAX_OF(members, 1) + 1;
    return type != JSON_NULL;
}
