/* AWS Signature Version 4, for GET requests. */
#pragma once

#include "formats/io/s3/s3_address.h"

#define S3_EMPTY_BODY_SHA256 "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

typedef struct {
    const char *host;
    const char *path, *query; /* encoded by s3_put_encoded, the parameters in order of their names */
    const char *time;         /* 20130524T000000Z */
} s3_signed_parts;

/* Percent-encodes as the signature requires. A path keeps its slashes; a parameter's value does not. */
void s3_put_encoded(buf *out, const char *text, bool is_path);

/* The Authorization header's value. It covers Host, x-amz-content-sha256, x-amz-date and any x-amz-security-token. */
const char *s3_authorization(const s3_address *address, const s3_signed_parts *request, arena *memory);
