/* The PARTITION BY and placement clauses of SHOW CREATE TABLE. Each writes nothing for NULL. */
#pragma once

#include "formats/schema/sql_writer.h"

void show_partitioning(sql_writer *w, const partition_info *partition);
void show_policy(sql_writer *w, const policy_ref *policy);
void show_direct_placement(sql_writer *w, const placement_settings *placement);
