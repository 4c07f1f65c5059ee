/* From the bytes of one File or Schema message to a record. Both give false if the bytes are malformed. */
#pragma once

#include "formats/backup/meta_reader.h"

bool meta_unpack_file(slice bytes, arena *memory, meta_record *rec);
bool meta_unpack_schema(slice bytes, arena *memory, meta_record *rec);
