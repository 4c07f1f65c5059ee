/* A Go error as PingCAP's tools print it: "outer: inner: [class:code]message", with retries joined by "; ". */
#pragma once

#include "formats/base/slice.h"

typedef struct {
    slice code;           /* BR:KV:ErrKVDownloadFailed or kv:8025; may be empty */
    slice innermost;      /* of the first try that was not merely cancelled */
    bool is_cancellation; /* it only says that something else stopped the work */
} error_chain;

error_chain error_chain_parse(slice text);
