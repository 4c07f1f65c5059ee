#include "tests/support/support.h"

#include "formats/io/decompress.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SHARED_DATA "../shared/data"

void assert_ok(status st, const error *err)
{
    if (st != ST_OK)
        fail_msg("status %d: %s", (int)st, st == ST_END ? "the end" : err->text);
}

void assert_slice_is(slice actual, const char *expected)
{
    if (!slice_is(actual, expected))
        fail_msg("got \"%.*s\", expected \"%s\"", SLICE_ARG(actual), expected);
}

slice read_test_file(const char *path, arena *memory)
{
    error err;
    stream *file = NULL;
    slice head;
    assert_ok(stream_open_file(path, &file, &err), &err);
    assert_ok(stream_peek(file, 4, &head, &err), &err);
    stream *plain = is_compressed(head) ? stream_decompress(file, head) : NULL;

    buf bytes = {0};
    assert_ok(stream_read_all(plain ? plain : file, SIZE_MAX, &bytes, &err), &err);
    stream_close(plain);
    stream_close(file);
    size_t length = bytes.len;
    return (slice){buf_finish(&bytes, memory), length};
}

/* build.sh prints this file after the run, since ctest hides the output of tests that pass. */
static void record_skip(arena *memory)
{
    const char *build = getenv("BRLINT_BUILD");
    FILE *log = fopen(arena_printf(memory, "%s/skipped.txt", build ? build : "build"), "a");
    if (log) {
        fputs(SHARED_DATA " is absent\n", log);
        fclose(log);
    }
}

const char *shared_data_path(const char *name, arena *memory)
{
    if (access(SHARED_DATA, F_OK) != 0) {
        record_skip(memory);
        arena_free(memory);
        skip();
    }
    return arena_printf(memory, SHARED_DATA "/%s", name);
}
