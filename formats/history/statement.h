/* What the SQL or the URL that made an export says about its extent. */
#pragma once

#include "formats/base/slice.h"

typedef struct {
    bool is_filtered; /* by any condition other than the two below */
    bool has_offset;
    uint64_t limit;        /* 0 if none */
    slice database;        /* SHOW TABLES FROM db, WHERE table_schema = 'db', /schema/db; else empty */
    bool picks_databases;  /* a condition on the database alone, which leaves each one whole */
    bool spares_user_data; /* that condition only excludes system databases */
} statement_extent;

/* The slices borrow from the text. */
statement_extent statement_extent_of(slice sql);
statement_extent request_extent_of(slice command);
