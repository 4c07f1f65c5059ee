/* drainer.toml, and the savepoint file in a drainer's data folder. */
#include "analyzer/load/drainer_config.h"
#include "analyzer/load/facts/config_text.h"
#include "analyzer/load/reader.h"
#include "analyzer/model/relations/drainer_checkpoints.h"

/* Whether a line starts with `key`, and goes on with one of `followers`. */
static bool has_line(slice text, const char *key, const char *followers)
{
    for (slice line; slice_split(&text, '\n', &line);) {
        line = slice_trim(line);
        if (slice_take(&line, "["))
            line = slice_trim(slice_from(line, slice_starts_with(line, "[")));
        (void)slice_take(&line, "\"");
        if (!slice_take(&line, key))
            continue;
        (void)slice_take(&line, "\"");
        line = slice_trim(line);
        bool is_yaml = slice_find_byte(line, ':') < slice_find_byte(line, '=');
        if (line.len && line.ptr[0] && strchr(followers, line.ptr[0]) && (!is_yaml || line.ptr[0] == ']'))
            return true;
    }
    return false;
}

static int bid(const input_file *file, slice head)
{
    (void)file;
    static const char *const own_keys[] = {"initial-commit-ts", "detect-interval", "commitTS"};
    bool is_mine = slice_contains(head, "syncer") && has_line(head, "syncer", "].=");
    for (size_t i = 0; i < COUNT_OF(own_keys); i++)
        is_mine |= slice_contains(head, own_keys[i]) && has_line(head, own_keys[i], "=");
    return is_mine ? BID_SURE : BID_NONE;
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    buf text = {0};
    arena memory = {0};
    const toml_value *root = NULL;
    status st = config_read(content, TOML_LARGEST_FILE, &text, err);
    if (st == ST_OK)
        st = toml_parse(buf_slice(&text), &memory, &root, err);

    const toml_value *checkpoint = toml_find(root, "commitTS");
    if (st == ST_OK && checkpoint) {
        location at = {loader_input(l, file->path, "drainer-savepoint"), checkpoint->line};
        drainer_checkpoint_note(l->c, at, (uint64_t)MAX_OF(checkpoint->integer, 0));
    } else if (st == ST_OK) {
        st = drainer_config_from_toml(l->c, loader_input(l, file->path, "drainer-config"), root, err);
    }
    arena_free(&memory);
    buf_free(&text);
    return st;
}

const reader drainer_toml_reader = {.bid = bid, .load = load};
