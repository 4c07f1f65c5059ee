#include "analyzer/load/backup/snapshot.h"

#include "analyzer/load/backup/contents.h"
#include "analyzer/model/relations/data_files.h"
#include "formats/base/progress.h"
#include "formats/io/bundle.h"

/* Enough to show what kind of damage it is; a wrecked backup could give millions. */
enum { MOST_BAD_RECORDS = 20 };

typedef struct {
    backup_contents contents;
    backup_site *site;
    backup_row *row;
    bool ignores_crc;
    uint64_t found_count, bad_count, bad_record_count;
} backup_loader;

static void add_damage(backup_loader *loader, const char *file, meta_fault fault, const char *cause)
{
    case_model *c = loader->contents.c;
    loader->row->is_whole = false;
    if (fault != META_RECORD_DAMAGED || ++loader->bad_record_count <= MOST_BAD_RECORDS)
        *backup_damage_add(c) = (backup_damage_row){loader->site->backup, fault, case_intern(c, slice_of(file)),
                                                    case_excerpt(c, slice_of(cause))};
}

/* ST_CORRUPT stands for a wrong size. */
static status look_for(const backup_site *site, const meta_file *file, uint64_t *found, error *err)
{
    status st = site_file_size(site, file->name, found, err);
    return st == ST_OK && file->size && *found != file->size && *found != SIZE_UNKNOWN ? ST_CORRUPT : st;
}

static status count_presence(backup_loader *loader, const meta_file *file, bool is_statistics, error *err)
{
    uint64_t found = 0;
    status st = loader->row->data == DATA_NOT_LISTED ? ST_NOT_FOUND : look_for(loader->site, file, &found, err);
    loader->bad_count += st != ST_OK;
    loader->found_count += st != ST_NOT_FOUND && !is_statistics;
    loader->row->present_file_count += st == ST_OK && !is_statistics;
    return st == ST_NOT_FOUND || st == ST_CORRUPT ? ST_OK : st;
}

static kv_totals trusted(const backup_loader *loader, kv_totals totals)
{
    return (kv_totals){loader->ignores_crc ? 0 : totals.crc64xor, totals.kvs, totals.bytes};
}

static status add_schema(backup_loader *loader, const digested_record *item, error *err)
{
    const meta_schema *schema = &item->record.schema;
    uint32_t table = contents_add_schema(&loader->contents, item);
    if (table != NO_ROW)
        ledger_add_table(&loader->site->ledger, table, item->table, trusted(loader, schema->totals));
    status st = ST_OK;
    for (size_t i = 0; i < schema->statistics_file_count && st == ST_OK; i++)
        st = count_presence(loader, &schema->statistics_files[i], true, err);
    return st;
}

static status add_file(backup_loader *loader, meta_file file, error *err)
{
    loader->row->file_count++;
    loader->row->size += file.size;
    loader->row->kvs += file.totals.kvs;
    loader->row->kv_bytes += file.totals.bytes;
    file.totals = trusted(loader, file.totals);
    ledger_add_file(&loader->site->ledger, &file);
    return count_presence(loader, &file, false, err);
}

static status add_record(void *context, const digested_record *item, error *err)
{
    backup_loader *loader = context;
    const meta_record *record = &item->record;
    if (record->kind == META_SCHEMA)
        return add_schema(loader, item, err);
    if (record->kind == META_FILE)
        return add_file(loader, record->file, err);

    error failure;
    if (record->kind == META_DAMAGE)
        add_damage(loader, record->part, record->damage.fault, record->damage.cause);
    else if ((record->kind == META_JOBS ? contents_add_jobs : contents_add_policy)(&loader->contents, record->json,
                                                                                   &failure) != ST_OK)
        add_damage(loader, record->part, META_RECORD_DAMAGED, failure.text);
    return ST_OK;
}

static status note_if_bad(backup_loader *loader, const meta_file *file, uint32_t table, bool is_statistics, error *err)
{
    file_owner owner = {loader->site->backup, table, file->name, is_statistics};
    uint64_t found = 0;
    status st = look_for(loader->site, file, &found, err);
    if (st == ST_NOT_FOUND)
        bad_file_note_missing(loader->contents.c, owner);
    if (st == ST_CORRUPT)
        bad_file_note_size(loader->contents.c, owner, file->size, found);
    return st == ST_NOT_FOUND || st == ST_CORRUPT ? ST_OK : st;
}

static status note_bad_statistics(backup_loader *loader, const meta_schema *schema, arena *memory, error *err)
{
    table_info info;
    if (!schema->statistics_file_count || table_info_parse(schema->table, memory, NULL, &info, err) != ST_OK)
        return ST_OK;
    status st = ST_OK;
    for (size_t i = 0; i < schema->statistics_file_count && st == ST_OK; i++)
        st = note_if_bad(loader, &schema->statistics_files[i], ledger_owner(&loader->site->ledger, info.id), true, err);
    return st;
}

/* A second reading, which a sound backup and a bare copy of the metadata are spared. Every owner is known by now. */
static status note_bad_files(backup_loader *loader, error *err)
{
    meta_reader *r = NULL;
    meta_record record;
    arena memory = {0};
    status st = meta_open(&loader->site->location, &r, err);
    for (; st == ST_OK && (st = meta_next(r, &memory, &record, err)) == ST_OK; arena_reset(&memory)) {
        if (record.kind == META_SCHEMA)
            st = note_bad_statistics(loader, &record.schema, &memory, err);
        if (record.kind == META_FILE)
            st = note_if_bad(loader, &record.file, ledger_owner(&loader->site->ledger, record.file.physical_id), false,
                             err);
    }
    arena_free(&memory);
    meta_close(r);
    return st == ST_END ? ST_OK : st;
}

static const char *intern_known(case_model *c, const char *text)
{
    return text ? case_intern(c, slice_of(text)) : NULL;
}

static void copy_header(case_model *c, const meta_header *header, const cipher_key *key, backup_row *row)
{
    row->kind = header->kind;
    row->cluster_id = header->cluster_id;
    row->start_ts = header->start_ts;
    row->end_ts = header->end_ts;
    row->cluster_version = intern_known(c, header->cluster_version);
    row->br_version = intern_known(c, header->br_version);
    row->new_collations = intern_known(c, header->new_collations);
    row->encryption = header->is_encrypted ? intern_known(c, cipher_method_name(key)) : NULL;
    row->meta_version = header->meta_version;
    row->api_version = header->api_version;
    row->schema_version = header->schema_version;
    row->is_decoded = header->is_decoded;
    if (!release_parse(slice_of(header->cluster_version), &row->cluster_release))
        row->cluster_release = (release){0};
    if (!release_parse(slice_of(header->br_version), &row->br_release))
        row->br_release = (release){0};
}

static status read_metadata(backup_loader *loader, error *err)
{
    case_model *c = loader->contents.c;
    const meta_location *where = &loader->site->location;
    meta_reader *r = NULL;
    status st = meta_open(where, &r, err);
    if (st == ST_NOT_FOUND) {
        add_damage(loader, where->root_name, META_UNFINISHED, "it is missing");
        return ST_OK;
    }
    if (st != ST_OK)
        return st;

    /* Whatever reformatted the JSON may have rounded its checksums. */
    loader->ignores_crc = meta_header_of(r)->is_decoded;
    st = pipeline_run(r, c->threads, add_record, loader, err);
    copy_header(c, meta_header_of(r), where->key, loader->row);
    meta_close(r);
    return st;
}

status load_backup(case_model *c, backup_site *site, error *err)
{
    site->backup = (uint32_t)backup_rows(c).count;
    site->ledger = (file_ledger){.c = c, .first_table = (uint32_t)backup_table_rows(c).count};
    backup_row *row = backup_add(c);
    *row = (backup_row){
        .input = site->input,
        .is_whole = true,
        .data = site->location.folder ? DATA_LISTED : DATA_NOT_LISTED,
        .key_was_given = site->location.key->length != 0,
        .has_backup_checkpoint = site->has_backup_checkpoint,
        .has_restore_checkpoint = site->has_restore_checkpoint,
    };
    backup_loader loader = {.contents = {c, site->backup}, .site = site, .row = row};
    progress_begin("Reading metadata", 0);
    status st = read_metadata(&loader, err);
    contents_free(&loader.contents);

    uint64_t unowned = ledger_settle(&site->ledger);
    row->unowned_file_count = backup_is_snapshot(row) ? unowned : 0;
    if (row->data == DATA_LISTED && row->file_count && !loader.found_count)
        row->data = DATA_ABSENT;
    if (st == ST_OK && row->data == DATA_LISTED && loader.bad_count)
        st = note_bad_files(&loader, err);
    if (!site->owner->keeps_owners)
        ledger_free(&site->ledger);
    return st;
}
