#include "formats/base/intern.h"

#include "formats/base/memory.h"
#include "formats/base/utf8.h"

#include <stdlib.h>

/* The slot that holds `text`, or the free one where it belongs. */
static const char **slot_for(const string_pool *pool, slice text)
{
    for (size_t position = slice_hash(text);; position++) {
        const char **slot = &pool->slots[position & (pool->capacity - 1)];
        if (!*slot || slice_is(text, *slot))
            return slot;
    }
}

static void grow(string_pool *pool)
{
    string_pool old = *pool;
    pool->capacity = old.capacity ? old.capacity * 2 : 256;
    pool->slots = NEW_ARRAY(const char *, pool->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (!old.slots[i])
            continue;
        size_t position = slice_hash(slice_of(old.slots[i])) & (pool->capacity - 1);
        while (pool->slots[position])
            position = (position + 1) & (pool->capacity - 1);
        pool->slots[position] = old.slots[i];
    }
    free((void *)old.slots);
}

static slice without_nul(slice text, buf *scratch)
{
    if (slice_find_byte(text, '\0') == NOT_FOUND)
        return text;
    for (size_t i = 0; i < text.len; i++)
        buf_put(scratch, text.ptr[i] ? (slice){&text.ptr[i], 1} : SLICE(UTF8_REPLACEMENT));
    return buf_slice(scratch);
}

const char *intern(string_pool *pool, slice text)
{
    if (pool->count >= pool->capacity / 8 * 5)
        grow(pool);

    buf scratch = {0};
    text = without_nul(text, &scratch);
    const char **slot = slot_for(pool, text);
    if (!*slot) {
        *slot = arena_copy(&pool->memory, text);
        pool->count++;
    }
    buf_free(&scratch);
    return *slot;
}

const char *intern_find(const string_pool *pool, slice text)
{
    buf scratch = {0};
    const char *found = pool->capacity ? *slot_for(pool, without_nul(text, &scratch)) : NULL;
    buf_free(&scratch);
    return found;
}

const char *intern_lower(string_pool *pool, slice text)
{
    buf scratch = {0};
    const char *lower = intern(pool, utf8_lower(text, &scratch));
    buf_free(&scratch);
    return lower;
}

const char *intern_find_lower(const string_pool *pool, slice text)
{
    buf scratch = {0};
    const char *found = intern_find(pool, utf8_lower(text, &scratch));
    buf_free(&scratch);
    return found;
}

void string_pool_free(string_pool *pool)
{
    free((void *)pool->slots);
    arena_free(&pool->memory);
    *pool = (string_pool){0};
}
