#include "analyzer/load/verify/file_check.h"

#include "formats/base/memory.h"

enum { SHOWN_HASH_BYTES = 6 };

typedef struct {
    const file_access *access;
    const file_task *task;
} sst_origin;

typedef struct {
    uint64_t size;
    sha256_digest hash;
    kv_totals totals;
    status rows_status;
    error rows_failure;
} file_reading;

static status read_tail(void *context, uint64_t offset, buf *out, error *err)
{
    const sst_origin *origin = context;
    stream *tail = NULL;
    status st = source_open(origin->access->folder, origin->task->name, offset, &tail, err);
    if (st == ST_OK)
        st = stream_read_all(tail, LARGEST_SST_BLOCK, out, err);
    stream_close(tail);
    if (st == ST_OK && origin->access->key->length)
        cipher_apply(origin->access->key, origin->task->iv, offset, out->ptr, out->len);
    return st;
}

static status read_rows(const file_access *access, const file_task *task, stream *stored, sst_unpacker *unpacker,
                        file_reading *out, error *err)
{
    sst_file file = {.size = task->size, .read_tail = read_tail, .context = &(sst_origin){access, task}};
    status st = task->size ? ST_OK : source_size(access->folder, task->name, &file.size, err);
    if (st != ST_OK)
        return st;
    stream *decrypted = access->key->length ? stream_decrypt(stored, access->key, task->iv) : NULL;
    file.content = decrypted ? decrypted : stored;
    st = out->rows_status = sst_sum_rows(&file, task->encoding, unpacker, &out->totals, &out->rows_failure);
    stream_close(decrypted);
    if (st == ST_OK || st == ST_CORRUPT || st == ST_UNSUPPORTED || st == ST_LIMIT)
        return ST_OK;
    *err = out->rows_failure;
    return st;
}

/* Fails only if the storage does not deliver the file. An SST's hash covers its stored bytes, any other's the
 * plaintext. */
static status read_file(const file_access *access, const file_task *task, sst_unpacker *unpacker, file_reading *out,
                        error *err)
{
    stream *stored = NULL;
    status st = source_open(access->folder, task->name, 0, &stored, err);
    if (st != ST_OK)
        return st;
    stream *decrypted =
        task->is_statistics && access->key->length ? stream_decrypt(stored, access->key, task->iv) : NULL;
    stream *hashed = stream_sha256(decrypted ? decrypted : stored, &out->hash);
    if (access->reads_rows && !task->is_statistics)
        st = read_rows(access, task, hashed, unpacker, out, err);
    if (st == ST_OK)
        st = stream_drain(hashed, err);
    out->size = stream_offset(hashed);
    stream_close(hashed);
    stream_close(decrypted);
    stream_close(stored);
    return st;
}

/* Old releases record no checksum for raw files, and differ on whether a value's expiry counts towards the bytes. */
static bool totals_agree(kv_totals recorded, kv_totals found, row_encoding encoding)
{
    if (!kv_totals_are_recorded(recorded))
        return true;
    bool is_raw = encoding != ROWS_WRITE_CF && encoding != ROWS_DEFAULT_CF;
    if (recorded.crc64xor || (recorded.bytes && !is_raw))
        return kv_totals_equal(recorded, found);
    return recorded.kvs == found.kvs && (encoding != ROWS_RAW || recorded.bytes == found.bytes);
}

/* Returns the fault, which counts only if it has written a cause. */
static file_fault compare(const file_task *task, const file_reading *found, bool has_rows, buf *cause)
{
    if (task->size && found->size != task->size) {
        put_size_difference(cause, task->size, found->size);
        return FILE_WRONG_SIZE;
    }
    if (task->has_hash && memcmp(&task->hash, &found->hash, sizeof task->hash) != 0) {
        buf_put_text(cause, "SHA-256 begins ");
        buf_put_hex(cause, (slice){found->hash.bytes, SHOWN_HASH_BYTES});
        buf_put_text(cause, ", not ");
        buf_put_hex(cause, (slice){task->hash.bytes, SHOWN_HASH_BYTES});
    } else if (found->rows_status == ST_CORRUPT) {
        buf_printf(cause, "%s%s", found->rows_failure.text,
                   task->has_hash ? "; the SHA-256 is right, so it was written this way" : "");
    } else if (found->rows_status != ST_OK) {
        buf_put_text(cause, found->rows_failure.text);
        return FILE_UNSUPPORTED;
    } else if (has_rows && !totals_agree(task->totals, found->totals, task->encoding)) {
        put_totals_difference(cause, task->totals, found->totals);
    }
    return FILE_CORRUPT;
}

void file_check(const file_access *access, file_task *task, sst_unpacker *unpacker)
{
    file_reading found = {0};
    error err;
    status st = read_file(access, task, unpacker, &found, &err);
    if (st != ST_OK) {
        /* A failing network says nothing about the file, whereas a failing disk holds it. */
        bool is_unreached = st == ST_UNSUPPORTED || (st == ST_IO && access->folder->is_remote);
        task->outcome = is_unreached ? OUTCOME_UNREACHED : OUTCOME_BAD;
        task->fault = st == ST_NOT_FOUND || st == ST_CORRUPT ? FILE_MISSING : FILE_UNREADABLE;
        task->cause = memory_copy_text(err.text);
        return;
    }

    buf cause = {0};
    task->fault = compare(task, &found, access->reads_rows && !task->is_statistics, &cause);
    task->outcome = cause.len ? OUTCOME_BAD : OUTCOME_GOOD;
    task->cause = cause.len ? memory_copy_text(buf_text(&cause)) : NULL;
    task->totals = found.totals;
    buf_free(&cause);
}
