#include "formats/base/vec.h"

#include "formats/base/memory.h"

#include <string.h>

void *vec_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count >= *capacity) {
        *capacity = count + count / 2 + 4;
        items = memory_resize(items, *capacity, item_size);
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

void sort_array(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}
