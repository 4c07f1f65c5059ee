#include "formats/io/s3/s3_signature.h"

#include <openssl/hmac.h>
#include <openssl/sha.h>

void s3_put_encoded(buf *out, const char *text, bool is_path)
{
    for (; *text; text++)
        if (ascii_is_letter(*text) || ascii_is_digit(*text) || strchr(is_path ? "-._~/" : "-._~", *text))
            buf_put_byte(out, *text);
        else
            buf_printf(out, "%%%02X", (unsigned char)*text);
}

static const char *hex(slice bytes, arena *memory)
{
    buf digits = {0};
    buf_put_hex(&digits, bytes);
    return buf_finish(&digits, memory);
}

static slice hmac(slice key, slice text, arena *memory)
{
    unsigned char *digest = arena_new(memory, SHA256_DIGEST_LENGTH, 1);
    HMAC(EVP_sha256(), key.ptr, (int)key.len, (const unsigned char *)text.ptr, text.len, digest, NULL);
    return (slice){(const char *)digest, SHA256_DIGEST_LENGTH};
}

const char *s3_authorization(const s3_address *address, const s3_signed_parts *request, arena *memory)
{
    const char *token = address->session_token;
    const char *names =
        token ? "host;x-amz-content-sha256;x-amz-date;x-amz-security-token" : "host;x-amz-content-sha256;x-amz-date";
    const char *canonical = arena_printf(memory,
                                         "GET\n%s\n%s\nhost:%s\nx-amz-content-sha256:" S3_EMPTY_BODY_SHA256
                                         "\nx-amz-date:%s\n%s\n%s\n" S3_EMPTY_BODY_SHA256,
                                         request->path, request->query, request->host, request->time,
                                         token ? arena_printf(memory, "x-amz-security-token:%s\n", token) : "", names);
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)canonical, strlen(canonical), digest);

    const char *scope = arena_printf(memory, "%.8s/%s/s3/aws4_request", request->time, address->region);
    slice key = slice_of(arena_printf(memory, "AWS4%s", address->secret_key)), part;
    for (slice rest = slice_of(scope); slice_split(&rest, '/', &part);)
        key = hmac(key, part, memory);
    const char *text = arena_printf(memory, "AWS4-HMAC-SHA256\n%s\n%s\n%s", request->time, scope,
                                    hex((slice){(const char *)digest, sizeof digest}, memory));
    return arena_printf(memory, "AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s",
                        address->access_key, scope, names, hex(hmac(key, slice_of(text), memory), memory));
}
