/*
 * Turns one kind of file into rows of the case. Each readers/NAME.c defines `const reader NAME_reader`.
 *
 * A file goes to the reader that claims its name, or else, once decompressed, to those that bid on its first
 * bytes. A file for which nobody calls loader_input() is of no known kind, so a bid may be hopeful.
 */
#pragma once

#include "analyzer/model/relations/inputs.h"
#include "formats/io/cipher.h"
#include "formats/io/source.h"

typedef struct {
    cipher_key key, log_key, master_key; /* --crypter.*, --log.crypter.* and --master-key */
    bool is_downstream;
} load_options;

typedef struct loader {
    case_model *c;
    load_options options;
    VEC(source *) sources; /* kept open until every reader has finished */
    uint32_t last_input;   /* of the file being read; NO_ROW until loader_input() */
} loader;

/* The strings are valid only during the call. */
typedef struct {
    const char *path;   /* as shown: incident.zip/host1/tidb.log.gz, or - */
    const char *folder; /* the path less its last part; "." if that leaves nothing */
    const char *name;   /* the last part */
    uint64_t size;      /* as stored; UINT64_MAX if unknown */
    const load_options *options;
    bool is_named; /* given on the command line, not found in a folder or archive */

    /* For reading its neighbours; NULL in an archive and on a pipe. Valid until `finish` has returned. */
    source *source;
    const char *folder_in_source; /* for source_below() */
} input_file;

typedef enum {
    NAME_NOT_MINE,
    NAME_NOTED,   /* mine, and its name and size were enough: it is not opened */
    NAME_TO_LOAD, /* mine: call `load` with its bytes as stored */
} name_verdict;

enum {
    HEAD_BYTES = 256 * 1024,
    BID_NONE = 0,
    BID_MAYBE = 10,  /* loses to any better bid */
    BID_LIKELY = 50, /* from here up, all that share text get their turn */
    BID_SURE = 100,
};

/* Any function may be NULL. */
typedef struct {
    name_verdict (*claim_name)(loader *l, const input_file *file);

    /* `head` is the first HEAD_BYTES or all. Unless is_binary, it and the content are UTF-8 with no BOM. */
    int (*bid)(const input_file *file, slice head);
    bool is_binary;

    /* It picks its own lines out of a file that may hold other things too, such as a terminal session. */
    bool shares_text;

    /* A failure is recorded as a problem of the input, or ends the run if the file was named and gave nothing. */
    status (*load)(loader *l, const input_file *file, stream *content, error *err);

    /* Called once after the last file, even if loading failed. Keep state between calls in a case attachment. */
    status (*finish)(loader *l, error *err);
} reader;

/* Finds or adds the input for this path and kind. */
uint32_t loader_input(loader *l, const char *path, const char *kind);
