/*
 * Finds rows of an array that lives elsewhere, at 8 bytes a slot. It stores no keys, so the caller compares:
 *
 *     uint32_t row;
 *     for (hash_probe p = hash_probe_for(hash); hash_index_next(&index, &p, &row);)
 *         if (rows[row].id == id)
 *             return row;
 *
 * A zeroed index is empty. Add each key once: many rows under one hash make look-ups linear.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t hash;
    uint32_t row_plus_one; /* 0 marks a free slot */
} hash_slot;

typedef struct {
    hash_slot *slots;
    size_t count, capacity;
} hash_index;

typedef struct {
    uint32_t hash;
    size_t position;
} hash_probe;

static inline uint64_t hash_number(uint64_t number)
{
    number = (number ^ (number >> 30)) * 0xbf58476d1ce4e5b9U;
    number = (number ^ (number >> 27)) * 0x94d049bb133111ebU;
    return number ^ (number >> 31);
}

static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return hash_number(hash_number(first) + second);
}

/* For a pair of interned strings, such as a database and a table name. */
static inline uint64_t hash_pointers(const void *first, const void *second)
{
    return hash_pair((uintptr_t)first, (uintptr_t)second);
}

static inline hash_probe hash_probe_for(uint64_t hash)
{
    return (hash_probe){(uint32_t)hash, (uint32_t)hash};
}

/* Gives the next row that was added under the probe's hash. */
static inline bool hash_index_next(const hash_index *index, hash_probe *probe, uint32_t *row)
{
    while (index->capacity) {
        hash_slot slot = index->slots[probe->position++ & (index->capacity - 1)];
        if (!slot.row_plus_one)
            return false;
        if (slot.hash == probe->hash) {
            *row = slot.row_plus_one - 1;
            return true;
        }
    }
    return false;
}

void hash_index_add(hash_index *index, uint64_t hash, uint32_t row);
void hash_index_free(hash_index *index);
