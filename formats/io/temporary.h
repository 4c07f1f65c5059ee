/* Scratch space on disk. */
#pragma once

#include "formats/base/status.h"

/* A file with no name in $TMPDIR, else /tmp, which is gone once it is closed. */
MUST_USE status temporary_file_open(int *descriptor, error *err);
