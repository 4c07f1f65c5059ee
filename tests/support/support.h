/* What the unit tests share. They run from the project's root. */
#pragma once

#include "formats/base/buf.h"

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define RECORDED "fixtures/recorded/"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* RUN_TESTS(cmocka_unit_test(a), cmocka_unit_test(b)) is the file's main(). */
#define RUN_TESTS(...) \
    int main(void) \
    { \
        const struct CMUnitTest tests[] = {__VA_ARGS__}; \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

/* Fails the test with the error's text. */
void assert_ok(status st, const error *err);
void assert_slice_is(slice actual, const char *expected);

/* The file's contents, decompressed if need be, in the arena. */
slice read_test_file(const char *path, arena *memory);

/* The path of a file of ../shared/data, which is not part of the project. Skips the test where it is absent. */
const char *shared_data_path(const char *name, arena *memory);
