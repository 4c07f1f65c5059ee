#include "formats/io/storage_url.h"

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

status storage_open(const char *address, source **out, error *err)
{
    arena memory = {0};
    const char *path = storage_local_path(address, &memory);
    status st = path
                    ? source_open_folder(path, out, err)
                    : error_set(err, ST_UNSUPPORTED, "%.*s:// storage is not supported", SLICE_ARG(scheme_of(address)));
    arena_free(&memory);
    return st;
}
