/* Allocation that does not return on failure: it says so and exits with code 2. */
#pragma once

#include <stddef.h>

_Noreturn void memory_exhausted(void);

/* Zeroed. Free with free(). */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_copy_text(const char *text) __attribute__((returns_nonnull));

#define NEW(type) ((type *)memory_new(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)memory_new(count, sizeof(type)))
