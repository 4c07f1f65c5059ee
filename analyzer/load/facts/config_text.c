#include "analyzer/load/facts/config_text.h"

#include "formats/text/encoding.h"

bool config_has_key(slice text, const char *const *keys, char mark)
{
    slice line;
    char line_end = slice_find_byte(text, '\n') == NOT_FOUND ? '\r' : '\n';
    while (slice_split(&text, line_end, &line))
        for (const char *const *key = keys; *key; key++) {
            slice rest = slice_trim(line);
            if (slice_take(&rest, *key) && slice_find_byte(slice_trim(rest), mark) == 0)
                return true;
        }
    return false;
}

/* Blanks keep the line numbers. */
static void blank_out_code_fences(buf *text)
{
    slice line;
    for (slice rest = buf_slice(text); slice_split(&rest, '\n', &line);)
        if (slice_starts_with(line, "```"))
            memset(text->ptr + (line.ptr - text->ptr), ' ', line.len);
}

status config_read(stream *content, size_t most, buf *text, error *err)
{
    stream *plain = encoding_to_plain(content);
    status st = stream_read_all(plain, most, text, err);
    stream_close(plain);
    blank_out_code_fences(text);
    return st;
}
