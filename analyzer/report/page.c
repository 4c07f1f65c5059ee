#include "analyzer/report/page.h"

#include "formats/base/quote.h"
#include "formats/base/utf8.h"

static void put_styled(page *p, text_style style, slice text)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1",       [STYLE_DIM] = "2",     [STYLE_ERROR] = "1;31",
        [STYLE_WARNING] = "1;33", [STYLE_NOTE] = "1;36", [STYLE_GOOD] = "1;32",
    };
    if (p->has_colour && style != STYLE_PLAIN)
        fprintf(p->file, "\x1b[%sm%.*s\x1b[0m", codes[style], SLICE_ARG(text));
    else
        fwrite(text.ptr, 1, text.len, p->file);
    p->column += utf8_width(text);
}

void page_pad_to(page *p, size_t column)
{
    for (; p->column < column; p->column++)
        fputc(' ', p->file);
}

void page_newline(page *p)
{
    fputc('\n', p->file);
    p->column = 0;
}

/* The words that fit in `room` columns; the first word at least. */
static slice words_that_fit(slice text, size_t room)
{
    slice fitting = {text.ptr, 0};
    slice word;
    size_t width = 0;
    for (slice rest = text; slice_split(&rest, ' ', &word); width++) {
        width += utf8_width(word);
        if (width > room && fitting.len)
            break;
        fitting.len = (size_t)(word.ptr - text.ptr) + word.len;
    }
    return fitting;
}

static void put_wrapped(page *p, size_t indent, text_style style, slice text)
{
    for (text = slice_trim(text); text.len;) {
        slice words = words_that_fit(text, p->width > p->column ? p->width - p->column : 0);
        put_styled(p, style, slice_trim(words));
        text = slice_trim(slice_from(text, words.len));
        if (text.len) {
            page_newline(p);
            page_pad_to(p, indent);
        }
    }
}

static void PRINTF_LIKE(5, 0)
    put_formatted(page *p, size_t indent, bool wraps, text_style style, const char *format, va_list arguments)
{
    buf raw = {0};
    buf visible = {0};
    buf_vprintf(&raw, format, arguments);
    quote_put_terminal(&visible, buf_slice(&raw));
    page_pad_to(p, indent);
    if (wraps)
        put_wrapped(p, indent, style, buf_slice(&visible));
    else
        put_styled(p, style, buf_slice(&visible));
    buf_free(&raw);
    buf_free(&visible);
}

void page_put(page *p, text_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_formatted(p, 0, false, style, format, arguments);
    va_end(arguments);
}

void page_line(page *p, size_t indent, text_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_formatted(p, indent, false, style, format, arguments);
    va_end(arguments);
    page_newline(p);
}

void page_wrap(page *p, size_t indent, text_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_formatted(p, indent, true, style, format, arguments);
    va_end(arguments);
    page_newline(p);
}
