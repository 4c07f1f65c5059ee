/*
 * What brlint wants from one component's log. Each logs/NAME.c defines `const log_topic NAME_topic`.
 *
 * Every log is searched for the messages of all topics, and each match becomes a row of log_records.h. A file is an
 * input of a topic's kind if one of its messages identifies it; failing any such message, if its head has a mark.
 */
#pragma once

#include "analyzer/model/relations/log_records.h"
#include "formats/log/entry.h"
#include "formats/log/matcher.h"

/* Memory must not follow a log's size, so past a budget records are only counted, in the last row of their kind. */
typedef enum {
    LOG_KEEP,    /* verdicts rest on it: passing its budget, LOG_MOST_KEPT, makes the input partial */
    LOG_ROUTINE, /* keep LOG_MOST_ROUTINE of them, and the first few of each file and process */
    LOG_TALLY,   /* keep the first of each file and process */
    LOG_DROP,
} log_retention;

enum { LOG_MOST_KEPT = 250000, LOG_MOST_ROUTINE = 2000, LOG_LONGEST_FIELD = 2000 };

/* The record that is being made of an entry. */
typedef struct {
    case_model *c;
    const log_entry *entry;
    log_record_row record; /* a hook may change `kind` (to a literal), `when` and `level` */
    log_retention retention;
    slice text; /* what `record.text` is made from; a hook may point it at less, or at `memory` */
    arena memory;
    buf scratch;
    struct log_draft_field *first_field, **last_field;
} log_draft;

typedef struct {
    const char *text;   /* NULL ends the list. It is compared as formats/log/matcher.h says */
    const char *kind;   /* topic.name: several messages may share one */
    const char *fields; /* the keys to keep, parted by commas; key=name keeps one under another name */
    log_match match;
    log_retention retention;
    bool identifies;     /* no other component writes it */
    bool is_common;      /* other programs write it too, so it is kept only in the topic's own files */
    bool starts_process; /* a banner, which also identifies */

    /* May be NULL. A frequent message is wanted only where its record holds this text, which spares parsing the rest.
     */
    const char *only_with;

    /* May be NULL. Whether this entry identifies. Such a message counts as common, as does a loose one. */
    bool (*proves)(const log_entry *entry);

    /* May be NULL. Runs after `fields` are kept, and not for a copy of a record that the case has. */
    void (*read)(log_draft *draft);
} log_message;

typedef struct {
    const char *component;    /* br */
    const char *input_kind;   /* br-log */
    const char *embedded_in;  /* a component that runs this one's code, and whose log may so hold these messages */
    const char *const *marks; /* NULL-ended texts, such as callers; may be NULL */
    const log_message *messages;
} log_topic;

/* Decoded, and empty if the field is absent. Valid until the next call of either. */
slice log_draft_value(log_draft *draft, const char *key);
slice log_draft_message(log_draft *draft);

/* Adds a field, less its secrets. Of a long value both ends are kept, since an error's cause comes last. */
void log_draft_keep(log_draft *draft, const char *key, slice value);
void log_draft_keep_number(log_draft *draft, const char *key, int64_t number);

/* Keeps each hole of a template (formats/log/template.h) under its name. False if `text` does not match. */
bool log_draft_keep_values(log_draft *draft, const char *template, slice text);

/* Unclipped and unredacted: for a list of table names or ids. */
void log_draft_keep_list(log_draft *draft, const char *key, slice value);

/* Makes a claim (claims.h) with the record's place and time. */
void log_draft_claim(log_draft *draft, const char *name, slice value, const char *source);
