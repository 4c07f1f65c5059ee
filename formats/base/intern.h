/* One copy of each string, so that equal strings are equal pointers. A zeroed pool is empty. Not thread-safe. */
#pragma once

#include "formats/base/arena.h"

typedef struct {
    const char **slots;
    size_t count, capacity;
    arena memory;
} string_pool;

/* A NUL byte in `text` becomes U+FFFD, so that the result is a whole C string. */
const char *intern(string_pool *pool, slice text) __attribute__((returns_nonnull));

/* NULL if the pool lacks it. */
const char *intern_find(const string_pool *pool, slice text);

/* The same for the lower-case form, which is how TiDB compares names. */
const char *intern_lower(string_pool *pool, slice text) __attribute__((returns_nonnull));
const char *intern_find_lower(const string_pool *pool, slice text);

void string_pool_free(string_pool *pool);
