#include "formats/text/encoding.h"

#include "formats/base/memory.h"
#include "formats/base/utf8.h"
#include "formats/text/gbk.h"

#include <stdlib.h>

enum { PIECE_BYTES = 64 * 1024, ESCAPE = 0x1b };

typedef struct stage stage;
struct stage {
    stream *in;
    size_t (*convert)(stage *s, slice piece, bool is_last); /* returns the bytes that it used */
    buf output;
    size_t delivered;
    bool has_started;
    bool is_big_endian;
    bool ends_lines_with_cr;
    enum { CHARSET_UNSEEN, CHARSET_UTF8, CHARSET_GBK } charset;
};

static status read_stage(void *state, char *into, size_t room, size_t *got, error *err)
{
    stage *s = state;
    while (s->delivered == s->output.len) {
        slice piece;
        status st = stream_peek(s->in, PIECE_BYTES, &piece, err);
        *got = 0;
        if (!piece.len)
            return st;
        s->delivered = s->output.len = 0;
        stream_consume(s->in, s->convert(s, slice_head(piece, 2 * (size_t)PIECE_BYTES), piece.len < PIECE_BYTES));
        s->has_started = true;
    }
    *got = MIN_OF(room, s->output.len - s->delivered);
    memcpy(into, s->output.ptr + s->delivered, *got);
    s->delivered += *got;
    return ST_OK;
}

static void close_stage(void *state)
{
    stage *s = state;
    buf_free(&s->output);
    free(s);
}

static stream *open_stage(stream *in, size_t (*convert)(stage *s, slice piece, bool is_last))
{
    static const stream_kind kind = {read_stage, close_stage};
    stage *s = NEW(stage);
    s->in = in;
    s->convert = convert;
    return stream_new(&kind, s);
}

/* Whether the first characters are printable ASCII with a zero byte at `zero_at` (0 or 1) of each pair. */
static bool is_unmarked_utf16(slice start, size_t zero_at)
{
    enum { SAMPLE_BYTES = 16 };
    for (size_t i = 0; i < SAMPLE_BYTES; i += 2) {
        if (i + 1 >= start.len || start.ptr[i + zero_at])
            return false;
        char c = start.ptr[i + 1 - zero_at];
        if (!ascii_is_space(c) && (c < ' ' || c > '~'))
            return false;
    }
    return true;
}

static bool is_big_endian(slice start)
{
    return slice_starts_with(start, "\xfe\xff") || is_unmarked_utf16(start, 0);
}

bool encoding_is_utf16(slice start)
{
    return is_big_endian(start) || slice_starts_with(start, "\xff\xfe") || is_unmarked_utf16(start, 1);
}

static uint32_t unit_at(const stage *s, slice piece, size_t at)
{
    const unsigned char *bytes = (const unsigned char *)piece.ptr + at;
    return (uint32_t)bytes[!s->is_big_endian] << 8 | bytes[s->is_big_endian];
}

static size_t convert_utf16(stage *s, slice piece, bool is_last)
{
    if (!s->has_started)
        s->is_big_endian = is_big_endian(piece);
    size_t at = 0;
    for (; at + (is_last ? 2 : 4) <= piece.len; at += 2) {
        uint32_t code = unit_at(s, piece, at);
        if (code >> 10 == 0xd800 >> 10 && at + 4 <= piece.len && unit_at(s, piece, at + 2) >> 10 == 0xdc00 >> 10) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(s, piece, at) & 0x3ff));
        } else if (code >> 11 == 0xd800 >> 11) {
            code = 0xfffd;
        }
        if (code != 0xfeff)
            utf8_put(&s->output, code);
    }
    return is_last ? piece.len : at;
}

stream *encoding_from_utf16(stream *in)
{
    return open_stage(in, convert_utf16);
}

/* Punctuation and control bytes below '0' are never part of a longer character, in UTF-8 or in GBK. */
static slice whole_characters(slice piece)
{
    size_t length = piece.len;
    while (length && ((unsigned char)piece.ptr[length - 1] >= '0' || piece.ptr[length - 1] == ESCAPE))
        length--;
    return length ? slice_head(piece, length) : utf8_clip(piece, piece.len - 1);
}

/* Short GBK words can be valid UTF-8, but only as two-byte characters; a longer character settles it. */
static void settle_charset(stage *s, slice piece)
{
    if (!utf8_is_valid(piece)) {
        if (gbk_is_likely(piece))
            s->charset = CHARSET_GBK;
        return;
    }
    for (size_t i = 0; i < piece.len; i++)
        if ((unsigned char)piece.ptr[i] >= 0xe0)
            s->charset = CHARSET_UTF8;
}

/* The length of the colour code, bracketed-paste code or byte-order mark at the front, or 0. */
static size_t noise_length(slice text)
{
    if (slice_starts_with(text, "\xef\xbb\xbf"))
        return 3;
    if (!slice_starts_with(text, "\x1b["))
        return 0;
    size_t length = 2;
    while (length < text.len && text.ptr[length] >= '0' && text.ptr[length] <= '?')
        length++;
    return length < text.len && ascii_is_letter(text.ptr[length]) ? length + 1 : 0;
}

/* A byte-order mark also opens each part of files that were joined. */
static void clean_output(stage *s)
{
    slice rest = buf_slice(&s->output);
    size_t length = 0;
    while (rest.len) {
        char c = rest.ptr[0];
        size_t noise = c == ESCAPE || c == '\xef' ? noise_length(rest) : 0;
        if (c == '\xc2' && slice_take(&rest, "\xc2\xa0")) {
            s->output.ptr[length++] = ' ';
            continue;
        }
        if (!noise)
            s->output.ptr[length++] = (char)(c == '\r' && s->ends_lines_with_cr ? '\n' : c);
        rest = slice_from(rest, MAX_OF(noise, 1));
    }
    s->output.len = length;
}

static size_t convert_to_plain(stage *s, slice piece, bool is_last)
{
    if (!s->has_started)
        s->ends_lines_with_cr = slice_find_byte(piece, '\n') == NOT_FOUND && slice_find_byte(piece, '\r') != NOT_FOUND;
    if (!is_last)
        piece = whole_characters(piece);
    bool is_plain = slice_is_ascii(piece);
    if (!is_plain && s->charset == CHARSET_UNSEEN)
        settle_charset(s, piece);
    if (!is_plain && s->charset == CHARSET_GBK)
        gbk_put_decoded(&s->output, piece);
    else
        buf_put(&s->output, piece);
    if (!is_plain || s->ends_lines_with_cr || slice_find_byte(piece, ESCAPE) != NOT_FOUND)
        clean_output(s);
    return piece.len;
}

stream *encoding_to_plain(stream *in)
{
    return open_stage(in, convert_to_plain);
}
