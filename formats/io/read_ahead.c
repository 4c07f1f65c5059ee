#include "formats/io/read_ahead.h"

#include "formats/base/memory.h"

#include <pthread.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 1 << 20, BLOCK_COUNT = 4, BYTES_BEFORE_THREAD = 1 << 20 };

/* A ring of blocks. The thread owns those that are not filled, and the reader those that are. */
typedef struct {
    stream *inner;
    bool has_thread;
    pthread_t thread;
    char *blocks;
    size_t lengths[BLOCK_COUNT];
    slice unread; /* of the oldest filled block */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, emptied;
    bool is_closing;
    status ending; /* ST_OK until the last block is filled */
    error failure;
} ring;

static status fill_block(ring *r, size_t slot)
{
    size_t got = 1;
    status st = ST_OK;
    for (r->lengths[slot] = 0; st == ST_OK && got && r->lengths[slot] < BLOCK_BYTES; r->lengths[slot] += got)
        st = stream_read(r->inner, r->blocks + slot * BLOCK_BYTES + r->lengths[slot], BLOCK_BYTES - r->lengths[slot],
                         &got, &r->failure);
    return st == ST_OK && got == 0 ? ST_END : st;
}

static void *keep_filling(void *state)
{
    ring *r = state;
    pthread_mutex_lock(&r->lock);
    while (r->ending == ST_OK && !r->is_closing) {
        if (r->filled - r->emptied == BLOCK_COUNT) {
            pthread_cond_wait(&r->changed, &r->lock);
            continue;
        }
        pthread_mutex_unlock(&r->lock);
        status st = fill_block(r, r->filled % BLOCK_COUNT);
        pthread_mutex_lock(&r->lock);
        r->filled++;
        r->ending = st;
        pthread_cond_signal(&r->changed);
    }
    pthread_mutex_unlock(&r->lock);
    return NULL;
}

/* Hands the block in use back, and waits for the next. False if none will come. */
static bool take_block(ring *r)
{
    pthread_mutex_lock(&r->lock);
    r->emptied += r->unread.ptr != NULL;
    pthread_cond_signal(&r->changed);
    while (r->filled == r->emptied && r->ending == ST_OK)
        pthread_cond_wait(&r->changed, &r->lock);
    size_t slot = r->emptied % BLOCK_COUNT;
    r->unread = r->filled > r->emptied ? (slice){r->blocks + slot * BLOCK_BYTES, r->lengths[slot]} : (slice){0};
    pthread_mutex_unlock(&r->lock);
    return r->unread.ptr != NULL;
}

static bool runs_ahead(ring *r)
{
    if (!r->blocks && stream_offset(r->inner) >= BYTES_BEFORE_THREAD) {
        r->blocks = memory_resize(NULL, BLOCK_COUNT, BLOCK_BYTES);
        r->has_thread = pthread_create(&r->thread, NULL, keep_filling, r) == 0;
    }
    return r->has_thread;
}

/* Empty only at the end. */
static slice take_bytes(ring *r, size_t most)
{
    while (r->unread.len == 0)
        if (!take_block(r))
            return SLICE("");
    slice taken = slice_head(r->unread, most);
    r->unread = slice_from(r->unread, taken.len);
    return taken;
}

static slice lend_block(void *state)
{
    return runs_ahead(state) ? take_bytes(state, BLOCK_BYTES) : SLICE("");
}

static status read_ring(void *state, char *into, size_t room, size_t *got, error *err)
{
    ring *r = state;
    if (!runs_ahead(r))
        return stream_read(r->inner, into, room, got, err);

    slice taken = take_bytes(r, room);
    memcpy(into, taken.ptr, taken.len);
    *got = taken.len;
    if (taken.len || r->ending == ST_END)
        return ST_OK;
    *err = r->failure;
    return r->ending;
}

static void close_ring(void *state)
{
    ring *r = state;
    if (r->has_thread) {
        pthread_mutex_lock(&r->lock);
        r->is_closing = true;
        pthread_cond_signal(&r->changed);
        pthread_mutex_unlock(&r->lock);
        pthread_join(r->thread, NULL);
    }
    free(r->blocks);
    free(r);
}

stream *stream_read_ahead(stream *inner)
{
    static const stream_kind kind = {read_ring, close_ring, lend_block};
    ring *r = NEW(ring);
    *r = (ring){.inner = inner, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    return stream_new(&kind, r);
}
