/* The tables and views that a view selects from. */
#pragma once

#include "formats/base/arena.h"

typedef void view_source_handler(void *context, slice db, slice table);

/*
 * `select` is a view's stored text, which TiDB has respelt with every name in backquotes and every table qualified.
 * A name with no database is a common table expression, and is passed over.
 */
void view_sources_find(slice select, arena *memory, view_source_handler *handle, void *context);
