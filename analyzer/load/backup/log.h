/* Reads a log backup, whose root was loaded already. */
#pragma once

#include "analyzer/load/backup/sites.h"

MUST_USE status load_log_backup(case_model *c, const backup_site *site, error *err);
