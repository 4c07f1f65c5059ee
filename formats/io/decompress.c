#include "formats/io/decompress.h"

#include "formats/base/human.h"
#include "formats/base/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

typedef struct {
    stream *compressed;
    ZSTD_DStream *zstd; /* NULL for gzip */
    z_stream gzip;
    bool is_between_members;
} decompressor;

typedef struct {
    size_t used, made;
    const char *problem;
} step_result;

static bool is_gzip(slice head)
{
    return slice_starts_with(head, "\x1f\x8b\x08");
}

bool is_compressed(slice head)
{
    /* pzstd starts with a skippable frame. */
    bool is_skippable =
        head.len >= 4 && (head.ptr[0] & 0xf0) == 0x50 && slice_starts_with(slice_from(head, 1), "\x2a\x4d\x18");
    return is_gzip(head) || slice_starts_with(head, "\x28\xb5\x2f\xfd") || is_skippable;
}

static step_result step_zstd(decompressor *d, slice input, void *into, size_t room)
{
    ZSTD_inBuffer in = {input.ptr, input.len, 0};
    ZSTD_outBuffer out = {into, room, 0};
    size_t hint = ZSTD_decompressStream(d->zstd, &out, &in);
    d->is_between_members = hint == 0;
    return (step_result){in.pos, out.pos, ZSTD_isError(hint) ? ZSTD_getErrorName(hint) : NULL};
}

static step_result step_gzip(decompressor *d, slice input, void *into, size_t room)
{
    if (d->is_between_members) {
        if (input.ptr[0] == '\0')
            return (step_result){.used = 1}; /* padding from a block device or tape */
        inflateReset(&d->gzip);
    }
    d->gzip.next_in = (const Bytef *)input.ptr;
    d->gzip.avail_in = (uInt)MIN_OF(input.len, UINT_MAX);
    d->gzip.next_out = into;
    d->gzip.avail_out = (uInt)MIN_OF(room, UINT_MAX);
    int code = inflate(&d->gzip, Z_NO_FLUSH);
    d->is_between_members = code == Z_STREAM_END;

    step_result result = {(size_t)((const char *)d->gzip.next_in - input.ptr),
                          (size_t)(d->gzip.next_out - (Bytef *)into), NULL};
    if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR)
        result.problem = d->gzip.msg ? d->gzip.msg : "invalid data";
    return result;
}

static status read_decompressed(void *state, char *into, size_t room, size_t *got, error *err)
{
    decompressor *d = state;
    const char *format = d->zstd ? "zstd" : "gzip";
    for (*got = 0; *got == 0;) {
        slice input;
        status st = stream_peek(d->compressed, 1, &input, err);
        if (st != ST_OK || (input.len == 0 && d->is_between_members))
            return st;

        step_result step = d->zstd ? step_zstd(d, input, into, room) : step_gzip(d, input, into, room);
        stream_consume(d->compressed, step.used);
        uint64_t offset = stream_offset(d->compressed);
        *got = step.made;
        /* zlib repeats its error on the next call, so the text before the damage can be handed over first. */
        if (step.problem && (d->zstd || step.made == 0))
            return error_set(err, ST_CORRUPT, "%s data is damaged near byte %" PRIu64 ": %s", format, offset,
                             step.problem);
        if (input.len == 0 && step.made == 0 && !d->is_between_members)
            return error_set(err, ST_CORRUPT, "%s data is cut off at byte %" PRIu64, format, offset);
    }
    return ST_OK;
}

static void close_decompressor(void *state)
{
    decompressor *d = state;
    if (d->zstd)
        ZSTD_freeDStream(d->zstd);
    else
        inflateEnd(&d->gzip);
    free(d);
}

stream *stream_decompress(stream *compressed, slice head)
{
    static const stream_kind kind = {read_decompressed, close_decompressor};
    enum { GZIP_HEADER = 16 };
    decompressor *d = NEW(decompressor);
    d->compressed = compressed;
    if (!is_gzip(head))
        d->zstd = ZSTD_createDStream();
    if (is_gzip(head) ? inflateInit2(&d->gzip, MAX_WBITS + GZIP_HEADER) != Z_OK : !d->zstd)
        memory_exhausted();
    return stream_new(&kind, d);
}
