#include "formats/io/temporary.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

status temporary_file_open(int *descriptor, error *err)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/brlint-XXXXXX", folder && folder[0] ? folder : "/tmp");
    *descriptor = mkstemp(path);
    if (*descriptor < 0)
        return error_from_errno(err, errno, "cannot make a temporary file in $TMPDIR");
    unlink(path);
    return ST_OK;
}
