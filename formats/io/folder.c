/* The source for a folder on disk. */
#include "formats/base/id_map.h"
#include "formats/base/memory.h"
#include "formats/io/source.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST_FOLDER = 64 };

typedef struct {
    source base;
    int descriptor;
    arena memory;
} folder_source;

typedef struct {
    folder_source *folder;
    source_visitor *visit;
    void *context;
    buf name;
    id_map entered; /* links may lead to a folder twice, or in a circle */
} listing;

typedef VEC(const char *) name_list;

static status fail_at(const source *src, const char *name, int code, error *err)
{
    buf path = {0};
    buf_printf(&path, "%s%s%s", src->name, name[0] ? "/" : "", name);
    status st = error_from_errno(err, code, buf_text(&path));
    buf_free(&path);
    return st;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Returns an errno value. */
static int read_names(DIR *directory, arena *memory, name_list *names)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (!entry)
            return errno;
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            *vec_push(names) = arena_copy(memory, slice_of(entry->d_name));
    }
}

static bool enter_once(listing *l, int descriptor)
{
    struct stat about;
    if (fstat(descriptor, &about) != 0)
        return true;
    int64_t identity = (int64_t)hash_pair(about.st_dev, about.st_ino);
    bool is_new = id_map_get(&l->entered, identity) == NO_ROW;
    id_map_set(&l->entered, identity, 0);
    return is_new;
}

static status list_directory(listing *l, unsigned depth, error *err);

static status list_child(listing *l, int directory, const char *child, unsigned depth, error *err)
{
    struct stat about;
    if (fstatat(directory, child, &about, 0) != 0) {
        bool is_dead_link = errno == ENOENT || errno == ELOOP;
        return is_dead_link ? ST_OK : fail_at(&l->folder->base, buf_text(&l->name), errno, err);
    }
    if (S_ISREG(about.st_mode))
        return l->visit(l->context, &(source_entry){buf_text(&l->name), (uint64_t)about.st_size}, err);
    /* Pipes and devices are passed over, since reading one may never end. A mount's lost+found belongs to root. */
    return S_ISDIR(about.st_mode) && !text_equal(child, "lost+found") ? list_directory(l, depth + 1, err) : ST_OK;
}

static status list_directory(listing *l, unsigned depth, error *err)
{
    const source *src = &l->folder->base;
    if (depth > DEEPEST_FOLDER)
        return error_set(err, ST_LIMIT, "%s: folders are nested more than %d deep", src->name, DEEPEST_FOLDER);
    int descriptor =
        openat(l->folder->descriptor, l->name.len ? buf_text(&l->name) : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_at(src, buf_text(&l->name), errno, err);
    DIR *directory = fdopendir(descriptor);
    if (!directory)
        memory_exhausted();

    arena memory = {0};
    name_list names = {0};
    int code = enter_once(l, descriptor) ? read_names(directory, &memory, &names) : 0;
    status st = code ? fail_at(src, buf_text(&l->name), code, err) : ST_OK;
    vec_sort(&names, compare_names);

    size_t own_length = l->name.len;
    for (size_t i = 0; i < names.count && st == ST_OK; i++) {
        buf_put_text(&l->name, own_length ? "/" : "");
        buf_put_text(&l->name, names.items[i]);
        st = list_child(l, descriptor, names.items[i], depth, err);
        l->name.len = own_length;
    }
    vec_free(&names);
    arena_free(&memory);
    closedir(directory);
    return st;
}

static status list_folder(source *src, const char *folder, source_visitor *visit, void *context, error *err)
{
    listing l = {.folder = (folder_source *)src, .visit = visit, .context = context};
    if (folder[0] && faccessat(l.folder->descriptor, folder, F_OK, 0) != 0 && errno == ENOENT)
        return ST_OK; /* as an object store answers for a prefix with nothing below it */
    buf_put_text(&l.name, folder);
    status st = list_directory(&l, 0, err);
    buf_free(&l.name);
    id_map_free(&l.entered);
    return st;
}

static status size_in_folder(source *src, const char *name, uint64_t *size, error *err)
{
    struct stat about;
    if (fstatat(((folder_source *)src)->descriptor, name, &about, 0) != 0)
        return fail_at(src, name, errno == ELOOP || errno == ENAMETOOLONG ? ENOENT : errno, err);
    if (!S_ISREG(about.st_mode))
        return error_set(err, ST_NOT_FOUND, "%s/%s: not a regular file", src->name, name);
    *size = (uint64_t)about.st_size;
    return ST_OK;
}

static status open_in_folder(source *src, const char *name, uint64_t offset, stream **out, error *err)
{
    uint64_t size = 0;
    status st = size_in_folder(src, name, &size, err);
    if (st != ST_OK)
        return st;
    int descriptor = openat(((folder_source *)src)->descriptor, name, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_at(src, name, errno, err);
    if (offset && lseek(descriptor, (off_t)MIN_OF(offset, size), SEEK_SET) < 0) {
        st = fail_at(src, name, errno, err);
        close(descriptor);
        return st;
    }
    *out = stream_from_descriptor(descriptor);
    return ST_OK;
}

static void close_folder(source *src)
{
    folder_source *folder = (folder_source *)src;
    close(folder->descriptor);
    arena_free(&folder->memory);
    free(folder);
}

status source_open_folder(const char *path, source **out, error *err)
{
    static const source_kind kind = {list_folder, size_in_folder, open_in_folder, close_folder};
    int descriptor = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(err, errno, path);

    slice name = slice_of(path);
    while (slice_ends_with(name, "/"))
        name.len--;
    folder_source *folder = NEW(folder_source);
    folder->descriptor = descriptor;
    folder->base = (source){&kind, arena_copy(&folder->memory, name), false};
    *out = &folder->base;
    return ST_OK;
}
