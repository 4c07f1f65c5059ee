/* TiFlash's metadata folder: db_N.sql, and db_N/t_N.sql for its tables. A folder is one input. */
#include "formats/config/tiflash_metadata.h"
#include "analyzer/load/reader.h"
#include "analyzer/model/relations/tiflash_objects.h"

static int bid(const input_file *file, slice head)
{
    (void)file;
    return tiflash_metadata_recognise(head) ? BID_SURE : BID_NONE;
}

static void add_object(loader *l, const input_file *file, const tiflash_metadata *object)
{
    slice folder = slice_of(file->folder);
    int64_t database_id = object->id;
    if (object->is_table) {
        size_t slash = slice_find_last_byte(folder, '/');
        database_id = tiflash_mapped_id(slash == NOT_FOUND ? folder : slice_from(folder, slash));
        folder = slash == NOT_FOUND ? SLICE(".") : slice_head(folder, slash);
    }
    const char *node = case_excerpt(l->c, folder);
    location at = {loader_input(l, file->is_named ? file->path : node, "tiflash-metadata"), 0};
    if (object->id && !l->options.is_downstream)
        *tiflash_object_add(l->c) = (tiflash_object_row){
            .at = at,
            .folder = node,
            .name = object->name ? case_intern(l->c, slice_of(object->name)) : NULL,
            .database_id = database_id,
            .table_id = object->is_table ? object->id : 0,
            .tombstone = object->tombstone,
        };
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    buf text = {0};
    arena memory = {0};
    tiflash_metadata object;
    status st = stream_read_all(content, TIFLASH_LARGEST_METADATA_FILE, &text, err);
    if (st == ST_OK)
        st = tiflash_metadata_parse(buf_slice(&text), &memory, &object, err);
    if (st == ST_OK)
        add_object(l, file, &object);
    else
        (void)loader_input(l, file->path, "tiflash-metadata");
    arena_free(&memory);
    buf_free(&text);
    return st;
}

const reader tiflash_metadata_reader = {.bid = bid, .load = load};
