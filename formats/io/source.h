/* A folder of files, on disk or in an object store. Names are relative to it. Every call is thread-safe. */
#pragma once

#include "formats/io/stream.h"

typedef struct source source;

typedef struct {
    const char *name; /* with / between folders */
    uint64_t size;
} source_entry;

/* Any status but ST_OK ends the listing and is returned. */
typedef status source_visitor(void *context, const source_entry *entry, error *err);

/* What a kind of storage supplies. Absent files give ST_NOT_FOUND, forbidden ones ST_DENIED. */
typedef struct {
    status (*list)(source *src, const char *folder, source_visitor *visit, void *context, error *err);
    status (*size)(source *src, const char *name, uint64_t *size, error *err);
    status (*open)(source *src, const char *name, uint64_t offset, stream **out, error *err);
    void (*close)(source *src);
} source_kind;

/* Each kind puts this first in its own struct. */
struct source {
    const source_kind *kind;
    const char *name; /* for messages: no secret and no final / */
    bool is_remote;   /* a request per file is slow, so prefer a listing */
};

MUST_USE status source_open_folder(const char *path, source **out, error *err);

/* A view of `folder` inside `parent`, which must outlive it. "" is the parent itself. */
source *source_below(source *parent, const char *folder);

/* Visits every file below `folder` ("" for all), at any depth, in an order that depends only on the names. */
MUST_USE status source_list(source *src, const char *folder, source_visitor *visit, void *context, error *err);

/* Both refuse, as ST_CORRUPT, a name that would lead outside the source. */
MUST_USE status source_size(source *src, const char *name, uint64_t *size, error *err);
MUST_USE status source_open(source *src, const char *name, uint64_t offset, stream **out, error *err);

void source_close(source *src); /* accepts NULL */

/* False for an empty or absolute name, and for one with a ".." part. */
bool source_name_is_inside(const char *name);
