/* The two roots that are JSON: what `br debug decode` writes, and an EBS volume backup's. */
#pragma once

#include "formats/io/stream.h"

bool meta_json_is_root(slice head);

/* A stage that gives `json` (borrowed) in protobuf's wire format. It sets the flag on meeting an EBS root's keys. */
stream *stream_wire_from_json(stream *json, bool *is_volume_snapshot);
