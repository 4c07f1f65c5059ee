#include "formats/io/spool.h"

#include "formats/base/memory.h"
#include "formats/base/vec.h"
#include "formats/io/temporary.h"

#include <errno.h>
#include <unistd.h>
#include <zstd.h>

/* A file is a run of blocks, each compressed alone, so that reading can start at any of them. */
enum { BLOCK_BYTES = 512 * 1024, COMPRESSION_LEVEL = -3, NO_DESCRIPTOR = -1 };

typedef struct {
    const char *name;
    uint64_t size;
    size_t first_block; /* NOT_FOUND if the content was not kept */
    size_t arrival;
} spooled_file;

struct spool {
    source base;
    VEC(spooled_file) files;
    VEC(uint64_t) block_starts; /* with one more for the end */
    buf in_memory;              /* the first blocks */
    int overflow;               /* the others */
    ZSTD_CCtx *compressor;
    buf packed;
    arena memory;
};

typedef struct {
    const spool *owner;
    size_t next_block;
    uint64_t left; /* of the file, from the start of `next_block` */
    size_t to_skip;
    buf packed, plain;
    slice unread;
} spool_cursor;

static status add_block(spool *s, slice plain, error *err)
{
    size_t room = ZSTD_compressBound(plain.len);
    char *packed = buf_reserve(&s->packed, room);
    size_t size = ZSTD_compressCCtx(s->compressor, packed, room, plain.ptr, plain.len, COMPRESSION_LEVEL);
    if (ZSTD_isError(size))
        memory_exhausted();

    bool fits = s->overflow == NO_DESCRIPTOR && s->in_memory.len + size <= SPOOL_MEMORY_BYTES;
    if (fits)
        buf_put(&s->in_memory, (slice){packed, size});
    else if (s->overflow == NO_DESCRIPTOR && temporary_file_open(&s->overflow, err) != ST_OK)
        return ST_IO;
    for (size_t done = 0; !fits && done < size;) {
        ssize_t written = write(s->overflow, packed + done, size - done);
        if (written < 0)
            return error_from_errno(err, errno, "cannot write a temporary file in $TMPDIR");
        done += (size_t)written;
    }
    uint64_t end = s->block_starts.items[s->block_starts.count - 1] + size;
    *vec_push(&s->block_starts) = end;
    return ST_OK;
}

void spool_add_name(spool *s, const char *name, uint64_t size)
{
    spooled_file file = {arena_copy(&s->memory, slice_of(name)), size, NOT_FOUND, s->files.count};
    *vec_push(&s->files) = file;
}

status spool_add(spool *s, const char *name, stream *content, error *err)
{
    spool_add_name(s, name, 0);
    spooled_file *file = &s->files.items[s->files.count - 1];
    file->first_block = s->block_starts.count - 1;
    for (;;) {
        slice block;
        status st = stream_peek(content, BLOCK_BYTES, &block, err);
        block = slice_head(block, BLOCK_BYTES);
        if (block.len && add_block(s, block, err) != ST_OK)
            return ST_IO;
        file->size += block.len;
        stream_consume(content, block.len);
        if (block.len < BLOCK_BYTES)
            return st;
    }
}

static size_t first_not_before(const spool *s, const char *name)
{
    size_t low = 0;
    for (size_t high = s->files.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(s->files.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const spooled_file *find_file(const spool *s, const char *name, error *err)
{
    size_t at = first_not_before(s, name);
    if (at < s->files.count && text_equal(s->files.items[at].name, name))
        return &s->files.items[at];
    error_set(err, ST_NOT_FOUND, "%s has no %s", s->base.name, name);
    return NULL;
}

static status list_spool(source *src, const char *folder, source_visitor *visit, void *context, error *err)
{
    const spool *s = (spool *)src;
    buf prefix = {0};
    buf_printf(&prefix, "%s%s", folder, folder[0] ? "/" : "");
    status st = ST_OK;
    for (size_t i = first_not_before(s, buf_text(&prefix)); st == ST_OK && i < s->files.count; i++) {
        const spooled_file *file = &s->files.items[i];
        if (!slice_starts_with(slice_of(file->name), buf_text(&prefix)))
            break;
        st = visit(context, &(source_entry){file->name, file->size}, err);
    }
    buf_free(&prefix);
    return st;
}

static status size_in_spool(source *src, const char *name, uint64_t *size, error *err)
{
    const spooled_file *file = find_file((spool *)src, name, err);
    if (file)
        *size = file->size;
    return file ? ST_OK : ST_NOT_FOUND;
}

static status load_block(spool_cursor *cursor, error *err)
{
    const spool *s = cursor->owner;
    uint64_t start = s->block_starts.items[cursor->next_block];
    size_t size = s->block_starts.items[++cursor->next_block] - start;
    char *packed = start < s->in_memory.len ? s->in_memory.ptr + start : buf_reserve(&cursor->packed, size);
    bool is_read = start < s->in_memory.len ||
                   pread(s->overflow, packed, size, (off_t)(start - s->in_memory.len)) == (ssize_t)size;

    size_t length = (size_t)MIN_OF(cursor->left, (uint64_t)BLOCK_BYTES);
    char *plain = buf_reserve(&cursor->plain, length);
    if (!is_read || ZSTD_decompress(plain, length, packed, size) != length)
        return error_set(err, ST_IO, "cannot read a temporary file back");
    cursor->unread = slice_from((slice){plain, length}, cursor->to_skip);
    cursor->to_skip = 0;
    cursor->left -= length;
    return ST_OK;
}

static status read_spooled(void *state, char *into, size_t room, size_t *got, error *err)
{
    spool_cursor *cursor = state;
    status st = !cursor->unread.len && cursor->left ? load_block(cursor, err) : ST_OK;
    *got = MIN_OF(room, cursor->unread.len);
    if (*got)
        memcpy(into, cursor->unread.ptr, *got);
    cursor->unread = slice_from(cursor->unread, *got);
    return st;
}

static void close_cursor(void *state)
{
    spool_cursor *cursor = state;
    buf_free(&cursor->packed);
    buf_free(&cursor->plain);
    free(cursor);
}

static status open_in_spool(source *src, const char *name, uint64_t offset, stream **out, error *err)
{
    static const stream_kind kind = {read_spooled, close_cursor};
    const spooled_file *file = find_file((spool *)src, name, err);
    if (!file)
        return ST_NOT_FOUND;
    if (file->first_block == NOT_FOUND)
        return error_set(err, ST_UNSUPPORTED, "%s cannot be read inside %s: unpack it first", name, src->name);

    offset = MIN_OF(offset, file->size);
    spool_cursor *cursor = NEW(spool_cursor);
    cursor->owner = (spool *)src;
    cursor->next_block = file->first_block + offset / BLOCK_BYTES;
    cursor->to_skip = offset % BLOCK_BYTES;
    cursor->left = file->size - (offset - cursor->to_skip);
    *out = stream_new(&kind, cursor);
    return ST_OK;
}

static void close_spool(source *src)
{
    spool *s = (spool *)src;
    if (s->overflow != NO_DESCRIPTOR)
        close(s->overflow);
    ZSTD_freeCCtx(s->compressor);
    vec_free(&s->files);
    vec_free(&s->block_starts);
    buf_free(&s->in_memory);
    buf_free(&s->packed);
    arena_free(&s->memory);
    free(s);
}

spool *spool_new(const char *name)
{
    static const source_kind kind = {list_spool, size_in_spool, open_in_spool, close_spool};
    spool *s = NEW(spool);
    s->base = (source){&kind, arena_copy(&s->memory, slice_of(name)), false};
    s->overflow = NO_DESCRIPTOR;
    s->compressor = ZSTD_createCCtx();
    if (!s->compressor)
        memory_exhausted();
    *vec_push(&s->block_starts) = 0;
    return s;
}

static int compare_latest_first(const void *a, const void *b)
{
    const spooled_file *x = a;
    const spooled_file *y = b;
    int by_name = strcmp(x->name, y->name);
    return by_name ? by_name : COMPARE(y->arrival, x->arrival);
}

source *spool_finish(spool *s)
{
    vec_sort(&s->files, compare_latest_first);
    size_t kept = 0;
    FOR_EACH(file, s->files)
        if (!kept || !text_equal(file->name, s->files.items[kept - 1].name))
            s->files.items[kept++] = *file;
    s->files.count = kept;
    return &s->base;
}
