/* The two XML documents that S3 answers with: a page of a listing, and an error. */
#pragma once

#include "formats/base/vec.h"
#include "formats/io/source.h"

/* What the document lacks is NULL. */
typedef struct {
    bool is_listing;
    VEC(source_entry) objects; /* by their whole keys */
    bool is_truncated;
    const char *next_token;
    const char *error_code, *region;
    arena memory;
} s3_document;

/* False unless `text` is a whole, well-formed document. Free `out` either way. */
bool s3_document_parse(slice text, s3_document *out);
void s3_document_free(s3_document *document);
