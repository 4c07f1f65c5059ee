/* What a file of a backup is, by its name. */
#pragma once

#include "formats/base/slice.h"

#define LOG_FLUSH_FOLDER "v1/backupmeta"
#define LOG_CHECKPOINT_FOLDER "v1/global_checkpoint"
#define LOG_MIGRATION_FOLDER "v1/migrations"
#define LOG_TRUNCATION_FILE "v1_stream_trancate_safepoint.txt" /* so spelt */

typedef enum {
    LAYOUT_NONE,
    LAYOUT_ROOT,
    LAYOUT_ROOT_COPY, /* left by `br debug decode` or `encode` */
    LAYOUT_METADATA,  /* a part of the index, or what is read of a log backup short of its rows */
    LAYOUT_DATA,
    LAYOUT_BACKUP_CHECKPOINT,
    LAYOUT_RESTORE_CHECKPOINT,
    LAYOUT_MARKER, /* a lock or the like: it only shows that a backup was begun here */
} layout_role;

typedef struct {
    layout_role role;
    slice folder; /* the start of the path that names the backup; for a data file, perhaps a store's folder in it */
} file_placement;

file_placement backup_file_placement(slice path);

/* What comes before and after the last slash. Without one, the parent is empty. */
slice path_parent(slice path);
slice path_last_part(slice path);

/* Whether `name`, from a log backup's top, is one of the files that belong in `folder`, such as LOG_FLUSH_FOLDER. */
bool is_log_metadata_in(const char *name, const char *folder);
