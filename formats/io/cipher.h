/* AES in counter mode, as BR encrypts backups. The IV is the first counter block, and lengths do not change. */
#pragma once

#include "formats/io/stream.h"

enum { CIPHER_IV_BYTES = 16, CIPHER_LONGEST_KEY = 32 };

typedef struct {
    size_t length; /* 16, 24 or 32; 0 for plaintext */
    unsigned char bytes[CIPHER_LONGEST_KEY];
} cipher_key;

/* What --crypter.method, --crypter.key and --crypter.key-file were set to; NULL for each that was not. */
typedef struct {
    const char *flag_prefix; /* "--crypter" or "--log.crypter", for messages */
    const char *method, *key, *key_file;
} cipher_flags;

/* ST_USAGE for what BR refuses, but a key alone will do: its length shows the method. No message holds the key. */
MUST_USE status cipher_key_from_flags(const cipher_flags *flags, cipher_key *out, error *err);

/* Reads hex digits and an optional newline. */
MUST_USE status cipher_key_from_file(const char *path, cipher_key *out, error *err);

const char *cipher_method_name(const cipher_key *key); /* aes256-ctr, plaintext */

/* Encrypts or decrypts, in place, bytes that lie at `offset` of a file. `iv` has CIPHER_IV_BYTES. */
void cipher_apply(const cipher_key *key, const void *iv, uint64_t offset, char *bytes, size_t count);

/* A stage over `encrypted`, which is borrowed. */
stream *stream_decrypt(stream *encrypted, const cipher_key *key, const void *iv);

/* Opens a data key that is sealed with AES-256-GCM. False if `master` is not the key that sealed it. */
bool cipher_unwrap_key(const cipher_key *master, slice iv, slice tag, slice sealed, cipher_key *out);
