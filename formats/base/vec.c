#include "formats/base/vec.h"

#include "formats/base/memory.h"

#include <string.h>

enum { LARGEST_COPY = 2 << 20, LARGEST_PARTITIONED_ITEM = 32, MOST_CUTS = 16 };

void *vec_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count >= *capacity) {
        *capacity = count + count / 2 + 4;
        items = memory_resize(items, *capacity, item_size);
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

static void swap_items(char *a, char *b, size_t item_size)
{
    char held[LARGEST_PARTITIONED_ITEM];
    memcpy(held, a, item_size);
    memmove(a, b, item_size);
    memcpy(b, held, item_size);
}

/* Moves the items around the middle one, and returns where that one ends up. */
static size_t partition(char *items, size_t count, size_t item_size, item_comparison *compare)
{
    swap_items(items, items + count / 2 * item_size, item_size);
    for (size_t low = 1, high = count - 1;; low++, high--) {
        while (low <= high && compare(items + low * item_size, items) < 0)
            low++;
        while (low <= high && compare(items + high * item_size, items) > 0)
            high--;
        if (low >= high) {
            swap_items(items, items + high * item_size, item_size);
            return high;
        }
        swap_items(items + low * item_size, items + high * item_size, item_size);
    }
}

/* glibc's qsort copies the whole array, so a large one is first cut into parts in place. */
static void sort_in_parts(char *items, size_t count, size_t item_size, item_comparison *compare, unsigned cuts_left)
{
    if (count * item_size > LARGEST_COPY && item_size <= LARGEST_PARTITIONED_ITEM && cuts_left) {
        size_t middle = partition(items, count, item_size, compare);
        sort_in_parts(items, middle, item_size, compare, cuts_left - 1);
        sort_in_parts(items + (middle + 1) * item_size, count - middle - 1, item_size, compare, cuts_left - 1);
    } else if (count > 1) {
        qsort(items, count, item_size, compare);
    }
}

void sort_array(void *items, size_t count, size_t item_size, item_comparison *compare)
{
    sort_in_parts(items, count, item_size, compare, MOST_CUTS);
}
