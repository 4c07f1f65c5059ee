/* Memory that is freed all at once. A zeroed arena is ready for use. */
#pragma once

#include "formats/base/slice.h"
#include "formats/base/status.h"

#include <stdarg.h>

typedef struct {
    struct arena_block *newest;
    char *next;
    size_t left;
} arena;

/* Aligned to 8 bytes. Only arena_new zeroes. */
void *arena_take(arena *a, size_t size) __attribute__((returns_nonnull));
void *arena_new(arena *a, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(a, type) ((type *)arena_new(a, 1, sizeof(type)))
#define ARENA_ARRAY(a, type, count) ((type *)arena_new(a, count, sizeof(type)))

/* These return terminated strings. */
char *arena_copy(arena *a, slice text) __attribute__((returns_nonnull));
char *arena_printf(arena *a, const char *format, ...) PRINTF_LIKE(2, 3) __attribute__((returns_nonnull));
char *arena_vprintf(arena *a, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Forgets the contents but keeps the newest block, so that a per-record arena stops allocating. */
void arena_reset(arena *a);
void arena_free(arena *a);
