/* BR's `arguments` record, which lists the flags that were set and, in some releases, their secrets. */
#pragma once

#include "analyzer/load/log_topic.h"

bool br_arguments_prove(const log_entry *entry);

/* Keeps the fields command and flag.NAME, and words the record's text afresh with no key and no URL's query. */
void br_arguments_read(log_draft *draft);
