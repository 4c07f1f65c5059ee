/* The same lines mean loss under one DDL owner and nothing under another. This decides which, and says on what. */
#pragma once

#include "analyzer/model/restore_log.h"

/* Sets `owner` for the jobs that were too large, or may have been. */
void fate_find_owners(const case_model *c, restore_log *log);

/* Sets `fate` and `fate_basis`, once the jobs' tables are known. */
void fate_decide(case_model *c, restore_log *log);
