#include "formats/base/quote.h"

#include "formats/base/utf8.h"

static bool is_printable(uint32_t code_point)
{
    bool is_control = code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0);
    bool reorders_text =
        (code_point >= 0x2028 && code_point <= 0x202e) || (code_point >= 0x2066 && code_point <= 0x2069);
    return !is_control && !reorders_text && code_point != 0xfffe && code_point != 0xffff && code_point != UTF8_INVALID;
}

/* Moves one character from *text to `out`. */
static void put_visible(buf *out, slice *text)
{
    slice before = *text;
    uint32_t code_point = utf8_take(text);
    if (is_printable(code_point))
        buf_put(out, slice_head(before, before.len - text->len));
    else if (code_point == '\n' || code_point == '\r' || code_point == '\t')
        buf_put_text(out, code_point == '\n' ? "\\n" : code_point == '\r' ? "\\r" : "\\t");
    else if (code_point < 0x80 || code_point == UTF8_INVALID)
        buf_printf(out, "\\x%02x", (uint8_t)before.ptr[0]);
    else
        buf_printf(out, "\\u%04x", code_point);
}

void quote_put_terminal(buf *out, slice text)
{
    while (text.len)
        put_visible(out, &text);
}

void quote_put_markup(buf *out, slice text)
{
    static const char *const entities[128] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;",
    };
    while (text.len) {
        uint8_t byte = (uint8_t)text.ptr[0];
        if (byte < COUNT_OF(entities) && entities[byte]) {
            buf_put_text(out, entities[byte]);
            text = slice_from(text, 1);
        } else {
            put_visible(out, &text);
        }
    }
}

void quote_put_json(buf *out, slice text)
{
    static const char *const escapes[128] = {
        ['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t",
    };
    buf_put_byte(out, '"');
    while (text.len) {
        uint32_t code_point = utf8_take(&text);
        if (code_point < COUNT_OF(escapes) && escapes[code_point])
            buf_put_text(out, escapes[code_point]);
        else if (code_point == UTF8_INVALID)
            buf_put_text(out, UTF8_REPLACEMENT);
        else if (is_printable(code_point))
            utf8_put(out, code_point);
        else
            buf_printf(out, "\\u%04x", code_point);
    }
    buf_put_byte(out, '"');
}

static bool is_all_printable(slice text)
{
    while (text.len)
        if (!is_printable(utf8_take(&text)))
            return false;
    return true;
}

const char *quote_shell(arena *a, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%";
    if (text[0] && text[strspn(text, plain)] == '\0')
        return arena_copy(a, slice_of(text));

    /* $'...' spells control characters, which would not survive the terminal and a paste. */
    bool needs_escapes = !is_all_printable(slice_of(text));
    buf word = {0};
    buf_put_text(&word, needs_escapes ? "$'" : "'");
    for (const char *c = text; *c; c++) {
        if (needs_escapes && ((uint8_t)*c < 0x20 || (uint8_t)*c >= 0x7f || *c == '\'' || *c == '\\'))
            buf_printf(&word, "\\x%02x", (uint8_t)*c);
        else if (*c == '\'')
            buf_put_text(&word, "'\\''");
        else
            buf_put_byte(&word, *c);
    }
    buf_put_byte(&word, '\'');
    return buf_finish(&word, a);
}

static const char *quote_by_doubling(arena *a, const char *text, char quote, const char *doubled)
{
    buf quoted = {0};
    buf_put_byte(&quoted, quote);
    for (const char *c = text; *c; c++) {
        if (strchr(doubled, *c))
            buf_put_byte(&quoted, *c);
        buf_put_byte(&quoted, *c);
    }
    buf_put_byte(&quoted, quote);
    return buf_finish(&quoted, a);
}

const char *quote_sql_name(arena *a, const char *name)
{
    return quote_by_doubling(a, name, '`', "`");
}

const char *quote_sql_table(arena *a, const char *db, const char *name)
{
    const char *quoted_name = quote_sql_name(a, name);
    return db ? arena_printf(a, "%s.%s", quote_sql_name(a, db), quoted_name) : quoted_name;
}

const char *quote_sql_string(arena *a, const char *text)
{
    return quote_by_doubling(a, text, '\'', "'\\");
}
