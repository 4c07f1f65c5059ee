#include "formats/io/storage_url.h"

#ifdef BRLINT_WITH_S3
#include "formats/io/s3/s3_source.h"
#endif

/* Empty for a plain path. */
static slice scheme_of(const char *address)
{
    size_t length = 0;
    while (ascii_is_letter(address[length]) || ascii_is_digit(address[length]))
        length++;
    return (slice){address, slice_starts_with(slice_of(address + length), "://") ? length : 0};
}

const char *storage_local_path(const char *address, arena *memory)
{
    slice scheme = scheme_of(address);
    if (scheme.len == 0)
        return address;
    if (!slice_is(scheme, "local") && !slice_is(scheme, "file"))
        return NULL;

    /* BR uses only the URL's path, so local://data/x means /x. */
    slice rest = slice_of(address + scheme.len + strlen("://"));
    rest = slice_head(rest, slice_find_byte(rest, '?'));
    return arena_copy(memory, slice_from(rest, slice_find_byte(rest, '/')));
}

static status open_s3(const char *address, source **out, error *err)
{
#ifdef BRLINT_WITH_S3
    return source_open_s3(address, out, err);
#else
    (void)address;
    (void)out;
    return error_set(err, ST_UNSUPPORTED,
                     "this static build of brlint lacks S3: install the .deb or build from source, or mount or copy "
                     "the backup and give its folder");
#endif
}

/* Only the scheme is quoted, since the rest may hold a secret. */
static status refuse_scheme(slice scheme, error *err)
{
    const char *advice = "give a folder, or an s3:// URL";
    if (slice_is(scheme, "gcs") || slice_is(scheme, "gs"))
        advice =
            "use its S3 interface with an HMAC key, as s3://BUCKET/PREFIX?endpoint=https://storage.googleapis.com, or "
            "mount the bucket with gcsfuse and give the folder";
    else if (slice_is(scheme, "azure") || slice_is(scheme, "azblob"))
        advice = "mount the container with blobfuse2, or copy the backup with azcopy, and give the folder";
    return error_set(err, ST_UNSUPPORTED, "brlint does not read %.*s:// storage: %s", SLICE_ARG(scheme), advice);
}

status storage_open(const char *address, source **out, error *err)
{
    slice scheme = scheme_of(address);
    if (slice_is(scheme, "s3") || slice_is(scheme, "ks3") || slice_is(scheme, "oss"))
        return open_s3(address, out, err);
    arena memory = {0};
    const char *path = storage_local_path(address, &memory);
    status st = path ? source_open_folder(path, out, err) : refuse_scheme(scheme, err);
    arena_free(&memory);
    return st;
}
