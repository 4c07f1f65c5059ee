#include "formats/backup/log_slice.h"

#include "formats/backup/wire.h"
#include "formats/io/decompress.h"
#include "formats/io/sha256.h"

#include <endian.h>

enum { COMPRESSION_NONE = 0, COMPRESSION_ZSTD = 3 };
enum { METHOD_PLAINTEXT = 1, METHOD_AES256 = 4 };

static bool has_hash(slice bytes, ProtobufCBinaryData expected)
{
    sha256_digest digest = sha256_of(bytes);
    return sha256_is(&digest, wire_bytes(expected));
}

static slice property_of(const Br__WrappedKey *wrapped, const char *name)
{
    for (size_t i = 0; i < wrapped->n_metadata; i++)
        if (slice_is(wire_bytes(wrapped->metadata[i]->key), name))
            return wire_bytes(wrapped->metadata[i]->value);
    return SLICE("");
}

static status find_key(const Br__SliceEncryption *encryption, log_keys keys, cipher_key *key, error *err)
{
    const Br__MasterKeyBased *based = encryption->master_key_based;
    *key = *keys.data_key;
    if (!based || !based->n_keys)
        return key->length ? ST_OK : error_set(err, ST_DENIED, "give --log.crypter.method and --log.crypter.key-file");

    const Br__WrappedKey *wrapped = based->keys[0];
    if (property_of(wrapped, "kms_vendor").len)
        return error_set(err, ST_UNSUPPORTED, "its key is held by a KMS, which brlint does not contact");
    if (!keys.master_key->length)
        return error_set(err, ST_DENIED, "give --master-key local:///PATH");
    if (!cipher_unwrap_key(keys.master_key, property_of(wrapped, "iv"), property_of(wrapped, "aes_gcm_tag"),
                           wire_bytes(wrapped->content), key))
        return error_set(err, ST_DENIED, "the master key is not the one that it was written with");
    return ST_OK;
}

static status decrypt(const Br__SliceEncryption *encryption, log_keys keys, buf *stored, error *err)
{
    if (encryption->checksum.len && !has_hash(buf_slice(stored), encryption->checksum))
        return error_set(err, ST_CORRUPT, "a slice does not have the SHA-256 that its metadata records");
    if (encryption->method > METHOD_AES256 || encryption->file_iv.len != CIPHER_IV_BYTES)
        return error_set(err, ST_UNSUPPORTED, "it is encrypted with a method other than AES");
    cipher_key key;
    status st = find_key(encryption, keys, &key, err);
    if (st == ST_OK)
        cipher_apply(&key, encryption->file_iv.data, 0, stored->ptr, stored->len);
    return st;
}

static status expand(const Br__LogSlice *info, slice stored, buf *entries, error *err)
{
    entries->len = 0;
    if (info->compression_type == COMPRESSION_NONE) {
        buf_put(entries, stored);
        return ST_OK;
    }
    if (info->compression_type != COMPRESSION_ZSTD)
        return error_set(err, ST_UNSUPPORTED, "it is compressed with a method other than zstd");
    if (!is_compressed(stored))
        return error_set(err, ST_CORRUPT, "a slice is not zstd data");

    stream *packed = stream_from_memory(stored);
    stream *plain = stream_decompress(packed, stored);
    bool has_length = info->length && info->length <= LARGEST_LOG_SLICE;
    status st = stream_read_all(plain, has_length ? info->length : LARGEST_LOG_SLICE, entries, err);
    stream_close(plain);
    stream_close(packed);
    if (st == ST_LIMIT)
        return has_length ? error_set(err, ST_CORRUPT, "a slice is longer than its metadata records") : ST_UNSUPPORTED;
    return st;
}

status log_slice_decode(const Br__LogSlice *info, log_keys keys, buf *stored, buf *entries, error *err)
{
    bool is_encrypted = info->encryption && info->encryption->method > METHOD_PLAINTEXT;
    status st = is_encrypted ? decrypt(info->encryption, keys, stored, err) : ST_OK;
    if (st != ST_OK)
        return st;
    st = expand(info, buf_slice(stored), entries, err);
    if (st == ST_OK && info->sha256.len && !has_hash(buf_slice(entries), info->sha256))
        st = error_set(err, ST_CORRUPT, "a slice does not have the SHA-256 that its metadata records");
    if (st == ST_CORRUPT && is_encrypted && info->encryption->checksum.len)
        return error_set(err, ST_DENIED, "the log's key is not the one that it was written with");
    return st;
}

static bool take_sized(slice *rest, slice *out)
{
    uint32_t length = 0;
    if (rest->len < sizeof length)
        return false;
    memcpy(&length, rest->ptr, sizeof length);
    *out = slice_head(slice_from(*rest, sizeof length), le32toh(length));
    *rest = slice_from(*rest, sizeof length + out->len);
    return out->len == le32toh(length);
}

bool log_entry_take(slice *entries, log_entry *out)
{
    slice rest = *entries;
    uint64_t inverted = 0;
    if (!take_sized(&rest, &out->key) || !take_sized(&rest, &out->value) || out->key.len < sizeof inverted)
        return false;
    out->key.len -= sizeof inverted;
    memcpy(&inverted, out->key.ptr + out->key.len, sizeof inverted);
    out->ts = ~be64toh(inverted);
    *entries = rest;
    return true;
}

/* The name "DDLJobHistory" is broken after eight bytes by the memcomparable form. */
bool log_entry_is_job(const log_entry *entry)
{
    return slice_starts_with(entry->key, "mDDLJobH");
}

bool log_entry_commits(const log_entry *entry, uint64_t *start_ts, slice *value)
{
    slice rest = entry->value;
    if (!slice_take(&rest, "P") || !wire_take_varint(&rest, start_ts))
        return false;
    bool is_inline = slice_take(&rest, "v") && rest.len;
    *value = is_inline ? slice_head(slice_from(rest, 1), (unsigned char)rest.ptr[0]) : SLICE("");
    return true;
}
