/* What happened, for `timeline` and the HTML report. Analyses add events in any order. */
#pragma once

#include "analyzer/model/relations/inputs.h"
#include "formats/base/moment.h"

typedef enum { TONE_PLAIN, TONE_WARNING, TONE_ERROR } event_tone;

typedef struct {
    moment when;           /* 0 if unknown; such events come last, in the order added */
    moment until;          /* the end of a phase or of a run of repeats, else 0 */
    const char *component; /* its lane: br, tidb, history, drainer, ticdc, tiflash */
    const char *kind;      /* a stable id, such as batch-split; neighbours of one kind in a lane fold into one line */
    const char *text;      /* a short clause for a person */
    event_tone tone;
    uint32_t count; /* how many happenings it stands for; 0 means 1 */
    int64_t job_id; /* 0 if none */
    location at;
    uint32_t folded; /* set by story_in_order(): the later events that this line stands for */
} event_row;
DECLARE_RELATION(event);

const char *event_tone_name(event_tone tone);

/* Adds `event` with this text. `component` and `kind` are literals. */
void story_add(case_model *c, event_row event, const char *format, ...) PRINTF_LIKE(3, 4);

typedef VEC(event_row) story;

/* The events in order of time, with repeats folded. The caller frees it. */
story story_in_order(const case_model *c);
