/*
 * What rules produce. Strings passed in are copied unless a comment says otherwise.
 *
 * Findings with the same rule and cause merge: the strongest (observed before certain before possible, then
 * by severity) gives the message and the remedy, and the tables, jobs, evidence and data keys of all are joined.
 */
#pragma once

#include "analyzer/model/relations/inputs.h"
#include "formats/base/json_writer.h"

typedef enum { SEV_NOTE, SEV_WARNING, SEV_ERROR } severity;
typedef enum { CERTAINTY_POSSIBLE, CERTAINTY_CERTAIN, CERTAINTY_OBSERVED } certainty;

/* Why a finding leaves the exit code alone. */
typedef enum { WAIVER_NONE, WAIVER_IGNORED, WAIVER_BASELINE } waiver;

const char *waiver_name(waiver reason); /* NULL for none */
const char *severity_name(severity level);
const char *certainty_name(certainty sureness);

typedef struct {
    const char *db, *name; /* NULL if unknown; no name means the database itself */
    int64_t id;            /* 0 if unknown */
} table_ref;

typedef struct {
    location at;
    const char *text;
} evidence;

typedef struct {
    const char *text;
    bool is_command;
} remedy_line;

typedef struct {
    const char *key;
    json_writer value;
} data_item;

typedef VEC(data_item) data_list;

/* A writer for the key's value, which replaces any earlier one. `key` is borrowed. */
json_writer *data_put(data_list *data, const char *key);
void data_free(data_list *data);

typedef struct finding {
    const char *rule;
    const char *cause; /* "" unless a rule can have several findings, such as one for each changefeed */
    severity severity;
    certainty certainty;
    const char *message;
    VEC(remedy_line) remedy;
    VEC(table_ref) tables;
    VEC(int64_t) jobs;
    VEC(evidence) evidence;
    data_list data;
    arena *memory; /* lives as long as the result: for quote_sql_name() and the like */
    size_t sequence;
    waiver waiver;
} finding;

/* One step of the remedy, in prose. The report numbers the steps when there are several. */
void finding_advise(finding *f, const char *format, ...) PRINTF_LIKE(2, 3);

/* One line to paste, under the last step. Quote what came from an input (formats/base/quote.h). */
void finding_command(finding *f, const char *format, ...) PRINTF_LIKE(2, 3);

/* The names are borrowed: they must live in the case or in f->memory. Repeats are dropped, and the list is sorted. */
void finding_table(finding *f, const char *db, const char *name, int64_t id);
void finding_job(finding *f, int64_t job_id);

/* Secrets are removed. Add the most telling lines first: text shows a few, and only MOST_EVIDENCE are kept. */
enum { MOST_EVIDENCE = 50 };
void finding_evidence(finding *f, location at, const char *format, ...) PRINTF_LIKE(3, 4);

/* Write exactly one value, with a NULL key: json_put_int(finding_data(f, "limit"), NULL, limit). `key` is borrowed. */
json_writer *finding_data(finding *f, const char *key);

/* Moves what `weaker` holds into `f`. */
void finding_absorb(finding *f, finding *weaker);

/* Sorts the tables and jobs, and drops repeats. */
void finding_tidy(finding *f);

/* The remedy as one text: numbered steps, with commands indented on lines of their own. */
void finding_put_remedy(const finding *f, buf *out);

void finding_free(finding *f);
