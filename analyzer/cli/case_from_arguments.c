#include "analyzer/cli/case_from_arguments.h"

#include "analyzer/load/restore_command.h"
#include "analyzer/model/relations/claims.h"
#include "formats/base/parallel.h"
#include "formats/base/redact.h"

static void claim_option(case_model *c, const arguments *args, const given_option *given)
{
    const option *known = given->option;
    buf value = {0};
    const char *item = NULL;
    for (size_t number = 0; known->repeats && (item = argument_item(args, known->name, number)); number++) {
        if (number)
            buf_put_byte(&value, CLAIM_LIST_SEPARATOR);
        buf_put_text(&value, item);
    }
    if (!known->repeats)
        redact_put(&value, slice_of(argument_text(args, known->name)));

    const char *source = given->origin ? given->origin : arena_printf(&c->memory, "--%s", known->name);
    claim_make(c, (claim_row){known->claim, buf_text(&value), CLAIM_OPTION, source, NOWHERE, 0});
    buf_free(&value);
}

static status read_key_file(const char *path, buf *digits, error *err)
{
    enum { LARGEST_KEY_FILE = 4096 };
    stream *file = NULL;
    status st = stream_open_file(path, &file, err);
    if (st == ST_OK && (st = stream_read_all(file, LARGEST_KEY_FILE, digits, err)) != ST_OK)
        error_wrap(err, st, "%s", path);
    stream_close(file);
    return st == ST_OK ? ST_OK : error_wrap(err, st, "--crypter.key-file");
}

static status read_key(case_model *c, crypter_flags flags, load_options *options, error *err)
{
    static const struct {
        const char *name;
        size_t key_bytes;
    } methods[] = {{"aes128-ctr", 16}, {"aes192-ctr", 24}, {"aes256-ctr", 32}};

    bool has_key = flags.key || flags.key_file;
    if (flags.method ? slice_is_nocase(slice_of(flags.method), "plaintext") : !has_key)
        return ST_OK;
    if (!has_key || (flags.key && flags.key_file))
        return error_set(err, ST_USAGE, "--crypter.method needs exactly one of --crypter.key-file and --crypter.key");

    buf digits = {0};
    buf key = {0};
    buf_put_text(&digits, flags.key);
    status st = flags.key_file ? read_key_file(flags.key_file, &digits, err) : ST_OK;
    if (st == ST_OK && !buf_put_from_hex(&key, slice_trim(buf_slice(&digits))))
        st = error_set(err, ST_USAGE, "%s: the key is not written in pairs of hex digits",
                       flags.key_file ? flags.key_file : "--crypter.key");
    options->crypter_key = (slice){arena_copy(&c->memory, buf_slice(&key)), key.len};
    buf_free(&digits);
    buf_free(&key);
    if (st != ST_OK)
        return st;

    /* With no method given, the key's length shows it. */
    size_t key_bytes = options->crypter_key.len;
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (flags.method ? !slice_is_nocase(slice_of(flags.method), methods[i].name)
                         : key_bytes != methods[i].key_bytes)
            continue;
        if (key_bytes != methods[i].key_bytes)
            return error_set(err, ST_USAGE, "%s needs a key of %zu hex digits, not %zu", methods[i].name,
                             2 * methods[i].key_bytes, 2 * key_bytes);
        options->crypter_method = methods[i].name;
        return ST_OK;
    }
    return error_set(
        err, ST_USAGE,
        "--crypter.method takes aes128-ctr, aes192-ctr or aes256-ctr, with a key of 32, 48 or 64 hex digits");
}

status case_apply_options(case_model *c, const arguments *args, load_options *options, error *err)
{
    uint64_t threads = argument_number(args, "jobs", 0);
    c->threads = threads ? (unsigned)MIN_OF(threads, (uint64_t)MOST_THREADS) : parallel_core_count();
    FOR_EACH(given, args->given)
        if (given->option->claim)
            claim_option(c, args, given);

    crypter_flags flags = {0};
    const char *pasted = argument_text(args, "restore");
    status st = pasted ? restore_command_parse(c, pasted, &flags, err) : ST_OK;
    if (st != ST_OK)
        return st;

    if (argument_text(args, "crypter.method"))
        flags.method = argument_text(args, "crypter.method");
    if (argument_text(args, "crypter.key") || argument_text(args, "crypter.key-file")) {
        flags.key = argument_text(args, "crypter.key");
        flags.key_file = argument_text(args, "crypter.key-file");
    }
    *options = (load_options){0};
    return read_key(c, flags, options, err);
}

static bool was_given_earlier(const arguments *args, const char *const *operand)
{
    for (const char *const *earlier = args->operands.items; earlier != operand; earlier++)
        if (text_equal(*earlier, *operand))
            return true;
    return false;
}

status case_from_arguments(case_model *c, const arguments *args, analysis_stage last, error *err)
{
    load_options options;
    status st = case_apply_options(c, args, &options, err);
    if (st != ST_OK)
        return st;

    loader l = loader_begin(c, options);
    FOR_EACH(path, args->operands)
        if (st == ST_OK && !was_given_earlier(args, path))
            st = load_path(&l, *path, err);

    l.options.is_downstream = true;
    const char *path = NULL;
    for (size_t number = 0; st == ST_OK && (path = argument_item(args, "downstream", number)); number++)
        st = load_path(&l, path, err);
    l.options.is_downstream = false;

    st = loader_finish(&l, st, err);
    case_end_loading(c);
    return st == ST_OK ? analyse(c, last, err) : st;
}
