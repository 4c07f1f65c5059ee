/* Signed GET requests to one bucket, retried with backoff. It talks to the bucket's endpoint and to nothing else. */
#pragma once

#include "formats/io/s3/s3_address.h"
#include "formats/io/s3/s3_document.h"

enum {
    S3_ATTEMPTS = 7,            /* in a row without a byte of progress */
    LARGEST_S3_REPLY = 1 << 30, /* reached only by a store that ignores ranges */
};

typedef struct s3_client s3_client;

/* Finds the bucket's region, and fails if the bucket is missing or forbidden, or holds nothing under the prefix. */
MUST_USE status s3_client_open(const char *url, s3_client **out, error *err);
void s3_client_close(s3_client *client);

const s3_address *s3_client_address(const s3_client *client);

/* Both are thread-safe. Names are below the URL's prefix. A store that keeps failing gives ST_IO, never ST_CORRUPT. */

/* One page of the keys that begin with `start`. `token` is NULL or the previous page's. Free `page` either way. */
MUST_USE status s3_list_page(s3_client *client, const char *start, const char *token, s3_document *page, error *err);

/* Replaces *bytes by about `length` bytes from `offset`; they are empty only at the end of the object. */
MUST_USE status s3_read_range(s3_client *client, const char *name, uint64_t offset, uint64_t length, buf *bytes,
                              uint64_t *object_size, error *err);
