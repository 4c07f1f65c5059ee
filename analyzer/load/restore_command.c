#include "analyzer/load/restore_command.h"

status restore_command_parse(case_model *c, const char *line, crypter_flags *crypter, error *err)
{
    (void)c, (void)line, (void)crypter;
    return error_set(err, ST_UNSUPPORTED, "--restore is not available in this build");
}
