#include "formats/base/hash_index.h"

#include "formats/base/memory.h"

#include <stdlib.h>

static void place(hash_index *index, hash_slot slot)
{
    size_t position = slot.hash & (index->capacity - 1);
    while (index->slots[position].row_plus_one)
        position = (position + 1) & (index->capacity - 1);
    index->slots[position] = slot;
}

static void grow(hash_index *index)
{
    hash_index old = *index;
    index->capacity = old.capacity ? old.capacity * 2 : 16;
    index->slots = NEW_ARRAY(hash_slot, index->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].row_plus_one)
            place(index, old.slots[i]);
    free(old.slots);
}

void hash_index_add(hash_index *index, uint64_t hash, uint32_t row)
{
    if (index->count >= index->capacity / 4 * 3)
        grow(index);
    place(index, (hash_slot){(uint32_t)hash, row + 1});
    index->count++;
}

void hash_index_free(hash_index *index)
{
    free(index->slots);
    *index = (hash_index){0};
}
