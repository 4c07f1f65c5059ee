/* Phrases that several report formats share. Each is written over `scratch`, and is valid until its next use. */
#pragma once

#include "analyzer/model/relations/story.h"
#include "analyzer/model/result.h"

/* "2 errors, 1 note. 14 checks passed, 40 skipped." */
const char *tally(buf *scratch, const result *r);

/* db.name, or as much of it as is known. */
const char *table_label(buf *scratch, const table_ref *table);

/* path:line, the path alone, or nothing. */
const char *place_text(buf *scratch, const case_model *c, location at);

/* "a, b and 7 more", naming at most `most`. */
const char *table_list(buf *scratch, const finding *f, size_t most);
const char *job_list(buf *scratch, const finding *f, size_t most);

/* How sure the finding is, and why it does not count if it does not. */
const char *standing(buf *scratch, const finding *f);

/* The rules skipped for the same reason as `checked`; NULL unless it is the first of them. */
const char *rules_skipped_with(buf *scratch, const result *r, const check *checked, size_t most);

/* The event's text, with how often it was repeated and for how long. */
const char *event_line(buf *scratch, const event_row *event);
