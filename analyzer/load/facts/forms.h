/* The SQL results that hold facts of a cluster: their columns, and how a row of each is recorded. */
#pragma once

#include "analyzer/model/relations/cluster_facts.h"

enum { MOST_FORM_COLUMNS = 10 };

typedef struct {
    case_model *c;
    location at;
    slice statement;                /* empty unless the text shows it */
    slice cells[MOST_FORM_COLUMNS]; /* in the order of the form's columns; ptr is NULL for one that is absent */
} form_row;

typedef struct {
    /* Spellings are parted by |. A final * matches any ending. NULL ends the list. */
    const char *columns[MOST_FORM_COLUMNS + 1];
    size_t telling_count;  /* the first columns, by which it is known */
    size_t required_count; /* the first columns, without which it cannot be read */
    const char *subject;   /* in the statement of an empty result; may be NULL */
    fact_topic topic;
    bool may_be_downstream;
    void (*record)(const form_row *row); /* NULL ends the list */
} fact_form;

/* The first that fits is meant. */
extern const fact_form fact_forms[];
