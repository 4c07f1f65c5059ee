#include "formats/base/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

status error_set(error *err, status st, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->text, sizeof err->text, format, arguments);
    va_end(arguments);
    return st;
}

status error_wrap(error *err, status st, const char *format, ...)
{
    /* The context gets half the room, so that a long path cannot push out the cause. */
    char context[sizeof err->text / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);

    error cause = *err;
    return error_set(err, st, "%s: %s", context, cause.text);
}

status error_from_errno(error *err, int code, const char *name)
{
    status st = ST_IO;
    if (code == ENOENT || code == ENOTDIR)
        st = ST_NOT_FOUND;
    else if (code == EACCES || code == EPERM)
        st = ST_DENIED;

    char reason[128];
    error_set(err, st, "%s", strerror_r(code, reason, sizeof reason));
    return error_wrap(err, st, "%s", name);
}
