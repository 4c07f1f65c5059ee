/* Tells apart the processes of one component, where their logs were given together. */
#pragma once

#include "analyzer/model/relations/log_records.h"

/* Numbers the logs from 0 as they are met. The rotated files of one log count as one. Start with a zeroed map. */
uint32_t log_source_number(const case_model *c, id_map *sources, const log_record_row *record);
