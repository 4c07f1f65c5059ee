#include "formats/backup/meta_root.h"

#include "formats/backup/backup_meta.pb-c.h"

enum {
    CLUSTER_ID = 1,
    CLUSTER_VERSION = 2,
    START_VERSION = 5,
    END_VERSION = 6,
    IS_RAW = 8,
    BR_VERSION = 11,
    META_VERSION = 12,
    API_VERSION = 18,
    NEW_COLLATIONS = 20,
    IS_TXN = 21,
    SCHEMA_VERSION = 26,
};

enum { LONGEST_VERSION = 200, FIRST_SST_NAME_WITHIN = 256 };

static bool is_text(slice bytes)
{
    for (size_t i = 0; i < bytes.len; i++)
        if ((bytes.ptr[i] < ' ' || bytes.ptr[i] > '~') && bytes.ptr[i] != '\n')
            return false;
    return true;
}

static bool take_tag(slice *rest, unsigned number, wire_type type, uint64_t *value)
{
    return slice_take(rest, (const char[]){(char)(number << 3 | type), '\0'}) && wire_take_varint(rest, value);
}

/* The cluster's version is the surest sign. Before v4.0.12 there was none, and a file or a schema comes first. */
bool meta_root_starts_well(slice head)
{
    uint64_t value = 0;
    take_tag(&head, CLUSTER_ID, WIRE_VARINT, &value);
    slice rest = head;
    if (take_tag(&rest, CLUSTER_VERSION, WIRE_BYTES, &value)) {
        slice version = slice_head(rest, value);
        slice digits = slice_from(version, slice_starts_with(version, "\""));
        slice_take(&digits, "v");
        return value == version.len && is_text(version) && slice_take_digits(&digits).len && slice_take(&digits, ".");
    }
    rest = head;
    if (take_tag(&rest, ROOT_FILES, WIRE_BYTES, &value))
        return take_tag(&rest, 1, WIRE_BYTES, &value) && value < FIRST_SST_NAME_WITHIN &&
               slice_ends_with(slice_head(rest, value), ".sst");
    take_tag(&head, START_VERSION, WIRE_VARINT, &value);
    return take_tag(&head, END_VERSION, WIRE_VARINT, &value) && take_tag(&head, ROOT_SCHEMAS, WIRE_BYTES, &value) &&
           take_tag(&head, 1, WIRE_BYTES, &value) && slice_starts_with(head, "{\"");
}

static const char *copy_text(slice text, arena *memory)
{
    return text.len ? arena_copy(memory, slice_head(text, LONGEST_VERSION)) : NULL;
}

/* Before v8.0 it is PD's reply as it came, with quotes and a newline. */
static slice bare_cluster_version(slice text)
{
    text = slice_trim(text);
    if (text.len >= 2 && slice_ends_with(text, "\"") && slice_take(&text, "\""))
        text.len--;
    return slice_trim(text);
}

/* The field holds all that `br --version` prints, or tidb_version() for the BACKUP statement. */
static slice bare_br_version(slice text)
{
    static const char label[] = "Release Version:";
    size_t at = slice_find(text, label);
    slice rest = at == NOT_FOUND ? text : slice_from(text, at + strlen(label));
    return slice_trim(slice_head(rest, slice_find_byte(rest, '\n')));
}

static void note_text(meta_header *header, const wire_field *field, arena *memory)
{
    if (field->number == CLUSTER_VERSION && !header->cluster_version)
        header->cluster_version = copy_text(bare_cluster_version(field->payload), memory);
    if (field->number == BR_VERSION && !header->br_version)
        header->br_version = copy_text(bare_br_version(field->payload), memory);
    if (field->number == NEW_COLLATIONS && !header->new_collations)
        header->new_collations = copy_text(field->payload, memory);
}

static void note_number(meta_root *root, const wire_field *field)
{
    slice rest = field->whole;
    uint64_t value = 0;
    wire_take_varint(&rest, &value); /* the tag */
    wire_take_varint(&rest, &value);
    switch (field->number) {
    case CLUSTER_ID:
        root->header.cluster_id = value;
        break;
    case START_VERSION:
        root->header.start_ts = value;
        break;
    case END_VERSION:
        root->header.end_ts = value;
        break;
    case IS_RAW:
        root->is_raw = value;
        break;
    case IS_TXN:
        root->is_txn = value;
        break;
    case META_VERSION:
        root->header.meta_version = value ? 2 : 1;
        break;
    case API_VERSION:
        root->header.api_version = (unsigned)value;
        break;
    case SCHEMA_VERSION:
        root->header.schema_version = (unsigned)value;
        break;
    default:
        break;
    }
}

bool meta_root_note(meta_root *root, const wire_field *field, arena *memory)
{
    const ProtobufCFieldDescriptor *known =
        protobuf_c_message_descriptor_get_field(&br__backup_meta__descriptor, field->number);
    if (!known)
        return true;
    bool is_delimited = known->type == PROTOBUF_C_TYPE_BYTES || known->type == PROTOBUF_C_TYPE_MESSAGE;
    if (field->type != (is_delimited ? WIRE_BYTES : WIRE_VARINT))
        return false;

    root->highest_field = MAX_OF(root->highest_field, field->number);
    root->has_files |= field->number == ROOT_FILES || (field->number == ROOT_FILE_INDEX && field->payload.len);
    root->has_schemas |= field->number == ROOT_SCHEMAS || (field->number == ROOT_SCHEMA_INDEX && field->payload.len);
    if (is_delimited)
        note_text(&root->header, field, memory);
    else
        note_number(root, field);
    return true;
}

static backup_kind kind_of(const meta_root *root)
{
    const meta_header *header = &root->header;
    if (root->is_volume_snapshot)
        return BACKUP_EBS;
    if (root->is_raw || root->is_txn)
        return root->is_raw ? BACKUP_RAW : BACKUP_TXN;
    if (!header->end_ts)
        return header->start_ts && !root->has_files ? BACKUP_LOG : BACKUP_UNKNOWN;
    return header->start_ts && header->start_ts != header->end_ts ? BACKUP_INCREMENTAL : BACKUP_FULL;
}

/* BR writes fields in the order of their numbers, so a later field shows that the ones before it are all there. */
static const char *sign_of_a_cut(const meta_root *root, bool has_log_files)
{
    backup_kind kind = root->header.kind;
    bool holds_tables = kind == BACKUP_FULL || kind == BACKUP_INCREMENTAL;
    if (root->header.is_decoded || kind == BACKUP_EBS || (kind == BACKUP_LOG && has_log_files))
        return kind == BACKUP_UNKNOWN && !root->has_schemas ? "it records no backup time and no table" : NULL;
    if (root->highest_field == 0)
        return "it is empty, or holds none of a backup's fields";
    if (root->highest_field <= ROOT_SCHEMAS)
        return "it ends before the fields that BR writes last, so tables may be missing";
    if (kind == BACKUP_UNKNOWN)
        return "it records no backup time";
    if (holds_tables && !root->has_schemas && root->highest_field <= ROOT_FILE_INDEX)
        return "it ends before it lists any table";
    return NULL;
}

bool meta_root_finish(meta_root *root, bool has_log_files, meta_damage *damage)
{
    meta_header *header = &root->header;
    header->kind = kind_of(root);
    header->is_decoded &= !root->is_volume_snapshot;
    *damage = (meta_damage){META_ROOT_DAMAGED, sign_of_a_cut(root, has_log_files)};
    if (damage->cause && header->kind == BACKUP_LOG)
        header->kind = BACKUP_UNKNOWN; /* an incremental one starts the same way */

    release writer = {0};
    bool was_written_early = release_parse(slice_of(header->br_version), &writer) &&
                             release_has(writer, BACKUP_WRITES_ROOT_AFTER_EACH_PHASE);
    bool holds_tables = header->kind == BACKUP_FULL || header->kind == BACKUP_INCREMENTAL;
    if (holds_tables && root->has_files && !root->has_schemas && (was_written_early || !damage->cause))
        *damage = (meta_damage){META_UNFINISHED, "it lists data files but no table"};
    return !damage->cause;
}
