#include "analyzer/report/markup.h"

#include "formats/base/quote.h"

#include <assert.h>

void markup(FILE *file, const char *format, ...)
{
    buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    for (slice rest = slice_of(format); rest.len;) {
        if (slice_take(&rest, "%s")) {
            quote_put_markup(&text, slice_of(va_arg(arguments, const char *)));
        } else if (slice_take(&rest, "%zu")) {
            buf_printf(&text, "%zu", va_arg(arguments, size_t));
        } else if (slice_take(&rest, "%.2f")) {
            buf_printf(&text, "%.2f", va_arg(arguments, double));
        } else if (slice_take(&rest, "%%")) {
            buf_put_byte(&text, '%');
        } else {
            slice literal = slice_head(rest, slice_find_byte(rest, '%'));
            assert(literal.len && "markup() does not know this conversion");
            buf_put(&text, literal);
            rest = slice_from(rest, literal.len);
        }
    }
    va_end(arguments);
    fwrite(buf_text(&text), 1, text.len, file);
    buf_free(&text);
}
