#include "analyzer/model/relation.h"

#define ENTRY(name) extern const relation *const name##_relations[];
#include "registry/relations.inc"
#undef ENTRY

static row_store *find_store(const case_model *c, const relation *kind)
{
    FOR_EACH(store, c->stores)
        if (store->kind == kind)
            return store;
    return NULL;
}

const row_store *relation_rows(const case_model *c, const relation *kind)
{
    static const row_store empty;
    const row_store *store = find_store(c, kind);
    return store ? store : &empty;
}

void *relation_add(case_model *c, const relation *kind)
{
    row_store *store = find_store(c, kind);
    if (!store) {
        store = vec_push(&c->stores);
        store->kind = kind;
    }
    store->items = vec_make_room(store->items, store->count, &store->capacity, kind->row_size);
    return (char *)store->items + store->count++ * kind->row_size;
}

void relation_truncate(case_model *c, const relation *kind, size_t count)
{
    row_store *store = find_store(c, kind);
    if (store)
        store->count = MIN_OF(store->count, count);
}

const relation *relation_by_number(size_t number)
{
    static const relation *const *const lists[] = {
#define ENTRY(name) name##_relations,
#include "registry/relations.inc"
#undef ENTRY
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const relation *const *kind = lists[i]; *kind; kind++)
            if (number-- == 0)
                return *kind;
    return NULL;
}
