/* What the writer and the reader of case files share. docs/case-file.md describes the format. */
#pragma once

#include "analyzer/model/cell.h"

enum {
    CASE_APPLICATION_ID = 0x42524c54, /* "BRLT" */
    CASE_FORMAT_VERSION = 1,
};

/*
 * SQLite has no checksums, so each relation is saved with a digest of its values, row by row and column by column.
 * It is part of the format, and must not change.
 */
static inline uint64_t case_digest(uint64_t digest, cell value)
{
    for (size_t i = 0; i < value.text.len; i++)
        digest = (digest ^ (uint8_t)value.text.ptr[i]) * 0x100000001b3U;
    uint64_t number = value.type == CELL_NUMBER ? (uint64_t)value.number : value.text.len;
    digest = ((digest + value.type + 1) ^ number) * 0x9e3779b97f4a7c15U;
    return digest ^ (digest >> 32);
}
