#include "formats/base/arena.h"

#include "formats/base/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_BLOCK_BYTES = 4096, LARGEST_DOUBLING_BYTES = 1 << 20, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
};

static void add_block(arena *a, size_t needed)
{
    size_t size = a->newest ? MIN_OF(a->newest->size * 2, (size_t)LARGEST_DOUBLING_BYTES) : FIRST_BLOCK_BYTES;
    size = MAX_OF(size, needed);
    if (size > SIZE_MAX / 2)
        memory_exhausted();

    struct arena_block *block = memory_resize(NULL, 1, sizeof *block + size);
    block->older = a->newest;
    block->size = size;
    *a = (arena){block, block->bytes, size};
}

static char *take_after(arena *a, size_t padding, size_t size)
{
    if (!a->next || a->left < padding || a->left - padding < size) {
        add_block(a, size);
        padding = 0;
    }
    char *taken = a->next + padding;
    a->next = taken + size;
    a->left -= padding + size;
    return taken;
}

void *arena_take(arena *a, size_t size)
{
    return take_after(a, (0 - (uintptr_t)a->next) % ALIGNMENT, size);
}

void *arena_new(arena *a, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    return memset(arena_take(a, bytes), 0, bytes);
}

char *arena_copy(arena *a, slice text)
{
    char *copy = take_after(a, 0, text.len + 1);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return copy;
}

char *arena_vprintf(arena *a, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        memory_exhausted();

    char *text = take_after(a, 0, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_printf(arena *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(a, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(arena *a)
{
    struct arena_block *kept = a->newest;
    if (!kept)
        return;
    free_blocks(kept->older);
    kept->older = NULL;
    *a = (arena){kept, kept->bytes, kept->size};
}

void arena_free(arena *a)
{
    free_blocks(a->newest);
    *a = (arena){0};
}
