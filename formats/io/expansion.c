#include "formats/io/expansion.h"

#include "formats/base/human.h"
#include "formats/base/memory.h"

#include <stdlib.h>

/* A ratio alone would not do: metadata with long literals packs several thousand to one. */
#define ALWAYS_ALLOWED (UINT64_C(4) << 30)
enum { LARGEST_RATIO = 500 };

typedef struct {
    stream *inner;
    expansion *total;
    _Atomic uint64_t *count;
} counter;

static status read_counting(void *state, char *into, size_t room, size_t *got, error *err)
{
    const counter *stage = state;
    if (stage->total->unpacked > ALWAYS_ALLOWED + LARGEST_RATIO * stage->total->stored)
        return error_set(err, ST_LIMIT, "it unpacks to more than the limit of %s plus %d times its size",
                         human_bytes(ALWAYS_ALLOWED).text, LARGEST_RATIO);
    status st = stream_read(stage->inner, into, room, got, err);
    *stage->count += *got;
    return st;
}

static stream *new_counter(counter stage)
{
    static const stream_kind kind = {read_counting, free};
    return stream_new(&kind, memcpy(NEW(counter), &stage, sizeof stage));
}

stream *stream_count_stored(stream *inner, expansion *total)
{
    return new_counter((counter){inner, total, &total->stored});
}

stream *stream_count_unpacked(stream *inner, expansion *total)
{
    return new_counter((counter){inner, total, &total->unpacked});
}
