#include "formats/log/lines.h"

#include "formats/log/entry.h"

enum {
    KEPT_FIELD_END = 2048,
    MOST_KEPT_FIELDS = 64,
};

/* Moves a cut forwards until it parts no escape. */
static size_t safe_cut(const buf *line, size_t at)
{
    while (at < line->len && line->ptr[at - 1] == '\\')
        at++;
    return MIN_OF(at, line->len);
}

static size_t find_field_boundary(slice text)
{
    for (size_t at = 0, found; (found = log_find_closing_quote(slice_from(text, at))) != NOT_FOUND;) {
        at += found + 1;
        if (at < text.len && (text.ptr[at] == ']' || text.ptr[at] == ','))
            return at;
    }
    return NOT_FOUND;
}

/* An error's cause comes last in its field, so what goes is the middle of each field past the head. */
static void shorten(log_lines *lines, buf *line)
{
    size_t kept = safe_cut(line, LOG_KEPT_HEAD);
    size_t from = kept;
    for (size_t field = 0; from < line->len; field++) {
        slice rest = slice_from(buf_slice(line), from);
        size_t boundary = field < MOST_KEPT_FIELDS ? MIN_OF(find_field_boundary(rest), rest.len) : rest.len;
        size_t start = boundary > KEPT_FIELD_END ? safe_cut(line, from + boundary - KEPT_FIELD_END) : from;
        size_t end = MAX_OF(start, safe_cut(line, from + boundary + KEPT_FIELD_END));
        slice dropped = slice_head(rest, start - from);
        if (!lines->overflow && log_find_time(dropped) != NOT_FOUND && log_find_closing_quote(dropped) != NOT_FOUND)
            lines->overflow = lines->number;
        memmove(line->ptr + kept, line->ptr + start, end - start);
        kept += end - start;
        from = end;
    }
    line->len = MIN_OF(kept, LOG_KEPT_HEAD + (LOG_LONGEST_LINE - LOG_KEPT_HEAD) / 2);
}

void log_lines_extend(log_lines *lines, buf *line, slice part)
{
    buf_put(line, part);
    if (line->len > LOG_LONGEST_LINE)
        shorten(lines, line);
}

static status refill(log_lines *lines, error *err)
{
    status st = stream_next(lines->in, &lines->window, err);
    if (st != ST_OK) {
        lines->window = SLICE("");
    } else if (!lines->separator) {
        (void)slice_take(&lines->window, "\xef\xbb\xbf");
        bool is_old_mac = slice_find_byte(lines->window, '\n') == NOT_FOUND && slice_contains(lines->window, "\r");
        lines->separator = is_old_mac ? '\r' : '\n';
    }
    return st;
}

/* Moves the window's text before the next line end into *part. False if there is no line end in it. */
static bool take_from_window(log_lines *lines, slice *part)
{
    const char *end = lines->window.len ? memchr(lines->window.ptr, lines->separator, lines->window.len) : NULL;
    *part = slice_head(lines->window, end ? (size_t)(end - lines->window.ptr) : NOT_FOUND);
    lines->window = slice_from(lines->window, part->len + 1);
    return end != NULL;
}

static status next_physical_line(log_lines *lines, slice *line, error *err)
{
    bool has_end = take_from_window(lines, line);
    if (!has_end) {
        lines->long_line.len = 0;
        log_lines_extend(lines, &lines->long_line, *line);
        status st = ST_OK;
        while (!has_end && (st = refill(lines, err)) == ST_OK) {
            has_end = take_from_window(lines, line);
            log_lines_extend(lines, &lines->long_line, *line);
        }
        /* A stream's end and its failure are both sticky, so they can wait for the next call. */
        if (!has_end && !lines->long_line.len)
            return st;
        *line = buf_slice(&lines->long_line);
    }
    if (line->len && line->ptr[line->len - 1] == '\r')
        line->len--;
    lines->count++;
    return ST_OK;
}

typedef enum { NOT_WRAPPED, WRAPPED_PART, WRAPPED_END } wrapping;

/* 2023-05-09T08:20:49.123456789Z stdout F text, where P for F says that the line goes on. */
static wrapping unwrap_cri(log_lines *lines, slice line)
{
    enum { LONGEST_TIME = 40 };
    slice rest = slice_from(line, slice_find_byte(slice_head(line, LONGEST_TIME), ' '));
    if (!slice_take(&rest, " stdout ") && !slice_take(&rest, " stderr "))
        return NOT_WRAPPED;
    bool is_part = slice_take(&rest, "P");
    if (!is_part && !slice_take(&rest, "F"))
        return NOT_WRAPPED;
    log_lines_extend(lines, &lines->unwrapped, slice_from(rest, 1));
    return is_part ? WRAPPED_PART : WRAPPED_END;
}

/* Where a log viewer's JSON object holds a whole text record as one of its strings. */
static size_t find_wrapped_record(slice line)
{
    size_t time = log_find_time(line);
    if (time == NOT_FOUND || time == 0 || line.ptr[time - 1] != '"')
        return NOT_FOUND;
    return slice_contains(slice_head(line, time - 1), "\"message\":\"") ? NOT_FOUND : time;
}

/* Docker's {"log":"text\n",...}, which goes on in the next object until the text ends in a line end. */
static wrapping unwrap_json(log_lines *lines, slice line)
{
    slice text = line;
    bool is_docker = slice_take(&text, "{\"log\":");
    size_t start = is_docker ? slice_find_byte(text, '"') : find_wrapped_record(text);
    if (start == NOT_FOUND)
        return NOT_WRAPPED;
    text = slice_from(text, start + is_docker);
    buf *out = &lines->unwrapped;
    log_put_unescaped(out, slice_head(text, log_find_closing_quote(text)));
    log_lines_extend(lines, out, SLICE(""));
    size_t with_line_end = out->len;
    while (out->len && (out->ptr[out->len - 1] == '\n' || out->ptr[out->len - 1] == '\r'))
        out->len--;
    enum { SHORTEST_PART = 1024 }; /* docker cuts at 16 KiB; other tools drop the line end */
    return is_docker && out->len == with_line_end && text.len >= SHORTEST_PART ? WRAPPED_PART : WRAPPED_END;
}

static wrapping unwrap(log_lines *lines, slice line)
{
    if (line.len < 2 || line.ptr[0] == '[')
        return NOT_WRAPPED;
    if (line.ptr[0] == '{')
        return unwrap_json(lines, line);
    return ascii_is_digit(line.ptr[0]) ? unwrap_cri(lines, line) : NOT_WRAPPED;
}

status log_lines_next(log_lines *lines, slice *line, error *err)
{
    lines->number = lines->count + 1;
    lines->unwrapped.len = 0;
    wrapping found = WRAPPED_PART;
    status st = ST_OK;
    while (found == WRAPPED_PART && (st = next_physical_line(lines, line, err)) == ST_OK)
        found = unwrap(lines, *line);
    if (st != ST_OK && !lines->unwrapped.len)
        return st;
    if (found == NOT_WRAPPED && lines->unwrapped.len)
        log_lines_extend(lines, &lines->unwrapped, *line);
    if (found != NOT_WRAPPED || lines->unwrapped.len)
        *line = buf_slice(&lines->unwrapped);
    return ST_OK;
}

void log_lines_free(log_lines *lines)
{
    buf_free(&lines->long_line);
    buf_free(&lines->unwrapped);
}
