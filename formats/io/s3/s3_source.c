#include "formats/io/s3/s3_source.h"

#include "formats/base/memory.h"
#include "formats/base/progress.h"
#include "formats/io/s3/s3_client.h"

/* Ranges grow, since many files are opened only for a look at their start. */
enum { FIRST_RANGE_BYTES = 1 << 20, LARGEST_RANGE_BYTES = 8 << 20 };

typedef struct {
    source base;
    s3_client *client;
} s3_source;

typedef struct {
    s3_client *client;
    char *name;
    uint64_t next_offset, size, range_bytes;
    buf range;
    slice unread;
} object_reader;

static s3_client *client_of(source *src)
{
    return ((s3_source *)src)->client;
}

static status visit_page(const s3_document *page, const char *prefix, source_visitor *visit, void *context, error *err)
{
    status st = ST_OK;
    for (size_t i = 0; i < page->objects.count && st == ST_OK; i++) {
        slice name = slice_of(page->objects.items[i].name);
        /* Consoles make an empty object that ends in / to stand for a folder. */
        if (slice_take(&name, prefix) && name.len && !slice_ends_with(name, "/"))
            st = visit(context, &(source_entry){name.ptr, page->objects.items[i].size}, err);
    }
    return st;
}

static status list_objects(source *src, const char *folder, source_visitor *visit, void *context, error *err)
{
    buf start = {0};
    buf_printf(&start, "%s%s", folder, folder[0] ? "/" : "");
    s3_document previous = {0}, page;
    status st = ST_OK;
    do {
        st = s3_list_page(client_of(src), buf_text(&start), previous.next_token, &page, err);
        if (st == ST_OK && page.is_truncated && (!page.next_token || text_equal(page.next_token, previous.next_token)))
            st = error_set(err, ST_IO, "%s: the store cuts its listing short and gives no way to go on", src->name);
        if (st == ST_OK)
            st = visit_page(&page, s3_client_address(client_of(src))->prefix, visit, context, err);
        s3_document_free(&previous);
        previous = page;
    } while (st == ST_OK && previous.is_truncated);
    s3_document_free(&previous);
    buf_free(&start);
    return st;
}

/* A GET of one byte, because the reply to a HEAD cannot say why it was refused. */
static status size_of_object(source *src, const char *name, uint64_t *size, error *err)
{
    buf ignored = {0};
    status st = s3_read_range(client_of(src), name, 0, 1, &ignored, size, err);
    buf_free(&ignored);
    return st;
}

static status fetch_range(object_reader *r, error *err)
{
    status st = s3_read_range(r->client, r->name, r->next_offset, r->range_bytes, &r->range, &r->size, err);
    if (st != ST_OK)
        return st;
    r->unread = buf_slice(&r->range);
    r->next_offset += r->range.len;
    r->range_bytes = LARGEST_RANGE_BYTES;
    progress_advance(r->range.len);
    return ST_OK;
}

static status read_object(void *state, char *into, size_t room, size_t *got, error *err)
{
    object_reader *r = state;
    uint64_t size = r->size;
    status st = !r->unread.len && r->next_offset < size ? fetch_range(r, err) : ST_OK;
    if (st == ST_OK && r->size != size)
        st = error_set(err, ST_IO, "%s/%s: the object changed while it was read", s3_client_address(r->client)->name,
                       r->name);
    *got = st == ST_OK ? MIN_OF(room, r->unread.len) : 0;
    memcpy(into, r->unread.ptr, *got);
    r->unread = slice_from(r->unread, *got);
    return st;
}

static void close_object(void *state)
{
    object_reader *r = state;
    buf_free(&r->range);
    free(r->name);
    free(r);
}

static status open_object(source *src, const char *name, uint64_t offset, stream **out, error *err)
{
    static const stream_kind kind = {read_object, close_object};
    object_reader *r = NEW(object_reader);
    *r = (object_reader){.client = client_of(src),
                         .name = memory_copy_text(name),
                         .next_offset = offset,
                         .range_bytes = FIRST_RANGE_BYTES};
    status st = fetch_range(r, err);
    if (st == ST_OK)
        *out = stream_new(&kind, r);
    else
        close_object(r);
    return st;
}

static void close_bucket(source *src)
{
    s3_client_close(client_of(src));
    free(src);
}

status source_open_s3(const char *url, source **out, error *err)
{
    static const source_kind kind = {list_objects, size_of_object, open_object, close_bucket};
    s3_client *client = NULL;
    status st = s3_client_open(url, &client, err);
    if (st != ST_OK)
        return st;
    s3_source *bucket = NEW(s3_source);
    *bucket = (s3_source){{&kind, s3_client_address(client)->name, true}, client};
    *out = &bucket->base;
    return ST_OK;
}
