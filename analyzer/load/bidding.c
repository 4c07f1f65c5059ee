#include "analyzer/load/bidding.h"

#include "formats/base/human.h"
#include "formats/base/utf8.h"
#include "formats/text/encoding.h"

#define ENTRY(name) extern const reader name##_reader;
#include "registry/readers.inc"
#undef ENTRY

static const reader *const readers[] = {
#define ENTRY(name) &name##_reader,
#include "registry/readers.inc"
#undef ENTRY
    NULL,
};

/* A file that several readers share is held in memory, since a pipe or an archive cannot be read twice. */
enum { LARGEST_SHARED_FILE = 32 << 20 };

typedef struct {
    const reader *items[COUNT_OF(readers)];
    size_t count;
    int best_bid;
} bidders;

uint32_t loader_input(loader *l, const char *path, const char *kind)
{
    l->last_input = input_register(l->c, path, kind, l->options.is_downstream);
    return l->last_input;
}

const reader *reader_for_name(loader *l, const input_file *file, name_verdict *verdict)
{
    for (const reader *const *r = readers; *r; r++) {
        *verdict = (*r)->claim_name ? (*r)->claim_name(l, file) : NAME_NOT_MINE;
        if (*verdict != NAME_NOT_MINE)
            return *r;
    }
    *verdict = NAME_NOT_MINE;
    return NULL;
}

/* The best bidder, and after it the others that share the file with it. */
static bidders collect_bids(const input_file *file, slice head, bool binary)
{
    int bids[COUNT_OF(readers)] = {0};
    bidders chosen = {0};
    for (size_t i = 0; readers[i]; i++) {
        if (readers[i]->bid && readers[i]->is_binary == binary)
            bids[i] = readers[i]->bid(file, slice_head(head, HEAD_BYTES));
        if (bids[i] > chosen.best_bid)
            chosen = (bidders){{readers[i]}, 1, bids[i]};
    }
    for (size_t i = 0; readers[i] && chosen.count && chosen.items[0]->shares_text; i++)
        if (bids[i] >= BID_LIKELY && readers[i]->shares_text && readers[i] != chosen.items[0])
            chosen.items[chosen.count++] = readers[i];
    return chosen;
}

static status read_shared(loader *l, const input_file *file, const bidders *chosen, stream *content, error *err)
{
    slice whole;
    error ending;
    status ending_status = stream_peek(content, LARGEST_SHARED_FILE + 1, &whole, &ending);
    if (whole.len > LARGEST_SHARED_FILE) {
        status st = chosen->items[0]->load(l, file, content, err);
        if (st != ST_OK)
            return st;
        return error_set(err, ST_CORRUPT,
                         "it mixes several kinds of text and is over %s, so only one kind was read; split it",
                         human_bytes(LARGEST_SHARED_FILE).text);
    }

    for (size_t i = 0; i < chosen->count; i++) {
        stream *copy = stream_from_memory(whole);
        error failure;
        status st = chosen->items[i]->load(l, file, copy, &failure);
        stream_close(copy);
        if (ending_status == ST_OK && st != ST_OK) {
            ending_status = st;
            ending = failure;
        }
    }
    if (ending_status != ST_OK)
        *err = ending;
    return ending_status;
}

static status read_by_bids(loader *l, const input_file *file, stream *content, error *err)
{
    /* A failure this early is sticky: the reader meets it after the bytes that did arrive. */
    slice head;
    status early = stream_peek(content, HEAD_BYTES, &head, err);
    bidders binary = collect_bids(file, head, true);
    if (slice_take(&head, UTF8_BYTE_ORDER_MARK))
        stream_consume(content, strlen(UTF8_BYTE_ORDER_MARK));
    bidders text = binary.best_bid < BID_SURE ? collect_bids(file, head, false) : (bidders){0};

    const bidders *chosen = binary.best_bid >= text.best_bid ? &binary : &text;
    if (chosen->count == 0)
        return early;
    return chosen->count > 1 ? read_shared(l, file, chosen, content, err)
                             : chosen->items[0]->load(l, file, content, err);
}

status read_by_content(loader *l, const input_file *file, stream *content, error *err)
{
    slice head;
    bool is_utf16 = stream_peek(content, 1, &head, err) == ST_OK && encoding_is_utf16(head);
    stream *decoded = is_utf16 ? encoding_from_utf16(content) : NULL;
    status st = read_by_bids(l, file, decoded ? decoded : content, err);
    stream_close(decoded);
    return st;
}

status readers_finish(loader *l, status so_far, error *err)
{
    for (const reader *const *r = readers; *r; r++) {
        error failure;
        status st = (*r)->finish ? (*r)->finish(l, &failure) : ST_OK;
        if (so_far == ST_OK && st != ST_OK) {
            so_far = st;
            *err = failure;
        }
    }
    return so_far;
}
