#include "analyzer/model/drainer_log.h"

static void free_logs(void *value)
{
    drainer_logs *logs = value;
    vec_free(logs);
}

const attachment_kind drainer_logs_kind = {free_logs};
