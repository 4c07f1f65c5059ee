/* The report formats. They read a finished result and decide nothing. Write errors are found when the file is closed.
 */
#pragma once

#include "analyzer/model/result.h"
#include "analyzer/report/page.h"

enum { REPORT_VERSION = 1 };

void report_text(const result *r, bool is_verbose, page *p);
void report_json(const result *r, FILE *file);
void report_junit(const result *r, FILE *file);
void report_sarif(const result *r, FILE *file);
void report_html(const result *r, FILE *file);

void timeline_text(const case_model *c, page *p);
void timeline_json(const case_model *c, FILE *file);

/* Parts of the JSON report that other outputs spell the same way. */
void json_put_location(json_writer *w, const case_model *c, location at); /* the keys path and line */
void json_put_inputs(json_writer *w, const case_model *c);
void json_put_finding_subjects(json_writer *w, const finding *f); /* the keys tables and jobs */
void json_put_finding_data(json_writer *w, const char *key, const finding *f);
