/* A typed, growable array. A zeroed one is empty. Growing moves the items. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define VEC(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }

/* These evaluate `v` more than once. vec_push returns the new, zeroed item. */
#define vec_push(v) \
    ((v)->items = vec_make_room((v)->items, (v)->count, &(v)->capacity, sizeof(__typeof__(*(v)->items))), \
     &(v)->items[(v)->count++])
#define vec_sort(v, compare) sort_array((v)->items, (v)->count, sizeof(__typeof__(*(v)->items)), compare)
#define vec_free(v) (free((v)->items), (v)->items = NULL, (v)->count = (v)->capacity = 0)

/* Loops over anything that has `items` and `count`; `item` is a pointer. */
#define FOR_EACH(item, v) \
    for (__typeof__(*(v).items) *item = (v).items, *item##_end = (item) ? (item) + (v).count : NULL; \
         (item) != item##_end; (item)++)

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Makes room for item number `count`, and zeroes it. */
void *vec_make_room(void *items, size_t count, size_t *capacity, size_t item_size) __attribute__((returns_nonnull));

typedef int item_comparison(const void *, const void *);

/* qsort that accepts an empty array. Not stable: break ties in `compare`. */
void sort_array(void *items, size_t count, size_t item_size, item_comparison *compare);
