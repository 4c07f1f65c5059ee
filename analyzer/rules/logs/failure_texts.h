/* What to say when a log shows a restore to have failed for a rule's reason. */
#pragma once

#include "analyzer/model/finding.h"

typedef struct {
    const char *rule;
    const char *reason;  /* of br_errors.c; NULL for any */
    const char *summary; /* a clause */
    const char *detail;  /* a sentence, left out unless the log gives every {value} in it; may be NULL */
    const char *advice;
    const char *command; /* may be NULL */
} failure_text;

/* Never NULL: an unknown rule gets the text of restore-failed. */
const failure_text *failure_text_for(const char *rule_id, const char *reason);
