#include "formats/history/job_string.h"

/* The offset of "ID:<number>, Type:", or NOT_FOUND. */
static size_t find_start(slice text)
{
    for (size_t from = 0, at = 0; (at = slice_find(slice_from(text, from), ", Type:")) != NOT_FOUND; from += at + 1) {
        size_t digits = from + at;
        while (digits && ascii_is_digit(text.ptr[digits - 1]))
            digits--;
        if (digits < from + at && slice_ends_with(slice_head(text, digits), "ID:"))
            return digits - strlen("ID:");
    }
    return NOT_FOUND;
}

/* A value with no comma after it may be cut, so it is not given. */
static slice take_field(slice *text, const char *label)
{
    slice rest = *text;
    if (!slice_take(&rest, label) || slice_find_byte(rest, ',') == NOT_FOUND)
        return SLICE("");
    slice value = slice_head(rest, slice_find_byte(rest, ','));
    *text = slice_from(rest, value.len);
    return value;
}

static int64_t take_number(slice *text, const char *label)
{
    int64_t number = 0;
    return slice_to_i64(take_field(text, label), &number) ? number : 0;
}

/* The error is free text, so it runs to the last ErrCount before the next job. */
static void take_error(slice *text, job_string *out)
{
    slice own = slice_head(*text, find_start(*text));
    size_t end = own.len;
    for (size_t from = 0, at = 0; (at = slice_find(slice_from(own, from), ", ErrCount:")) != NOT_FOUND; from += at + 1)
        end = from + at;
    out->error = slice_starts_with(own, "<nil>") ? SLICE("") : slice_head(own, end);
    *text = slice_from(*text, end);

    slice code = slice_from(out->error, slice_find_byte(out->error, ':'));
    uint64_t number = 0;
    if (slice_starts_with(out->error, "[") && slice_take(&code, ":") &&
        slice_to_u64(slice_take_digits(&code), &number) && slice_starts_with(code, "]") && number <= INT32_MAX)
        out->error_code = (int)number;
}

bool job_string_take(slice *text, job_string *out)
{
    size_t start = find_start(*text);
    if (start == NOT_FOUND)
        return false;
    *text = slice_from(*text, start);
    *out = (job_string){.error = SLICE("")};
    out->id = take_number(text, "ID:");
    out->type = job_type_parse(take_field(text, ", Type:"));
    out->state = job_state_parse(take_field(text, ", State:"));
    out->schema_state = schema_state_parse(take_field(text, ", SchemaState:"));
    out->schema_id = take_number(text, ", SchemaID:");
    out->table_id = take_number(text, ", TableID:");
    out->row_count = take_number(text, ", RowCount:");
    out->is_whole = slice_take(text, ", ArgLen:") && slice_take_digits(text).len;

    slice time = take_field(text, ", start time: ");
    zoned_moment started;
    if (moment_take(&time, &started))
        out->started = started.when;
    if (slice_take(text, ", Err:"))
        take_error(text, out);
    return true;
}
