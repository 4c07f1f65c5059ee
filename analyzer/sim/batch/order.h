/* Table orders that BR can take: the databases in any order, and in any order the tables within each. */
#pragma once

#include "analyzer/sim/batch/group.h"
#include "formats/base/random.h"

typedef struct {
    const batch_plan *plan;
    uint32_t *databases;
    uint32_t *within; /* each database's tables, where the plan has that database */
    uint32_t *tables; /* the whole order, after arrangement_order() */
} arrangement;

/* Starts in the plan's order. */
void arrangement_open(arrangement *a, const batch_plan *plan);
void arrangement_close(arrangement *a);
const uint32_t *arrangement_order(arrangement *a);

/* Steps through every arrangement, from a fresh one. False once it is back there. */
bool arrangement_next(arrangement *a);

/* How many there are, or some number above `most`. */
uint64_t arrangement_count(const batch_plan *plan, uint64_t most);

/* Puts these databases first. */
void arrangement_lead_with(arrangement *a, const uint32_t *databases, uint32_t count);

/* Puts these tables, all of one database, at place `at` in it. */
void arrangement_place(arrangement *a, const uint32_t *tables, uint32_t count, uint32_t at);

/* 0, 1, 2 and so on. Free with free(). */
uint32_t *order_identity(uint32_t count);
void order_shuffle(uint32_t *items, uint32_t count, random_source *random);
void order_reverse(uint32_t *items, uint32_t count);
void order_heaviest_first(const batch_plan *plan, uint32_t *tables, uint32_t count, measure m);
