#include "formats/io/bundle.h"

#include "formats/base/memory.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>

struct bundle {
    struct archive *reader;
    stream *archive;
    status below; /* the failure of `archive`, which says more than libarchive's account of it */
    error below_failure;
    bool reached_end_of_bytes;
    stream *content;
    buf name;
    size_t member_count;
};

bool is_zip(slice head)
{
    return slice_starts_with(head, "PK\x03\x04");
}

bool is_bundle(slice head)
{
    enum { TAR_MAGIC_OFFSET = 257 };
    slice magic = slice_head(slice_from(head, TAR_MAGIC_OFFSET), 6);
    return is_zip(head) || slice_equal(magic, SLICE("ustar\0")) || slice_is(magic, "ustar ");
}

static la_ssize_t supply_bytes(struct archive *reader, void *state, const void **bytes)
{
    bundle *b = state;
    slice piece;
    status st = stream_next(b->archive, &piece, &b->below_failure);
    if (st != ST_OK && st != ST_END) {
        b->below = st;
        archive_set_error(reader, EIO, "cannot read");
        return ARCHIVE_FATAL;
    }
    b->reached_end_of_bytes = st == ST_END;
    *bytes = piece.ptr;
    return (la_ssize_t)piece.len;
}

static status fail(const bundle *b, error *err)
{
    if (b->below != ST_OK) {
        *err = b->below_failure;
        return b->below;
    }
    const char *reason = archive_error_string(b->reader);
    return error_set(err, ST_CORRUPT, "the archive is cut or damaged: %.*s",
                     SLICE_ARG(slice_trim(slice_of(reason ? reason : "no reason given"))));
}

status bundle_open(stream *archive, bundle **out, error *err)
{
    bundle *b = NEW(bundle);
    b->archive = archive;
    b->reader = archive_read_new();
    if (!b->reader)
        memory_exhausted();
    archive_read_support_format_tar(b->reader);
    archive_read_support_format_zip_streamable(b->reader);
    if (archive_read_open(b->reader, b, NULL, supply_bytes, NULL) != ARCHIVE_OK) {
        status st = fail(b, err);
        bundle_close(b);
        return st;
    }
    *out = b;
    return ST_OK;
}

static status read_member(void *state, char *into, size_t room, size_t *got, error *err)
{
    bundle *b = state;
    la_ssize_t count = archive_read_data(b->reader, into, room);
    if (count < 0)
        return fail(b, err);
    *got = (size_t)count;
    return ST_OK;
}

static void keep_name(bundle *b, struct archive_entry *entry)
{
    const char *given = archive_entry_pathname(entry);
    slice name = slice_of(given ? given : archive_entry_pathname_utf8(entry));
    while (slice_starts_with(name, "./") || slice_starts_with(name, "/"))
        name = slice_from(name, 1);
    b->name.len = 0;
    if (name.len)
        buf_put(&b->name, name);
    else
        buf_printf(&b->name, "member-%zu", b->member_count);
}

/* libarchive takes a tar that is cut between two members for a whole one. */
static status check_ending(bundle *b, error *err)
{
    if (b->reached_end_of_bytes && (archive_format(b->reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR)
        return error_set(err, ST_CORRUPT, "the archive is cut: its end marker is missing");
    status st = stream_drain(b->archive, err);
    return st == ST_OK ? ST_END : st;
}

status bundle_next(bundle *b, bundle_member *member, error *err)
{
    static const stream_kind member_kind = {read_member, NULL};
    stream_close(b->content);
    b->content = NULL;

    struct archive_entry *entry = NULL;
    do {
        int code = archive_read_next_header(b->reader, &entry);
        if (code == ARCHIVE_EOF)
            return check_ending(b, err);
        if (code != ARCHIVE_OK && code != ARCHIVE_WARN)
            return fail(b, err);
        b->member_count++;
    } while (archive_entry_filetype(entry) != AE_IFREG);

    keep_name(b, entry);
    if (archive_entry_is_data_encrypted(entry))
        return error_set(err, ST_UNSUPPORTED, "%s is protected by a password; unpack the archive first",
                         buf_text(&b->name));
    b->content = stream_new(&member_kind, b);
    *member = (bundle_member){
        .name = buf_text(&b->name),
        .size = archive_entry_size_is_set(entry) ? (uint64_t)archive_entry_size(entry) : SIZE_UNKNOWN,
        .content = b->content,
    };
    return ST_OK;
}

void bundle_close(bundle *b)
{
    if (!b)
        return;
    stream_close(b->content);
    archive_read_free(b->reader);
    buf_free(&b->name);
    free(b);
}
