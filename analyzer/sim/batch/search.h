/* Looks for orders that show what the bounds left open, and keeps the worst for each event. */
#pragma once

#include "analyzer/sim/batch/judge.h"
#include "analyzer/sim/batch/order.h"
#include "analyzer/sim/batch/survey.h"

enum {
    BATCH_SAMPLES = 1000,
    /* Each way of searching may look at a table this many times in all. */
    BATCH_SEARCH_BUDGET = 16 * 1000 * 1000,
};

typedef enum { WITNESS_NONE, WITNESS_BORDERLINE, WITNESS_SHOWN } witness_strength;

typedef struct {
    witness_strength strength;
    uint64_t cancelled_tables;
    uint32_t *order;
    uint32_t hits; /* among the random orders */
} witness;

typedef struct {
    const batch_plan *plan;
    const survey *survey;
    order_judge judge;
    witness witnesses[BATCH_EVENT_COUNT];
    uint32_t samples;
    int64_t budget;
    bool stopped_short;
} order_search;

void search_open(order_search *s, const batch_plan *plan, const survey *bounds);
void search_close(order_search *s);

/* The events that are not ruled out and have no witness as strong as this. */
event_set search_missing(const order_search *s, witness_strength strength);

/* Judges a whole order, keeps it where it is the best witness yet, and charges the budget. */
outlook search_try(order_search *s, const uint32_t *order);

/* Seeded random orders, with the hits counted. */
void search_at_random(order_search *s);

/* Packs the heaviest tables into each batch that the bounds suspect. In packing.c. */
void search_by_packing(order_search *s);

/* Tries every order if they are few enough, and says whether they were. */
bool search_every_order(order_search *s, outlook *out);
