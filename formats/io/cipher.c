#include "formats/io/cipher.h"

#include "formats/base/memory.h"

#include <openssl/evp.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 16, GCM_TAG_BYTES = 16, LARGEST_KEY_FILE = 4096, LARGEST_STEP = 1 << 30 };

static const struct {
    const char *name;
    size_t key_length;
    const EVP_CIPHER *(*algorithm)(void);
} methods[] = {
    {"plaintext", 0, NULL},
    {"aes128-ctr", 16, EVP_aes_128_ctr},
    {"aes192-ctr", 24, EVP_aes_192_ctr},
    {"aes256-ctr", 32, EVP_aes_256_ctr},
};

static size_t method_of(const cipher_key *key)
{
    size_t method = COUNT_OF(methods) - 1;
    while (method && methods[method].key_length != key->length)
        method--;
    return method;
}

const char *cipher_method_name(const cipher_key *key)
{
    return methods[method_of(key)].name;
}

static status key_from_hex(slice digits, const char *origin, cipher_key *out, error *err)
{
    buf bytes = {0};
    bool is_hex = buf_put_from_hex(&bytes, digits);
    *out = (cipher_key){.length = bytes.len};
    bool is_key = is_hex && method_of(out) != 0;
    if (is_key)
        memcpy(out->bytes, bytes.ptr, bytes.len);
    buf_free(&bytes);
    return is_key ? ST_OK : error_set(err, ST_USAGE, "%s: a key is 32, 48 or 64 hex digits and nothing else", origin);
}

status cipher_key_from_file(const char *path, cipher_key *out, error *err)
{
    stream *file = NULL;
    status st = stream_open_file(path, &file, err);
    if (st != ST_OK)
        return error_wrap(err, st, "cannot open the key file");
    buf text = {0};
    st = stream_read_all(file, LARGEST_KEY_FILE, &text, err);
    st = st == ST_OK ? key_from_hex(slice_trim(buf_slice(&text)), path, out, err) : error_wrap(err, st, "%s", path);
    buf_free(&text);
    stream_close(file);
    return st;
}

status cipher_key_from_flags(const cipher_flags *flags, cipher_key *out, error *err)
{
    const char *prefix = flags->flag_prefix;
    *out = (cipher_key){0};
    size_t method = 0;
    while (flags->method && !slice_is_nocase(slice_of(flags->method), methods[method].name))
        if (++method == COUNT_OF(methods))
            return error_set(err, ST_USAGE, "%s.method is plaintext, aes128-ctr, aes192-ctr or aes256-ctr", prefix);
    if (flags->method ? method == 0 : !flags->key && !flags->key_file)
        return ST_OK;
    if (!flags->key == !flags->key_file)
        return error_set(err, ST_USAGE, "give exactly one of %s.key-file and %s.key", prefix, prefix);

    status st = flags->key ? key_from_hex(slice_of(flags->key), "the key", out, err)
                           : cipher_key_from_file(flags->key_file, out, err);
    if (st == ST_OK && method && out->length != methods[method].key_length)
        return error_set(err, ST_USAGE, "%s needs a key of %zu hex digits, but this one has %zu", methods[method].name,
                         2 * methods[method].key_length, 2 * out->length);
    return st;
}

/* With a valid key and IV, libcrypto fails only for want of memory. */
static void transform(EVP_CIPHER_CTX *context, char *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += LARGEST_STEP) {
        unsigned char *piece = (unsigned char *)bytes + done;
        int written = 0;
        if (!EVP_DecryptUpdate(context, piece, &written, piece, (int)MIN_OF(count - done, (size_t)LARGEST_STEP)))
            memory_exhausted();
    }
}

static EVP_CIPHER_CTX *start_at(const cipher_key *key, const void *iv, uint64_t offset)
{
    unsigned char counter[CIPHER_IV_BYTES];
    memcpy(counter, iv, sizeof counter);
    uint64_t carry = offset / BLOCK_BYTES;
    for (size_t i = sizeof counter; i--; carry >>= 8) {
        carry += counter[i];
        counter[i] = (unsigned char)carry;
    }
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    if (!context || !EVP_DecryptInit_ex(context, methods[method_of(key)].algorithm(), NULL, key->bytes, counter))
        memory_exhausted();
    transform(context, (char[BLOCK_BYTES]){0}, offset % BLOCK_BYTES);
    return context;
}

void cipher_apply(const cipher_key *key, const void *iv, uint64_t offset, char *bytes, size_t count)
{
    EVP_CIPHER_CTX *context = start_at(key, iv, offset);
    transform(context, bytes, count);
    EVP_CIPHER_CTX_free(context);
}

typedef struct {
    stream *encrypted;
    EVP_CIPHER_CTX *context;
} decryption;

static status read_decrypted(void *state, char *into, size_t room, size_t *got, error *err)
{
    decryption *d = state;
    status st = stream_read(d->encrypted, into, room, got, err);
    if (st == ST_OK)
        transform(d->context, into, *got);
    return st;
}

static void close_decryption(void *state)
{
    EVP_CIPHER_CTX_free(((decryption *)state)->context);
    free(state);
}

stream *stream_decrypt(stream *encrypted, const cipher_key *key, const void *iv)
{
    static const stream_kind kind = {read_decrypted, close_decryption};
    decryption *d = NEW(decryption);
    *d = (decryption){encrypted, start_at(key, iv, 0)};
    return stream_new(&kind, d);
}

bool cipher_unwrap_key(const cipher_key *master, slice iv, slice tag, slice sealed, cipher_key *out)
{
    *out = (cipher_key){.length = sealed.len};
    if (master->length != CIPHER_LONGEST_KEY || !method_of(out) || tag.len != GCM_TAG_BYTES || iv.len > BLOCK_BYTES)
        return false;
    unsigned char expected[GCM_TAG_BYTES];
    memcpy(expected, tag.ptr, sizeof expected);
    int written = 0;
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    bool is_open =
        context && EVP_DecryptInit_ex(context, EVP_aes_256_gcm(), NULL, NULL, NULL) &&
        EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_SET_IVLEN, (int)iv.len, NULL) > 0 &&
        EVP_DecryptInit_ex(context, NULL, NULL, master->bytes, (const unsigned char *)iv.ptr) &&
        EVP_DecryptUpdate(context, out->bytes, &written, (const unsigned char *)sealed.ptr, (int)sealed.len) &&
        EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_SET_TAG, sizeof expected, expected) > 0 &&
        EVP_DecryptFinal_ex(context, expected, &written) > 0;
    EVP_CIPHER_CTX_free(context);
    return is_open;
}
