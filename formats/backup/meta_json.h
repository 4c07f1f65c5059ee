/* The two roots that are JSON: what `br debug decode` writes, and an EBS volume backup's. */
#pragma once

#include "formats/backup/wire.h"

bool meta_json_is_root(slice head);

/*
 * A stage that gives `json`, which is borrowed, in protobuf's wire format. `type` is BackupMeta or MetaFile.
 * It sets the flag on meeting an EBS root's keys.
 */
stream *stream_wire_from_json(stream *json, const ProtobufCMessageDescriptor *type, bool *is_volume_snapshot);
