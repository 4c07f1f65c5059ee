/* What the tests of formats/schema share. */
#pragma once

#include "formats/schema/table_digest.h"
#include "tests/support/support.h"

#define GOLDEN_TABLES "tests/golden/show_create/"

/* Every release from v5.4.0 to master, in order. Start with an unknown one; false after the last. */
bool next_release(release *r);

/* digest_of takes ' for ". The digest lasts until the next call. */
const table_digest *digest_of(const char *json);
const table_digest *digest_of_text(slice json);
const table_digest *digest_of_file(const char *path);

/* The error's text; fails the test if there is none. */
const char *refusal_of(const char *json);

/* The measured query size is that of the rendered text in Go's JSON, under every option. */
void assert_measure_fits_text(const table_digest *table, release r);
