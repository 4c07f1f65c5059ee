/* The CREATE TABLE, VIEW or SEQUENCE text that BR puts in its job: no BR comment, no final ';'. */
#pragma once

#include "formats/schema/sql_writer.h"

/* Appends the text of one BR. `to_local` gives the wall clock of BR's session; NULL means UTC. */
void show_create(const table_info *table, dialect br, moment (*to_local)(moment utc), buf *out);

/* Adds the bytes that the text of each BR takes inside a JSON string. */
void show_create_tally(const table_info *table, tally *size);
