#include "formats/io/source.h"

#include "formats/base/memory.h"

#include <stdlib.h>

bool source_name_is_inside(const char *name)
{
    slice part;
    for (slice rest = slice_of(name); slice_split(&rest, '/', &part);)
        if (slice_is(part, ".."))
            return false;
    return name[0] != '\0' && name[0] != '/';
}

static status refuse_name(const source *src, const char *name, error *err)
{
    return error_set(err, ST_CORRUPT, "the name \"%s\" leads outside %s", name, src->name);
}

status source_list(source *src, const char *folder, source_visitor *visit, void *context, error *err)
{
    if (folder[0] && !source_name_is_inside(folder))
        return refuse_name(src, folder, err);
    return src->kind->list(src, folder, visit, context, err);
}

status source_size(source *src, const char *name, uint64_t *size, error *err)
{
    return source_name_is_inside(name) ? src->kind->size(src, name, size, err) : refuse_name(src, name, err);
}

status source_open(source *src, const char *name, uint64_t offset, stream **out, error *err)
{
    return source_name_is_inside(name) ? src->kind->open(src, name, offset, out, err) : refuse_name(src, name, err);
}

void source_close(source *src)
{
    if (src)
        src->kind->close(src);
}

typedef struct {
    source base;
    source *parent;
    const char *folder;
    arena memory;
} subfolder;

typedef struct {
    size_t prefix_length;
    source_visitor *visit;
    void *context;
} subfolder_listing;

static const char *name_in_parent(const subfolder *below, const char *name, buf *scratch)
{
    buf_printf(scratch, "%s%s%s", below->folder, below->folder[0] && name[0] ? "/" : "", name);
    return buf_text(scratch);
}

static status visit_below(void *context, const source_entry *entry, error *err)
{
    const subfolder_listing *listing = context;
    return listing->visit(listing->context, &(source_entry){entry->name + listing->prefix_length, entry->size}, err);
}

static status list_below(source *src, const char *folder, source_visitor *visit, void *context, error *err)
{
    const subfolder *below = (subfolder *)src;
    subfolder_listing listing = {below->folder[0] ? strlen(below->folder) + 1 : 0, visit, context};
    buf scratch = {0};
    status st = source_list(below->parent, name_in_parent(below, folder, &scratch), visit_below, &listing, err);
    buf_free(&scratch);
    return st;
}

static status size_below(source *src, const char *name, uint64_t *size, error *err)
{
    const subfolder *below = (subfolder *)src;
    buf scratch = {0};
    status st = source_size(below->parent, name_in_parent(below, name, &scratch), size, err);
    buf_free(&scratch);
    return st;
}

static status open_below(source *src, const char *name, uint64_t offset, stream **out, error *err)
{
    const subfolder *below = (subfolder *)src;
    buf scratch = {0};
    status st = source_open(below->parent, name_in_parent(below, name, &scratch), offset, out, err);
    buf_free(&scratch);
    return st;
}

static void close_below(source *src)
{
    arena_free(&((subfolder *)src)->memory);
    free(src);
}

source *source_below(source *parent, const char *folder)
{
    static const source_kind kind = {list_below, size_below, open_below, close_below};
    subfolder *below = NEW(subfolder);
    below->parent = parent;
    below->folder = arena_copy(&below->memory, slice_of(folder));
    const char *name = arena_printf(&below->memory, "%s%s%s", parent->name, folder[0] ? "/" : "", folder);
    below->base = (source){&kind, name, parent->is_remote};
    return &below->base;
}
