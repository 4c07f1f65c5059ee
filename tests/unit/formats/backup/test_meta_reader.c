#include "formats/backup/meta_reader.h"
#include "formats/base/vec.h"
#include "tests/support/support.h"

/* A folder in which one file ends early. */
typedef struct {
    source base;
    const char *names[2];
    slice contents[2];
    size_t cut_file, cut_length;
} cut_folder;

static status open_cut(source *src, const char *name, uint64_t offset, stream **out, error *err)
{
    const cut_folder *folder = (cut_folder *)src;
    for (size_t i = 0; i < COUNT_OF(folder->names); i++) {
        if (text_equal(name, folder->names[i])) {
            *out = stream_from_memory(slice_from(
                slice_head(folder->contents[i], i == folder->cut_file ? folder->cut_length : SIZE_MAX), offset));
            return ST_OK;
        }
    }
    return error_set(err, ST_NOT_FOUND, "no %s", name);
}

static status list_nothing(source *src, const char *folder, source_visitor *visit, void *context, error *err)
{
    (void)src, (void)folder, (void)visit, (void)context, (void)err;
    return ST_OK;
}

typedef struct {
    size_t tables, files, damage;
    backup_kind kind;
} tally;

static tally read_all(cut_folder *folder, const cipher_key *key)
{
    meta_reader *r = NULL;
    meta_record record;
    arena memory = {0};
    error err;
    tally seen = {0};
    status st = meta_open(&(meta_location){.folder = &folder->base, .key = key}, &r, &err);
    for (; st == ST_OK && (st = meta_next(r, &memory, &record, &err)) == ST_OK; arena_reset(&memory)) {
        seen.tables += record.kind == META_SCHEMA && record.schema.table.len;
        seen.files += record.kind == META_FILE;
        seen.damage += record.kind == META_DAMAGE;
    }
    assert_int_equal(st, ST_END);
    seen.kind = meta_header_of(r)->kind;
    meta_close(r);
    arena_free(&memory);
    return seen;
}

/* Cuts at every byte of the root, and of a small part; in a large part, at every `stride` bytes. */
static void assert_no_cut_hides_a_table(const char *path, const char *part, const cipher_key *key, size_t tables)
{
    static const source_kind kind = {.list = list_nothing, .open = open_cut};
    arena memory = {0};
    cut_folder folder = {.base = {&kind, "cut", false}, .names = {META_ROOT_NAME, part}, .cut_file = NOT_FOUND};
    for (size_t i = 0; i < COUNT_OF(folder.names) && folder.names[i]; i++)
        folder.contents[i] = read_test_file(arena_printf(&memory, "%s/%s", path, folder.names[i]), &memory);
    tally whole = read_all(&folder, key);
    assert_int_equal(whole.tables, tables);
    assert_int_equal(whole.damage, 0);

    for (folder.cut_file = 0; folder.cut_file < COUNT_OF(folder.names); folder.cut_file++) {
        size_t length = folder.contents[folder.cut_file].len;
        size_t stride = folder.cut_file == 0 ? 1 : 1 + length / 10000 * 50;
        for (folder.cut_length = 0; folder.cut_length < length; folder.cut_length += stride) {
            tally seen = read_all(&folder, key);
            bool is_harmless = folder.cut_file == 0 && seen.tables == whole.tables && seen.files == whole.files &&
                               seen.kind == whole.kind;
            if (!seen.damage && !is_harmless)
                fail_msg("%s cut at %zu passes with %zu tables", folder.names[folder.cut_file], folder.cut_length,
                         seen.tables);
        }
    }
    arena_free(&memory);
}

TEST(a_v1_backup_cut_at_any_byte_is_never_whole_with_tables_missing)
{
    assert_no_cut_hides_a_table(RECORDED "backups/features-v6.5.2", NULL, NULL, 41);
}

TEST(nor_is_a_v2_backup)
{
    assert_no_cut_hides_a_table(RECORDED "backups/chain-v8.5.3-0", "backupmeta.schema.000000001", NULL, 3);
}

TEST(nor_is_an_encrypted_one)
{
    cipher_key key;
    error err;
    const char *digits = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
    assert_ok(cipher_key_from_flags(&(cipher_flags){"--crypter", "AES256-CTR", digits, NULL}, &key, &err), &err);
    assert_no_cut_hides_a_table(RECORDED "backups/aes256-v2", "backupmeta.schema.000000001", &key, 30);
}

TEST(nor_does_a_raw_backup_lose_files)
{
    arena memory = {0};
    assert_no_cut_hides_a_table(shared_data_path("upstream/raw-v5", &memory), NULL, NULL, 0);
    arena_free(&memory);
}

RUN_TESTS(cmocka_unit_test(a_v1_backup_cut_at_any_byte_is_never_whole_with_tables_missing),
          cmocka_unit_test(nor_is_a_v2_backup), cmocka_unit_test(nor_is_an_encrypted_one),
          cmocka_unit_test(nor_does_a_raw_backup_lose_files))
