/* What an s3:// URL, the environment and the credentials file say about a bucket. Nothing here uses the network. */
#pragma once

#include "formats/base/buf.h"

/* What is not given is NULL. */
typedef struct {
    const char *name; /* the URL without its parameters, for messages */
    const char *bucket;
    const char *prefix; /* empty, or ending in / */
    const char *endpoint, *region;
    bool is_path_style;
    bool names_role;
    const char *access_key, *secret_key, *session_token;
    const char *credentials_origin; /* for messages */
    const char *ca_bundle;
} s3_address;

typedef char *environment_reader(const char *name); /* getenv */

MUST_USE status s3_address_parse(const char *url, environment_reader *environment, arena *memory, s3_address *out,
                                 error *err);

/* Where requests for a bucket go. */
typedef struct {
    const char *scheme, *host;
    const char *path; /* before the key: empty, or with a leading / and no final one */
} s3_location;

s3_location s3_locate(const s3_address *address, arena *memory);

/* True if a name from a URL or a reply can be put into a host name or a header. */
bool s3_is_plain_name(slice name);
