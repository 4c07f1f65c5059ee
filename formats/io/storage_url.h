/* Storage addresses as BR spells them. */
#pragma once

#include "formats/io/source.h"

/* The path that a plain path, local:// or file:// names; NULL for any other scheme. */
const char *storage_local_path(const char *address, arena *memory);

/* Opens a folder by path or URL. */
MUST_USE status storage_open(const char *address, source **out, error *err);
