#include "analyzer/cli/options_file.h"

#include "analyzer/cli/common_options.h"
#include "formats/base/human.h"
#include "formats/io/storage_url.h"
#include "formats/text/named_text.h"

#include <inttypes.h>
#include <unistd.h>

#define DEFAULT_OPTIONS_FILE "brlint.toml"

typedef struct {
    arguments *args;
    const char *origin;
    size_t earlier_count; /* the options that were there before this file */
} file_options;

status toml_load(const char *path, arena *memory, slice *text, const toml_value **root, error *err)
{
    buf bytes = {0};
    status st = named_text_read(path, TOML_LARGEST_FILE, &bytes, err);
    size_t length = bytes.len;
    slice kept = {buf_finish(&bytes, memory), length};
    if (text)
        *text = kept;
    if (st == ST_OK && (st = toml_parse(kept, memory, root, err)) != ST_OK)
        error_wrap(err, st, "%s", path);
    return st;
}

const char *path_beside(const char *file, const char *name, arena *memory)
{
    size_t slash = slice_find_last_byte(slice_of(file), '/');
    bool is_relative = name[0] != '/' && storage_local_path(name, memory) == name;
    return is_relative && slash != NOT_FOUND ? arena_printf(memory, "%.*s/%s", (int)slash, file, name) : name;
}

/* One file serves every command, so an option of another command is no mistake. */
static status check_foreign_option(const char *name, error *err)
{
    suggestion near = {.word = name};
    const command *cmd = NULL;
    for (size_t i = 0; (cmd = command_by_number(i)); i++) {
        const option *known = NULL;
        for (size_t number = 0; (known = command_option(cmd, number)); number++)
            suggestion_consider(&near, known->name);
    }
    if (text_equal(near.best, name))
        return ST_OK;
    return near.best ? error_set(err, ST_USAGE, "unknown option %s; did you mean %s?", name, near.best)
                     : error_set(err, ST_USAGE, "unknown option %s", name);
}

static bool is_overridden(const file_options *from, const option *known)
{
    /* A file's format and output are meant for the report, not for a listing such as inspect's. */
    for (const option *listing = listing_options.options; listing->name; listing++)
        if (listing == known)
            return true;
    for (size_t i = 0; i < from->earlier_count; i++)
        if (from->args->given.items[i].option == known && known->type != OPTION_RULE)
            return true;
    return false;
}

static status add_value(const file_options *from, const option *known, const toml_value *value, error *err)
{
    arena *memory = &from->args->memory;
    if (value->kind == TOML_TABLE || value->kind == TOML_ARRAY)
        return error_set(err, ST_USAGE, "%s takes one value, not %s", known->name, toml_kind_name(value->kind));
    const char *text = value->kind == TOML_INTEGER ? arena_printf(memory, "%" PRId64, value->integer) : value->text.ptr;
    if (known->type == OPTION_PATH && text[0])
        text = path_beside(from->origin, text, memory);
    return arguments_add(from->args, known, text, from->origin, err);
}

static status add_option(const file_options *from, const char *name, const toml_value *value, error *err)
{
    const option *known = command_option_named(from->args->command, name);
    if (!known)
        return check_foreign_option(name, err);
    if (is_overridden(from, known))
        return ST_OK;
    if (value->kind != TOML_ARRAY || !known->repeats)
        return add_value(from, known, value, err);

    status st = ST_OK;
    for (const toml_value *item = value->first; item && st == ST_OK; item = item->next)
        st = add_value(from, known, item, err);
    return st;
}

/* TOML reads crypter.method as a table with one key. */
static status add_members(const file_options *from, const char *prefix, const toml_value *table, error *err)
{
    status st = ST_OK;
    for (const toml_value *member = table->first; member && st == ST_OK; member = member->next) {
        const char *name = arena_printf(&from->args->memory, "%s%s%s", prefix, prefix[0] ? "." : "", member->key.ptr);
        if (member->kind == TOML_TABLE)
            st = add_members(from, name, member, err);
        else if ((st = add_option(from, name, member, err)) != ST_OK)
            error_wrap(err, st, "%s: line %" PRIu32, from->origin, member->line);
    }
    return st;
}

status arguments_add_table(arguments *args, const toml_value *table, const char *origin, error *err)
{
    return add_members(&(file_options){args, origin, args->given.count}, "", table, err);
}

status arguments_add_options_file(arguments *args, error *err)
{
    const char *path = argument_text(args, "config");
    if (!path && command_option_named(args->command, "config") && access(DEFAULT_OPTIONS_FILE, F_OK) == 0)
        path = DEFAULT_OPTIONS_FILE;
    if (!path)
        return ST_OK;

    const toml_value *root = NULL;
    status st = toml_load(path, &args->memory, NULL, &root, err);
    return st == ST_OK && root ? arguments_add_table(args, root, path, err) : st;
}
