/* The log records that some topic wanted (analyzer/load/log_topic.h), each once, with the fields that it kept. */
#pragma once

#include "analyzer/model/relations/inputs.h"
#include "formats/base/moment.h"

typedef enum { LEVEL_UNKNOWN, LEVEL_DEBUG, LEVEL_INFO, LEVEL_WARN, LEVEL_ERROR, LEVEL_FATAL } log_level;

typedef struct {
    moment when;           /* without has_time it is a neighbour's, or 0 */
    moment until;          /* of the last record that was folded into this one, else `when` */
    const char *component; /* br, tidb, drainer, ticdc, tiflash */
    const char *kind;      /* the topic's name for the message, such as br.split */
    const char *caller;    /* glue.go:218, or NULL */
    const char *text;      /* redacted and clipped */
    uint64_t identity;     /* the same for a copy of the record in another file, zone or format */
    location at;
    uint32_t count; /* 1, plus the later records of its kind that were only counted */
    uint32_t first_field, field_count;
    log_level level;
    int16_t zone_minutes;
    bool has_time;
    bool starts_process;
} log_record_row;
DECLARE_RELATION(log_record);

typedef struct {
    uint32_t record;
    const char *key, *value;
} log_field_row;
DECLARE_RELATION(log_field);

log_field_list log_record_fields(const case_model *c, const log_record_row *record);

/* NULL or 0 if the record lacks the field. */
const char *log_record_text(const case_model *c, const log_record_row *record, const char *key);
int64_t log_record_number(const case_model *c, const log_record_row *record, const char *key);
uint64_t log_record_tso(const case_model *c, const log_record_row *record, const char *key);

static inline bool log_record_is(const log_record_row *record, const char *kind)
{
    return text_equal(record->kind, kind);
}

typedef VEC(const log_record_row *) log_record_order;

/*
 * The records whose kind starts with `prefix`, such as "drainer.", by time and whatever the order of the inputs.
 * Those of downstream inputs are left out. The caller frees it.
 */
log_record_order log_records_in_order(const case_model *c, const char *prefix);
