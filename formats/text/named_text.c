#include "formats/text/named_text.h"

#include "formats/text/encoding.h"

status named_text_read(const char *path, size_t most, buf *out, error *err)
{
    stream *file = NULL;
    status st = stream_open_argument(path, &file, err);
    if (st != ST_OK)
        return st;

    slice head;
    bool is_utf16 = stream_peek(file, 1, &head, err) == ST_OK && encoding_is_utf16(head);
    stream *decoded = is_utf16 ? encoding_from_utf16(file) : NULL;
    stream *plain = encoding_to_plain(decoded ? decoded : file);
    st = stream_read_all(plain, most, out, err);
    stream_close(plain);
    stream_close(decoded);
    stream_close(file);
    return st == ST_OK ? ST_OK : error_wrap(err, st, "%s", path);
}
