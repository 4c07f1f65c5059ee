#include "analyzer/cli/output.h"

#include "analyzer/cli/progress_bar.h"
#include "analyzer/cli/unfinished.h"
#include "analyzer/load/own_output.h"
#include "formats/base/buf.h"
#include "formats/base/memory.h"
#include "formats/io/storage_url.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The path with its links resolved, whether or not the file exists yet. NULL, with errno, if its folder is missing. */
static char *resolve(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved || errno != ENOENT)
        return resolved;

    const char *slash = strrchr(path, '/');
    buf text = {0};
    buf_put(&text, slash ? (slice){path, (size_t)(slash - path) + 1} : SLICE("."));
    char *folder = realpath(buf_text(&text), NULL);
    if (folder) {
        text.len = 0;
        buf_printf(&text, "%s/%s", folder, slash ? slash + 1 : path);
        resolved = memory_copy_text(buf_text(&text));
    }
    int code = errno;
    free(folder);
    buf_free(&text);
    errno = code;
    return resolved;
}

static bool is_earlier_output(const char *path)
{
    enum { HEAD = 4096 };
    error err;
    slice head;
    stream *file = NULL;
    bool is_ours = stream_open_file(path, &file, &err) == ST_OK && stream_peek(file, HEAD, &head, &err) == ST_OK &&
                   (is_own_report(head) || is_case_file(head));
    stream_close(file);
    return is_ours;
}

/* The input itself, or a file below it. A new file in an input folder harms nothing, nor does replacing our own. */
static bool would_overwrite(const char *input, const char *resolved)
{
    arena memory = {0};
    const char *local = storage_local_path(input, &memory);
    char *real = local ? realpath(local, NULL) : NULL;
    arena_free(&memory);

    slice rest = slice_of(resolved);
    bool has_prefix = real && slice_take(&rest, real);
    free(real);
    if (has_prefix && slice_starts_with(rest, "/"))
        return access(resolved, F_OK) == 0 && !is_earlier_output(resolved);
    return has_prefix && rest.len == 0;
}

static status refuse_inputs(const arguments *args, const output *out, error *err)
{
    bool overwrites = false;
    FOR_EACH(operand, args->operands)
        overwrites = overwrites || would_overwrite(*operand, out->final_path);
    FOR_EACH(given, args->given) {
        const char *name = given->option->name;
        if (given->option->type != OPTION_PATH || given->value == out->path)
            continue;
        if (!text_equal(name, "output") && !text_equal(name, "case"))
            overwrites = overwrites || would_overwrite(given->value, out->final_path);
        else if (text_equal(given->value, out->path))
            return error_set(err, ST_USAGE, "-o and --case both name %s", out->path);
    }
    if (overwrites)
        return error_set(err, ST_USAGE,
                         "%s is among the inputs, and brlint never writes to an input; choose another path", out->path);
    return ST_OK;
}

static FILE *open_temporary(output *out, const struct stat *earlier)
{
    buf name = {0};
    buf_printf(&name, "%s.XXXXXX", out->final_path);
    buf_text(&name);
    int descriptor = mkstemp(name.ptr);
    if (descriptor < 0) {
        buf_free(&name);
        return NULL;
    }
    out->temporary = name.ptr;
    unfinished_add(out->temporary);

    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, earlier ? earlier->st_mode & 0777 : 0666 & ~mask);
    return fdopen(descriptor, "w");
}

status output_open_path(const arguments *args, const char *path, output *out, error *err)
{
    *out = (output){.path = path};
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    status st = ST_OK;
    if (exists && !S_ISREG(earlier.st_mode))
        out->file = fopen(path, "w");
    else if ((out->final_path = resolve(path)) && (st = refuse_inputs(args, out, err)) == ST_OK)
        out->file = open_temporary(out, exists ? &earlier : NULL);

    if (st == ST_OK && !out->file)
        st = error_wrap(err, error_from_errno(err, errno, path), "cannot write");
    return st == ST_OK ? ST_OK : output_close(out, st, err);
}

status output_open(const arguments *args, output *out, error *err)
{
    const char *path = argument_text(args, "output");
    if (path && !text_equal(path, "-"))
        return output_open_path(args, path, out, err);
    *out = (output){.file = args->standard_output ? args->standard_output : stdout};
    if (out->file == stdout)
        progress_bar_stop();
    return ST_OK;
}

/* Returns an errno value. */
static int finish_writing(const output *out)
{
    if (fflush(out->file) != 0 || ferror(out->file))
        return errno ? errno : EIO;
    if (out->temporary && (fsync(fileno(out->file)) != 0 || rename(out->temporary, out->final_path) != 0))
        return errno;
    return 0;
}

status output_close(output *out, status so_far, error *err)
{
    int code = so_far == ST_OK && out->file ? finish_writing(out) : 0;
    if (code)
        so_far =
            error_wrap(err, error_from_errno(err, code, out->path ? out->path : "standard output"), "cannot write");
    if (out->file && out->path)
        fclose(out->file);
    if (out->temporary && so_far != ST_OK)
        unfinished_remove(out->temporary);
    else if (out->temporary)
        unfinished_keep(out->temporary);
    free(out->temporary);
    free(out->final_path);
    *out = (output){0};
    return so_far;
}

page output_page(const output *out)
{
    enum { NARROWEST = 60 };
    page p = {.file = out->file, .width = PAGE_WIDTH};
    struct winsize size;
    if (!isatty(fileno(out->file)))
        return p;
    if (ioctl(fileno(out->file), TIOCGWINSZ, &size) == 0 && size.ws_col)
        p.width = MIN_OF(MAX_OF((size_t)size.ws_col, (size_t)NARROWEST), p.width);
    p.has_colour = slice_of(getenv("NO_COLOR")).len == 0 && !text_equal(getenv("TERM"), "dumb");
    return p;
}
