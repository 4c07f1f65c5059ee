/* How fallible functions report: a status to branch on, and a sentence for the user. */
#pragma once

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

typedef enum {
    ST_OK,
    ST_END,         /* no more items; not a failure */
    ST_CORRUPT,     /* the bytes are cut or malformed */
    ST_UNSUPPORTED, /* well formed, but brlint does not read it */
    ST_LIMIT,       /* past a limit of docs/limits.md */
    ST_NOT_FOUND,
    ST_DENIED,
    ST_IO,
    ST_USAGE,
} status;

typedef struct {
    char text[1024];
} error;

/* Both return `st`, so that an error path is one line. */
status error_set(error *err, status st, const char *format, ...) PRINTF_LIKE(3, 4);

/* Puts "context: " before the text that `err` holds. */
status error_wrap(error *err, status st, const char *format, ...) PRINTF_LIKE(3, 4);

/* Sets "name: reason" from an errno value, and returns the matching status. */
status error_from_errno(error *err, int code, const char *name);
