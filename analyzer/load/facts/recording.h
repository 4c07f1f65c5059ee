/* What the readers of a cluster's facts share. Each of these leaves out what a downstream input says. */
#pragma once

#include "analyzer/model/relations/claims.h"
#include "analyzer/model/relations/cluster_facts.h"

typedef struct {
    const char *component; /* tidb, tikv or pd */
    const char *key;       /* as in its configuration file; NULL ends the list */
    const char *claim;
    const char *fallback; /* what a file that lacks the key means */
} cluster_setting;

extern const cluster_setting cluster_settings[];

/* A value that is not of the setting's type becomes a problem of the input. */
void record_setting(case_model *c, location at, claim_rank rank, const cluster_setting *setting, slice value);

/* Claims the target's release if `text` spells one. */
void record_release(case_model *c, location at, claim_rank rank, slice text);

/* Also claims what the server shows: a release, or that a drainer is in use. A removed server is left out. */
void record_node(case_model *c, cluster_node_row node, slice address, slice state, slice version);

/* Sets a store's free space from text such as 1.5TiB. */
void node_set_free_space(cluster_node_row *node, slice text);
