/* Recognises BR's errors: which rule predicts each, and the values in its text. */
#pragma once

#include "analyzer/load/log_topic.h"

/* Whether no other program prints this. */
bool br_error_is_distinctive(slice text);

/*
 * Keeps the fields error, innermost, code and is-cancellation; for a known error also rule and reason; and each value
 * as text.NAME or number.NAME.
 */
void br_error_keep(log_draft *draft, slice text);
