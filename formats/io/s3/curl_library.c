#include "formats/io/s3/curl_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>

#define LIBRARY_NAME "libcurl.so.4"

curl_library libcurl;
static bool is_ready;

static void load(void)
{
    void *library = dlopen(LIBRARY_NAME, RTLD_NOW);
    bool is_whole = library != NULL;
#define X(name) is_whole = is_whole && (libcurl.name = dlsym(library, "curl_" #name));
    CURL_FUNCTIONS(X)
#undef X
    is_ready = is_whole && libcurl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

status curl_library_load(error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_ready ? ST_OK
                    : error_set(err, ST_IO, "S3 needs libcurl, but " LIBRARY_NAME " is missing or cannot start");
}
