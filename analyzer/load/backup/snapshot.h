/* Reads a backup's root and its parts into rows, and compares its data files with the listing. */
#pragma once

#include "analyzer/load/backup/sites.h"

/* Adds the backup's row and sets site->backup. Damage is recorded, and is no failure. */
MUST_USE status load_backup(case_model *c, backup_site *site, error *err);
