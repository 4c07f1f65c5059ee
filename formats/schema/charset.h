/* The character sets that TiDB supports. */
#pragma once

#include "formats/schema/dialect.h"

typedef struct {
    slice name;
    slice default_collation;
    slice old_default_collation; /* without new collations; empty if it is the same */
    int widest_character;
    dialect needs;
} charset_facts;

/* Ignores case. NULL for any other. */
const charset_facts *charset_find(slice name);
