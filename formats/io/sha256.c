#include "formats/io/sha256.h"

#include "formats/base/memory.h"

#include <openssl/evp.h>
#include <stdlib.h>

typedef struct {
    stream *inner;
    EVP_MD_CTX *context;
    sha256_digest *digest;
} hashing;

sha256_digest sha256_of(slice bytes)
{
    sha256_digest digest;
    if (!EVP_Digest(bytes.ptr, bytes.len, (unsigned char *)digest.bytes, NULL, EVP_sha256(), NULL))
        memory_exhausted();
    return digest;
}

static status read_hashed(void *state, char *into, size_t room, size_t *got, error *err)
{
    hashing *h = state;
    status st = stream_read(h->inner, into, room, got, err);
    if (st == ST_OK && !(*got ? EVP_DigestUpdate(h->context, into, *got)
                              : EVP_DigestFinal_ex(h->context, (unsigned char *)h->digest->bytes, NULL)))
        memory_exhausted();
    return st;
}

static void close_hashing(void *state)
{
    EVP_MD_CTX_free(((hashing *)state)->context);
    free(state);
}

stream *stream_sha256(stream *inner, sha256_digest *digest)
{
    static const stream_kind kind = {read_hashed, close_hashing};
    hashing *h = NEW(hashing);
    *h = (hashing){inner, EVP_MD_CTX_new(), digest};
    if (!h->context || !EVP_DigestInit_ex(h->context, EVP_sha256(), NULL))
        memory_exhausted();
    return stream_new(&kind, h);
}
