#include "analyzer/load/load.h"

#include "analyzer/load/bidding.h"
#include "formats/base/human.h"
#include "formats/base/progress.h"
#include "formats/base/redact.h"
#include "formats/io/bundle.h"
#include "formats/io/decompress.h"
#include "formats/io/expansion.h"
#include "formats/io/read_ahead.h"
#include "formats/io/storage_url.h"

#include <errno.h>
#include <sys/stat.h>

/* Archives and compression count alike: a zip of zips of .log.gz files is three deep. */
enum { DEEPEST_NESTING = 8, MAGIC_BYTES = 512 };

/* The reading of one path of the command line. */
typedef struct {
    loader *l;
    const char *path; /* as shown */
    source *folder;   /* if the path is one */
    size_t recognised, passed_over;
    expansion expansion; /* of the outermost file being read */
} walk;

static status read_file(walk *w, const input_file *file, stream *content, unsigned depth, error *err);

loader loader_begin(case_model *c, load_options options)
{
    return (loader){.c = c, .options = options, .last_input = NO_ROW};
}

static slice folder_part(const char *path)
{
    size_t slash = slice_find_last_byte(slice_of(path), '/');
    return (slice){path, slash == NOT_FOUND ? 0 : MAX_OF(slash, (size_t)1)};
}

static input_file describe(const walk *w, const char *path, uint64_t size, arena *memory)
{
    const char *slash = strrchr(path, '/');
    return (input_file){
        .path = path,
        .folder = slash ? arena_copy(memory, folder_part(path)) : ".",
        .name = slash ? slash + 1 : path,
        .size = size,
        .options = &w->l->options,
    };
}

static status read_members(walk *w, const input_file *archive, stream *content, bool is_packed, unsigned depth,
                           error *err)
{
    bundle *b = NULL;
    bundle_member member;
    arena memory = {0};
    status st = bundle_open(content, &b, err);
    while (st == ST_OK && (st = bundle_next(b, &member, err)) == ST_OK) {
        input_file file = describe(w, arena_printf(&memory, "%s/%s", archive->path, member.name), member.size, &memory);
        stream *counted = is_packed ? stream_count_unpacked(member.content, &w->expansion) : NULL;
        st = read_file(w, &file, counted ? counted : member.content, depth, err);
        stream_close(counted);
        arena_reset(&memory);
    }
    bundle_close(b);
    arena_free(&memory);
    w->l->last_input = NO_ROW; /* a failure from here on is the archive's, not its last member's */
    return st == ST_END ? ST_OK : st;
}

/* A file that holds no others. */
static status read_leaf(walk *w, const input_file *file, stream *content, unsigned depth, error *err)
{
    stream *ahead = w->l->c->threads > 1 ? stream_read_ahead(content) : NULL;
    status st = read_by_content(w->l, file, ahead ? ahead : content, err);
    /* The checksum of what holds it comes last, and a reader may have stopped before that. */
    if (st == ST_OK && depth && w->l->last_input != NO_ROW)
        st = stream_drain(ahead ? ahead : content, err);
    stream_close(ahead);
    return st;
}

static status read_content(walk *w, const input_file *file, stream *content, unsigned depth, bool *is_archive,
                           error *err);

static status read_compressed(walk *w, const input_file *file, stream *content, slice magic, unsigned depth,
                              bool *is_archive, error *err)
{
    stream *plain = stream_decompress(content, magic);
    stream *counted = stream_count_unpacked(plain, &w->expansion);
    status st = read_content(w, file, counted, depth, is_archive, err);
    stream_close(counted);
    stream_close(plain);
    return st;
}

static status read_content(walk *w, const input_file *file, stream *content, unsigned depth, bool *is_archive,
                           error *err)
{
    slice magic;
    status st = stream_peek(content, MAGIC_BYTES, &magic, err);
    if (st != ST_OK && magic.len == 0)
        return st;
    if (!is_compressed(magic) && !is_bundle(magic))
        return read_leaf(w, file, content, depth, err);
    if (depth == DEEPEST_NESTING)
        return error_set(err, ST_LIMIT, "archives and compression are nested deeper than the limit of %d",
                         DEEPEST_NESTING);

    stream *stored = NULL;
    if (depth == 0) {
        w->expansion = (expansion){0};
        content = stored = stream_count_stored(content, &w->expansion);
    }
    *is_archive = !is_compressed(magic);
    st = *is_archive ? read_members(w, file, content, is_zip(magic), depth + 1, err)
                     : read_compressed(w, file, content, magic, depth + 1, is_archive, err);
    stream_close(stored);
    return st;
}

/* One bad file must not hide the rest of an incident, so it becomes a problem of the case where it can. */
static status settle_failure(walk *w, const input_file *file, bool gave_something, status st, error *err)
{
    bool is_damage = st == ST_CORRUPT && gave_something;
    if (st == ST_USAGE || st == ST_LIMIT || st == ST_IO || (file->is_named && !is_damage))
        return strstr(err->text, file->path) ? st : error_wrap(err, st, "%s", file->path);

    loader *l = w->l;
    uint32_t input = l->last_input != NO_ROW ? l->last_input : loader_input(l, file->path, "unreadable");
    input_report_problem(l->c, (location){input, 0}, NULL, "%s", err->text);
    w->recognised++;
    return ST_OK;
}

/* `content` is NULL for a file of a folder, which is opened only if its name is not enough. */
static status read_file(walk *w, const input_file *file, stream *content, unsigned depth, error *err)
{
    loader *l = w->l;
    size_t recognised_before = w->recognised;
    l->last_input = NO_ROW;
    name_verdict verdict = NAME_NOT_MINE;
    const reader *owner = reader_for_name(l, file, &verdict);

    status st = ST_OK;
    stream *opened = NULL;
    bool is_archive = false;
    if (verdict != NAME_NOTED && !content && w->folder) {
        st = source_open(w->folder, file->path + strlen(w->folder->name) + 1, 0, &opened, err);
        content = opened;
    }
    if (verdict != NAME_NOTED && st == ST_OK)
        st = owner ? owner->load(l, file, content, err) : read_content(w, file, content, depth, &is_archive, err);
    stream_close(opened);

    if (l->last_input != NO_ROW || (owner && st == ST_OK))
        w->recognised++;
    else if (st == ST_OK && !is_archive)
        w->passed_over++;
    return st == ST_OK ? ST_OK : settle_failure(w, file, w->recognised > recognised_before, st, err);
}

static status read_folder_entry(void *context, const source_entry *entry, error *err)
{
    walk *w = context;
    arena memory = {0};
    input_file file = describe(w, arena_printf(&memory, "%s/%s", w->folder->name, entry->name), entry->size, &memory);
    file.source = w->folder;
    file.folder_in_source = arena_copy(&memory, folder_part(entry->name));
    status st = read_file(w, &file, NULL, 0, err);
    arena_free(&memory);
    return st;
}

static status read_folder(walk *w, const char *address, error *err)
{
    status st = storage_open(address, &w->folder, err);
    if (st != ST_OK)
        return st;
    *vec_push(&w->l->sources) = w->folder;
    progress_begin("Reading", 0);
    return source_list(w->folder, "", read_folder_entry, w, err);
}

static status read_named_file(walk *w, const char *path, const struct stat *about, arena *memory, error *err)
{
    bool is_regular = S_ISREG(about->st_mode);
    input_file file = describe(w, path, is_regular ? (uint64_t)about->st_size : SIZE_UNKNOWN, memory);
    file.is_named = true;
    file.folder_in_source = "";

    stream *content = NULL;
    status st = stream_open_argument(path, &content, err);
    if (st == ST_OK && is_regular && (st = source_open_folder(file.folder, &file.source, err)) == ST_OK)
        *vec_push(&w->l->sources) = file.source;

    progress_begin("Reading", is_regular ? file.size : 0);
    if (st == ST_OK)
        st = read_file(w, &file, content, 0, err);
    stream_close(content);
    return st;
}

static status refuse_unknown(const walk *w, const struct stat *about, error *err)
{
    const char *name = text_equal(w->path, "-") ? "standard input" : w->path;
    const char *known = "brlint reads backups, logs, DDL history, table lists and configs";
    if (w->folder && w->passed_over == 0)
        return error_set(err, ST_USAGE, "%s: the folder is empty", name);
    if (w->folder || w->passed_over > 1)
        return error_set(err, ST_USAGE, "%s: nothing of a known kind among its %s; %s", name,
                         human_count(w->passed_over, "file").text, known);
    if (S_ISREG(about->st_mode) && about->st_size == 0)
        return error_set(err, ST_USAGE, "%s: the file is empty", name);
    return error_set(err, ST_USAGE, "%s: not a known kind of input; %s", name, known);
}

status load_path(loader *l, const char *path, error *err)
{
    arena memory = {0};
    walk w = {.l = l, .path = redact(&memory, path)};
    const char *local = storage_local_path(path, &memory);
    struct stat about = {0};

    status st = ST_OK;
    if (local && !text_equal(local, "-") && stat(local, &about) != 0)
        st = error_from_errno(err, errno, w.path);
    else if (!local || S_ISDIR(about.st_mode))
        st = read_folder(&w, path, err);
    else
        st = read_named_file(&w, local, &about, &memory, err);

    if (st == ST_OK && w.recognised == 0)
        st = refuse_unknown(&w, &about, err);
    if (st == ST_OK && w.passed_over)
        *passed_over_add(l->c) = (passed_over_row){case_intern(l->c, slice_of(w.path)), w.passed_over};
    arena_free(&memory);
    return st;
}

status loader_finish(loader *l, status so_far, error *err)
{
    status st = readers_finish(l, so_far, err);
    FOR_EACH(src, l->sources)
        source_close(*src);
    vec_free(&l->sources);
    return st;
}
