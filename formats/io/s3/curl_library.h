/* libcurl, loaded at its first use: linking it and its thirty libraries would slow the start of every run. */
#pragma once

#include "formats/base/status.h"

#include <curl/curl.h>

#define CURL_FUNCTIONS(X) \
    X(global_init) \
    X(easy_init) \
    X(easy_setopt) \
    X(easy_perform) \
    X(easy_getinfo) \
    X(easy_strerror) \
    X(easy_cleanup) \
    X(slist_append) \
    X(slist_free_all)

typedef struct {
#define X(name) __typeof__(curl_##name) *name;
    CURL_FUNCTIONS(X)
#undef X
} curl_library;

/* Filled once curl_library_load() has succeeded. */
extern curl_library libcurl;

MUST_USE status curl_library_load(error *err);
