#include "analyzer/sim/batch/order.h"

uint32_t *order_identity(uint32_t count)
{
    uint32_t *items = NEW_ARRAY(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = i;
    return items;
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t held = *a;
    *a = *b;
    *b = held;
}

void order_shuffle(uint32_t *items, uint32_t count, random_source *random)
{
    for (uint32_t i = count; i > 1; i--)
        swap(&items[i - 1], &items[random_below(random, i)]);
}

void order_reverse(uint32_t *items, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++)
        swap(&items[i], &items[count - 1 - i]);
}

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void order_heaviest_first(const batch_plan *plan, uint32_t *tables, uint32_t count, measure m)
{
    uint64_t *keys = NEW_ARRAY(uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        int64_t bytes = table_measure_of(&plan->tables[tables[i]], m, SIDE_HIGH);
        keys[i] = (uint64_t)(UINT32_MAX - MIN_OF(bytes, UINT32_MAX)) << 32 | tables[i];
    }
    sort_array(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < count; i++)
        tables[i] = (uint32_t)keys[i];
    free(keys);
}

/* In lexical order. After the last it goes back to the first, and returns false. */
static bool next_permutation(uint32_t *items, uint32_t count)
{
    uint32_t falling = count - 1;
    while (falling > 0 && items[falling - 1] > items[falling])
        falling--;
    order_reverse(items + falling, count - falling);
    if (falling == 0)
        return false;

    uint32_t larger = falling;
    while (items[larger] < items[falling - 1])
        larger++;
    swap(&items[falling - 1], &items[larger]);
    return true;
}

void arrangement_open(arrangement *a, const batch_plan *plan)
{
    *a = (arrangement){.plan = plan,
                       .databases = order_identity(plan->database_count),
                       .within = order_identity(plan->table_count),
                       .tables = NEW_ARRAY(uint32_t, plan->table_count)};
}

void arrangement_close(arrangement *a)
{
    free(a->databases);
    free(a->within);
    free(a->tables);
}

const uint32_t *arrangement_order(arrangement *a)
{
    uint32_t *out = a->tables;
    for (uint32_t i = 0; i < a->plan->database_count; i++) {
        const plan_database *db = &a->plan->databases[a->databases[i]];
        memcpy(out, a->within + db->first, db->count * sizeof *out);
        out += db->count;
    }
    return a->tables;
}

bool arrangement_next(arrangement *a)
{
    for (uint32_t i = 0; i < a->plan->database_count; i++)
        if (next_permutation(a->within + a->plan->databases[i].first, a->plan->databases[i].count))
            return true;
    return next_permutation(a->databases, a->plan->database_count);
}

uint64_t arrangement_count(const batch_plan *plan, uint64_t most)
{
    uint64_t count = 1;
    for (uint32_t i = 0; i < plan->database_count && count <= most; i++) {
        count *= i + 1;
        for (uint32_t n = 2; n <= plan->databases[i].count && count <= most; n++)
            count *= n;
    }
    return count;
}

/* Fills `out` with the numbers from `first` on: those of `chosen` at place `at`, and the others around them. */
static void fill_around(uint32_t *out, uint32_t first, uint32_t total, const uint32_t *chosen, uint32_t count,
                        uint32_t at)
{
    bool *taken = NEW_ARRAY(bool, total);
    for (uint32_t i = 0; i < count; i++) {
        taken[chosen[i] - first] = true;
        out[at + i] = chosen[i];
    }
    for (uint32_t i = 0, filled = 0; i < total; i++)
        if (!taken[i]) {
            out[filled < at ? filled : filled + count] = first + i;
            filled++;
        }
    free(taken);
}

void arrangement_lead_with(arrangement *a, const uint32_t *databases, uint32_t count)
{
    fill_around(a->databases, 0, a->plan->database_count, databases, count, 0);
}

void arrangement_place(arrangement *a, const uint32_t *tables, uint32_t count, uint32_t at)
{
    const plan_database *db = &a->plan->databases[a->plan->tables[tables[0]].db];
    fill_around(a->within + db->first, db->first, db->count, tables, count, at);
}
