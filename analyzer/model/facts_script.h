/*
 * The queries of `facts-sql`. The script and each query lie between two marker rows, in a column of their own:
 *
 *     begin tables
 *     end tables rows=52 errors=0
 *
 * The client prints nothing for an empty result or for a failed query, and only the end marker tells which it was.
 */
#pragma once

#include "analyzer/model/relations/cluster_facts.h"

#define FACTS_MARKER_COLUMN "brlint_marker"
#define FACTS_SCRIPT_NAME "facts" /* in the markers around the whole script */
#define FACTS_INPUT_KIND "cluster-facts"

typedef struct {
    const char *name; /* NULL ends the list */
    const char *sql;
    fact_topic topic;
    bool is_essential; /* without it the export clears nothing */
    bool is_for_downstream;
    const behaviour *needs; /* NULL if every release answers it */
} script_query;

/* The essential ones come first, since the client stops at an error unless it has --force. */
extern const script_query facts_script[];

const script_query *facts_script_find(slice name); /* NULL if there is none */

/* With an unknown release it has every query. */
void facts_script_put(release target, bool is_for_downstream, buf *out);
