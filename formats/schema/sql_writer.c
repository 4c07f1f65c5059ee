#include "formats/schema/sql_writer.h"

#include <inttypes.h>

static const char *const string_escapes[256] = {
    ['\0'] = "\\0", ['\n'] = "\\n", ['\r'] = "\\r", ['\''] = "''", ['\\'] = "\\",
};

void sql_put_raw(sql_writer *w, slice text)
{
    if (w->text)
        buf_put(w->text, text);
    else
        go_json_tally_text(w->size, w->when, (condition){.br_has = DOES(JSON_SHORT_CONTROL_ESCAPES)}, text);
}

static void put_string_body(sql_writer *w, slice text, bool may_double_backslash)
{
    size_t start = 0;
    for (size_t at = 0; at < text.len; at++) {
        const char *escape = string_escapes[(unsigned char)text.ptr[at]];
        if (!escape)
            continue;
        sql_put_raw(w, (slice){text.ptr + start, at - start});
        sql_put_raw(w, slice_of(escape));
        start = at + 1;
        if (text.ptr[at] == '\\' && (w->br & DIALECT_FOR_SCRIPT))
            sql_put_raw(w, SLICE("\\"));
        else if (text.ptr[at] == '\\' && may_double_backslash)
            WHERE_BR(w, SHOW_ESCAPES_BACKSLASH)
                sql_put_raw(w, SLICE("\\"));
    }
    sql_put_raw(w, slice_from(text, start));
}

void sql_put_keeping_backslashes(sql_writer *w, slice text)
{
    put_string_body(w, text, false);
}

void sql_put_escaped(sql_writer *w, slice text)
{
    put_string_body(w, text, true);
}

void sql_put_quoted(sql_writer *w, char quote, slice text)
{
    const char mark[] = {quote, '\0'};
    sql_put(w, mark);
    for (size_t at; (at = slice_find_byte(text, quote)) != NOT_FOUND; text = slice_from(text, at + 1))
        sql_put_text(w, "", slice_head(text, at + 1), mark);
    sql_put_text(w, "", text, mark);
}

void sql_put_digits(sql_writer *w, bool negative, uint64_t magnitude)
{
    if (w->text)
        buf_printf(w->text, "%s%" PRIu64, negative ? "-" : "", magnitude);
    else
        tally_add(w->size, w->when, negative + unsigned_digits(magnitude));
}

void sql_put_names(sql_writer *w, name_list names)
{
    for (size_t i = 0; i < names.count; i++)
        sql_put_name(w, i ? "," : "", names.items[i], "");
}
