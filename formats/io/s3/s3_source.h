/* The source for a folder in S3 or a compatible store. */
#pragma once

#include "formats/io/source.h"

MUST_USE status source_open_s3(const char *url, source **out, error *err);
