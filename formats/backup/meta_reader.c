#include "formats/backup/meta_reader.h"

#include "formats/backup/backup_meta.pb-c.h"
#include "formats/backup/meta_json.h"
#include "formats/backup/meta_root.h"
#include "formats/backup/meta_unpack.h"
#include "formats/base/intern.h"
#include "formats/base/memory.h"
#include "formats/base/vec.h"
#include "formats/io/sha256.h"

#include <inttypes.h>

enum { SNIFF_BYTES = 1024, MOST_META_PARTS = 1000000 };

/* The fields of a MetaFile. Each index yields only its own kind of record. */
enum { NODE_CHILDREN = 1, NODE_FILES = 2, NODE_SCHEMAS = 3, NODE_JOBS = 5 };

/* A part to be read, or an index root, which lies inside the root and has no name. */
typedef struct {
    const char *name;
    slice content, sha256, iv;
    uint64_t size;
    uint32_t record_field;
} index_node;

struct meta_reader {
    meta_location where;
    meta_root root;
    arena memory;
    VEC(index_node) nodes; /* a stack */
    string_pool part_names;
    uint64_t bytes_read;

    /* The file being read. */
    stream *file, *decoded, *hashed, *fields;
    const char *name;
    bool is_root, is_inner_node, is_unreadable;
    index_node node;
    size_t first_child;
    sha256_digest digest;
};

static bool has_key(const cipher_key *key)
{
    return key && key->length;
}

static bool decrypts_well(slice head, const cipher_key *key)
{
    if (!has_key(key) || head.len <= CIPHER_IV_BYTES)
        return false;
    char plain[SNIFF_BYTES];
    slice body = slice_head(slice_from(head, CIPHER_IV_BYTES), sizeof plain);
    memcpy(plain, body.ptr, body.len);
    cipher_apply(key, head.ptr, 0, plain, body.len);
    return meta_root_starts_well((slice){plain, body.len});
}

bool meta_is_root(slice head, const cipher_key *key)
{
    return meta_root_starts_well(head) || meta_json_is_root(head) || decrypts_well(head, key);
}

/* A plain root is read as such whatever key is given: a log backup's is plain beside an encrypted snapshot. */
static status open_root(meta_reader *r, error *err)
{
    const meta_location *where = &r->where;
    source *holder = where->root_source ? where->root_source : where->folder;
    if (!holder)
        return error_set(err, ST_NOT_FOUND, "there is no %s", r->name);
    status st = source_open(holder, where->root_source ? where->root_path : r->name, 0, &r->file, err);
    r->fields = r->file;
    slice head;
    if (st != ST_OK || (st = stream_peek(r->fields, SNIFF_BYTES, &head, err)) != ST_OK)
        return st;

    bool is_plain = meta_root_starts_well(head);
    if (!is_plain && meta_json_is_root(head)) {
        r->root.header.is_decoded = true;
        r->fields = r->decoded =
            stream_wire_from_json(r->fields, &br__backup_meta__descriptor, &r->root.is_volume_snapshot);
    } else if (!is_plain && has_key(where->key) && head.len > CIPHER_IV_BYTES) {
        r->is_unreadable = !decrypts_well(head, where->key);
        r->root.header.is_encrypted = true;
        r->decoded = stream_decrypt(r->fields, r->where.key, head.ptr);
        stream_consume(r->fields, CIPHER_IV_BYTES);
        r->fields = r->decoded;
    } else {
        r->is_unreadable = !is_plain && head.len;
    }
    return ST_OK;
}

status meta_open(const meta_location *where, meta_reader **out, error *err)
{
    meta_reader *r = NEW(meta_reader);
    r->where = *where;
    r->name = r->where.root_name = where->root_name ? where->root_name : META_ROOT_NAME;
    r->is_root = true;
    r->root.header.meta_version = 1;
    status st = open_root(r, err);
    if (st == ST_OK)
        *out = r;
    else
        meta_close(r);
    return st;
}

static void close_file(meta_reader *r)
{
    stream_close(r->hashed);
    stream_close(r->decoded);
    stream_close(r->file);
    r->file = r->decoded = r->hashed = r->fields = NULL;
}

static status give_damage(meta_fault fault, const char *cause, arena *memory, meta_record *rec)
{
    rec->kind = META_DAMAGE;
    rec->damage = (meta_damage){fault, arena_copy(memory, slice_of(cause))};
    return ST_OK;
}

static slice keep(slice bytes, arena *memory)
{
    return (slice){arena_copy(memory, bytes), bytes.len};
}

/* A name may come once only, which also ends a cycle. */
static status add_child(meta_reader *r, slice bytes, arena *scratch, error *err)
{
    const Br__File *child = wire_unpack(&br__file__descriptor, bytes, scratch);
    if (!child)
        return error_set(err, ST_CORRUPT, "an entry of its index is malformed");
    slice name = slice_of(wire_name(child->name, scratch));
    if (intern_find(&r->part_names, name))
        return error_set(err, ST_CORRUPT, "the index names %.*s a second time", SLICE_ARG(name));
    if (r->part_names.count == MOST_META_PARTS)
        return error_set(err, ST_CORRUPT, "the index has more than the limit of %d parts", MOST_META_PARTS);
    r->is_inner_node = true;
    *vec_push(&r->nodes) = (index_node){
        .name = intern(&r->part_names, name),
        .sha256 = keep(wire_bytes(child->sha256), &r->memory),
        .iv = keep(wire_bytes(child->cipher_iv), &r->memory),
        .size = child->size,
        .record_field = r->node.record_field,
    };
    return ST_END;
}

static status malformed(const wire_field *field, error *err)
{
    return error_set(err, ST_CORRUPT, "the record at byte %" PRIu64 " is malformed", field->offset);
}

static status give_json(meta_record_kind kind, slice json, meta_record *rec)
{
    rec->kind = kind;
    rec->json = json;
    return ST_OK;
}

static status add_index(meta_reader *r, const wire_field *field, uint32_t record_field)
{
    *vec_push(&r->nodes) = (index_node){.content = keep(field->payload, &r->memory), .record_field = record_field};
    return ST_END;
}

/* These two give ST_END for a field that makes no record. */
static status read_root_field(meta_reader *r, const wire_field *field, arena *memory, meta_record *rec, error *err)
{
    if (!meta_root_note(&r->root, field, &r->memory))
        return malformed(field, err);
    switch (field->number) {
    case ROOT_FILES:
        return meta_unpack_file(field->payload, memory, rec) ? ST_OK : malformed(field, err);
    case ROOT_SCHEMAS:
        return meta_unpack_schema(field->payload, memory, rec) ? ST_OK : malformed(field, err);
    case ROOT_JOBS:
        return field->payload.len ? give_json(META_JOBS, keep(field->payload, memory), rec) : ST_END;
    case ROOT_FILE_INDEX:
        return add_index(r, field, NODE_FILES);
    case ROOT_SCHEMA_INDEX:
        return add_index(r, field, NODE_SCHEMAS);
    case ROOT_JOB_INDEX:
        return add_index(r, field, NODE_JOBS);
    case ROOT_POLICIES: {
        const Br__PlacementPolicy *policy = wire_unpack(&br__placement_policy__descriptor, field->payload, memory);
        return policy ? give_json(META_POLICY, wire_bytes(policy->info), rec) : malformed(field, err);
    }
    default:
        return ST_END;
    }
}

static status read_node_field(meta_reader *r, const wire_field *field, arena *memory, meta_record *rec, error *err)
{
    if (field->number != NODE_CHILDREN && (field->number != r->node.record_field || r->is_inner_node))
        return ST_END;
    if (field->type != WIRE_BYTES)
        return malformed(field, err);
    switch (field->number) {
    case NODE_CHILDREN:
        return add_child(r, field->payload, memory, err);
    case NODE_FILES:
        return meta_unpack_file(field->payload, memory, rec) ? ST_OK : malformed(field, err);
    case NODE_SCHEMAS:
        return meta_unpack_schema(field->payload, memory, rec) ? ST_OK : malformed(field, err);
    default:
        return give_json(META_JOBS, keep(field->payload, memory), rec);
    }
}

static status note_any_file(void *found, const source_entry *entry, error *err)
{
    (void)entry;
    (void)err;
    *(bool *)found = true;
    return ST_END;
}

/* Schemas come off the stack first, so that files mostly arrive after the tables that own them. */
static int compare_indexes(const void *a, const void *b)
{
    return COMPARE(((const index_node *)a)->record_field == NODE_SCHEMAS,
                   ((const index_node *)b)->record_field == NODE_SCHEMAS);
}

/* `failure` is why reading stopped, or NULL at the end. Both give ST_END if all is well. */
static status finish_root(meta_reader *r, const char *failure, arena *memory, meta_record *rec)
{
    bool has_log_files = false;
    error ignored;
    if (r->where.folder && !r->root.header.end_ts)
        (void)!source_list(r->where.folder, "v1", note_any_file, &has_log_files, &ignored);
    vec_sort(&r->nodes, compare_indexes);

    meta_damage damage;
    bool is_whole = meta_root_finish(&r->root, has_log_files, &damage);
    if (r->is_unreadable && (failure || !is_whole)) {
        r->root.header = (meta_header){.meta_version = 1};
        r->nodes.count = 0;
        return give_damage(META_ROOT_UNREADABLE,
                           "it is encrypted with a key that was not given, or damaged from its first bytes on", memory,
                           rec);
    }
    if (failure)
        return give_damage(META_ROOT_DAMAGED, failure, memory, rec);
    return is_whole ? ST_END : give_damage(damage.fault, damage.cause, memory, rec);
}

static status finish_node(meta_reader *r, const char *failure, arena *memory, meta_record *rec, error *err)
{
    for (size_t low = r->first_child, high = r->nodes.count; low + 1 < high; low++, high--) {
        index_node swapped = r->nodes.items[low];
        r->nodes.items[low] = r->nodes.items[high - 1];
        r->nodes.items[high - 1] = swapped;
    }
    if (!r->hashed)
        return failure ? give_damage(r->node.name ? META_PART_DAMAGED : META_ROOT_DAMAGED, failure, memory, rec)
                       : ST_END;

    status st = stream_drain(r->hashed, err);
    if (st != ST_OK)
        return st == ST_CORRUPT ? give_damage(META_PART_DAMAGED, err->text, memory, rec) : st;
    uint64_t size = stream_offset(r->hashed);
    if (!sha256_is(&r->digest, r->node.sha256)) {
        r->nodes.count = r->first_child;
        failure = size == r->node.size || !r->node.size
                      ? "its SHA-256 is not the one that the index records"
                      : arena_printf(memory, "it has %s, but the index records %s", human_count(size, "byte").text,
                                     human_number(r->node.size).text);
    }
    return failure ? give_damage(META_PART_DAMAGED, failure, memory, rec) : ST_END;
}

/* Some releases of `br debug decode` write the parts as JSON too. No hash covers those. */
static bool open_decoded_part(meta_reader *r, arena *memory)
{
    error ignored;
    if (source_open(r->where.folder, arena_printf(memory, "%s.json", r->name), 0, &r->file, &ignored) != ST_OK)
        return false;
    r->fields = r->decoded = stream_wire_from_json(r->file, &br__meta_file__descriptor, &r->root.is_volume_snapshot);
    return true;
}

static status open_node(meta_reader *r, arena *memory, meta_record *rec, error *err)
{
    r->node = r->nodes.items[--r->nodes.count];
    r->first_child = r->nodes.count;
    r->is_root = r->is_inner_node = false;
    rec->part = r->name = r->node.name ? r->node.name : r->where.root_name;
    if (!r->node.name) {
        r->fields = r->file = stream_from_memory(r->node.content);
        return ST_END;
    }
    if (!r->where.folder)
        return give_damage(META_PART_MISSING, "only the root was given, not the folder that holds it", memory, rec);
    if (r->root.header.is_decoded && open_decoded_part(r, memory))
        return ST_END;
    bool has_iv = r->node.iv.len == CIPHER_IV_BYTES;
    if (r->root.header.is_encrypted && !has_iv)
        return give_damage(META_PART_DAMAGED, "the index records no IV for it", memory, rec);

    status st = source_open(r->where.folder, r->name, 0, &r->file, err);
    if (st == ST_NOT_FOUND || st == ST_CORRUPT)
        return give_damage(META_PART_MISSING, st == ST_CORRUPT ? err->text : "it is missing", memory, rec);
    if (st != ST_OK)
        return st;
    if (r->root.header.is_encrypted || (r->root.header.is_decoded && has_iv && has_key(r->where.key)))
        r->decoded = stream_decrypt(r->file, r->where.key, r->node.iv.ptr);
    r->fields = r->hashed = stream_sha256(r->decoded ? r->decoded : r->file, &r->digest);
    return ST_END;
}

static status read_field(meta_reader *r, arena *memory, meta_record *rec, error *err)
{
    wire_field field = {0};
    status st = wire_next(r->fields, &field, err);
    bool is_at_end = st == ST_END;
    rec->offset = field.offset;
    r->bytes_read += field.whole.len;
    if (st == ST_OK)
        st = r->is_root ? read_root_field(r, &field, memory, rec, err) : read_node_field(r, &field, memory, rec, err);
    if (st != ST_CORRUPT && !is_at_end)
        return st == ST_OK || st == ST_END ? st : error_wrap(err, st, "%s", r->name);

    const char *failure = is_at_end ? NULL : arena_copy(memory, slice_of(err->text));
    st = r->is_root ? finish_root(r, failure, memory, rec) : finish_node(r, failure, memory, rec, err);
    close_file(r);
    return st;
}

status meta_next(meta_reader *r, arena *memory, meta_record *rec, error *err)
{
    status st = ST_END;
    while (st == ST_END && (r->fields || r->nodes.count)) {
        *rec = (meta_record){.part = r->name};
        st = r->fields ? read_field(r, memory, rec, err) : open_node(r, memory, rec, err);
    }
    return st;
}

const meta_header *meta_header_of(const meta_reader *r)
{
    return &r->root.header;
}

uint64_t meta_bytes_read(const meta_reader *r)
{
    return r->bytes_read;
}

void meta_close(meta_reader *r)
{
    if (!r)
        return;
    close_file(r);
    vec_free(&r->nodes);
    string_pool_free(&r->part_names);
    arena_free(&r->memory);
    free(r);
}
