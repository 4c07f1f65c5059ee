#include "formats/base/json_writer.h"

#include "formats/base/quote.h"

#include <inttypes.h>
#include <math.h>

enum { FLUSH_BYTES = 64 * 1024 };

static void flush(json_writer *w)
{
    fwrite(buf_slice(&w->text).ptr, 1, w->text.len, w->file);
    w->text.len = 0;
}

static bool breaks_lines(const json_writer *w)
{
    return w->file && w->depth && !w->one_line_depth;
}

static void break_line(json_writer *w, unsigned depth)
{
    buf_put_byte(&w->text, '\n');
    while (depth--)
        buf_put_text(&w->text, "  ");
}

static buf *begin_value(json_writer *w, const char *key)
{
    if (w->file && w->text.len >= FLUSH_BYTES)
        flush(w);
    if (w->has_members && w->depth)
        buf_put_text(&w->text, breaks_lines(w) ? "," : ", ");
    if (breaks_lines(w))
        break_line(w, w->depth);
    if (key) {
        quote_put_json(&w->text, slice_of(key));
        buf_put_text(&w->text, ": ");
    }
    w->has_members = true;
    return &w->text;
}

static void begin_container(json_writer *w, const char *key, char opening)
{
    buf_put_byte(begin_value(w, key), opening);
    w->depth++;
    w->has_members = false;
}

static void end_container(json_writer *w, char closing)
{
    if (w->has_members && breaks_lines(w))
        break_line(w, w->depth - 1);
    buf_put_byte(&w->text, closing);
    if (w->one_line_depth == w->depth)
        w->one_line_depth = 0;
    w->depth--;
    w->has_members = true;
}

void json_begin_object(json_writer *w, const char *key)
{
    begin_container(w, key, '{');
}

void json_end_object(json_writer *w)
{
    end_container(w, '}');
}

void json_begin_array(json_writer *w, const char *key)
{
    begin_container(w, key, '[');
}

void json_end_array(json_writer *w)
{
    end_container(w, ']');
}

void json_on_one_line(json_writer *w)
{
    if (!w->one_line_depth)
        w->one_line_depth = w->depth;
}

void json_put_raw(json_writer *w, const char *key, slice json)
{
    buf_put(begin_value(w, key), json);
}

void json_put_null(json_writer *w, const char *key)
{
    json_put_raw(w, key, SLICE("null"));
}

void json_put_bool(json_writer *w, const char *key, bool value)
{
    json_put_raw(w, key, value ? SLICE("true") : SLICE("false"));
}

void json_put_int(json_writer *w, const char *key, int64_t value)
{
    buf_printf(begin_value(w, key), "%" PRId64, value);
}

void json_put_known_int(json_writer *w, const char *key, int64_t value)
{
    if (value)
        json_put_int(w, key, value);
    else
        json_put_null(w, key);
}

void json_put_real(json_writer *w, const char *key, double value)
{
    if (isfinite(value))
        buf_printf(begin_value(w, key), "%.10g", value);
    else
        json_put_null(w, key);
}

void json_put_slice(json_writer *w, const char *key, slice text)
{
    quote_put_json(begin_value(w, key), text);
}

void json_put_text(json_writer *w, const char *key, const char *text)
{
    if (text)
        json_put_slice(w, key, slice_of(text));
    else
        json_put_null(w, key);
}

void json_put_big(json_writer *w, const char *key, uint64_t value)
{
    buf_printf(begin_value(w, key), "\"%" PRIu64 "\"", value);
}

void json_writer_close(json_writer *w)
{
    if (w->file) {
        buf_put_byte(&w->text, '\n');
        flush(w);
    }
    buf_free(&w->text);
}
