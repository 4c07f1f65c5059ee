/* How the log reader makes a record. Topics use log_topic.h. */
#pragma once

#include "analyzer/load/log_topic.h"

/* Starts over with the entry's time, level and identity. The caller sets the component and the place. */
void log_draft_begin(log_draft *draft, const log_entry *entry, const log_message *message);

/* Takes the message's fields, and runs its hook. */
void log_draft_fill(log_draft *draft, const log_message *message);

/* Stores the record and its fields, and returns its row. */
uint32_t log_draft_commit(log_draft *draft);

void log_draft_free(log_draft *draft);
