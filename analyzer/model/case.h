/*
 * The case: all that was read, and all that was worked out from it.
 *
 * What was read lies in relations (relation.h), which a case file saves and reloads. What is worked out is
 * attached, and is worked out again after a reload.
 */
#pragma once

#include "analyzer/model/settings.h"
#include "formats/base/buf.h"
#include "formats/base/id_map.h"
#include "formats/base/intern.h"

typedef struct relation relation;

typedef struct {
    const relation *kind;
    void *items;
    size_t count, capacity;
    size_t loaded_count; /* the rows after these were added by an analysis */
} row_store;

/* Declare one as a constant; its address is the key. `free` may be NULL for a value in the case's arena. */
typedef struct {
    void (*free)(void *value);
} attachment_kind;

typedef struct {
    const attachment_kind *kind;
    void *value;
} attachment;

typedef struct case_model {
    arena memory;
    string_pool strings;
    VEC(row_store) stores;
    VEC(attachment) attachments;
    settings settings; /* valid from STAGE_SELECT on */
    unsigned threads;
} case_model;

case_model *case_new(void);
void case_free(case_model *c); /* accepts NULL */

/* Marks the rows that exist now as the ones that were read. */
void case_end_loading(case_model *c);

/* Interned, so equal names are equal pointers. case_key is the lower-case form, by which TiDB compares names. */
static inline const char *case_intern(case_model *c, slice text)
{
    return intern(&c->strings, text);
}
static inline const char *case_key(case_model *c, slice name)
{
    return intern_lower(&c->strings, name);
}

/* A line of an input as evidence: secrets removed, then clipped, then interned. */
const char *case_excerpt(case_model *c, slice line);

/* Replaces an earlier value. */
void case_attach(case_model *c, const attachment_kind *kind, void *value);
void *case_attached(const case_model *c, const attachment_kind *kind); /* NULL if none */
