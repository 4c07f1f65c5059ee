/* Which tables a drainer replicates, by the four filters of its configuration. */
#pragma once

#include "analyzer/model/case.h"

typedef struct drainer_filter drainer_filter;

drainer_filter *drainer_filter_new(const case_model *c);

/* A pattern that brlint could not compile, or NULL. With one, every table counts as replicated. */
const char *drainer_filter_bad_pattern(const drainer_filter *filter);

bool drainer_replicates(drainer_filter *filter, const char *db, const char *table);
void drainer_filter_free(drainer_filter *filter);
