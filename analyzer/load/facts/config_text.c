#include "analyzer/load/facts/config_text.h"

#include "formats/text/encoding.h"

bool config_has_key(slice text, const char *const *keys, char mark)
{
    slice line;
    while (slice_split(&text, '\n', &line))
        for (const char *const *key = keys; *key; key++) {
            slice rest = slice_trim(line);
            if (slice_take(&rest, *key) && slice_find_byte(slice_trim(rest), mark) == 0)
                return true;
        }
    return false;
}

status config_read(stream *content, size_t most, buf *text, error *err)
{
    stream *plain = encoding_to_plain(content);
    status st = stream_read_all(plain, most, text, err);
    stream_close(plain);
    return st;
}
