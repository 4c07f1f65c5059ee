#include "analyzer/cli/case_from_arguments.h"

#include "analyzer/load/restore_command.h"
#include "analyzer/model/relations/claims.h"
#include "formats/base/redact.h"
#include "formats/io/storage_url.h"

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

/* Options given to brlint come before those of a pasted command. */
static status read_key(const arguments *args, const char *prefix, crypter_flags pasted, cipher_key *key, error *err)
{
    arena names = {0};
    cipher_flags flags = {
        .flag_prefix = arena_printf(&names, "--%s", prefix),
        .method = argument_text(args, arena_printf(&names, "%s.method", prefix)),
        .key = argument_text(args, arena_printf(&names, "%s.key", prefix)),
        .key_file = argument_text(args, arena_printf(&names, "%s.key-file", prefix)),
    };
    if (!flags.key && !flags.key_file)
        flags =
            (cipher_flags){flags.flag_prefix, flags.method ? flags.method : pasted.method, pasted.key, pasted.key_file};
    status st = cipher_key_from_flags(&flags, key, err);
    arena_free(&names);
    return st;
}

static status read_master_key(case_model *c, const char *address, cipher_key *key, error *err)
{
    const char *path = address ? storage_local_path(address, &c->memory) : NULL;
    if (address && !path)
        return error_set(err, ST_USAGE, "--master-key takes local:///PATH; brlint does not call a key service");
    return path ? cipher_key_from_file(path, key, err) : ST_OK;
}

status case_apply_options(case_model *c, const arguments *args, load_options *options, error *err)
{
    c->threads = argument_threads(args);
    FOR_EACH(given, args->given)
        if (given->option->claim)
            claim_option(c, args, given);

    *options = (load_options){0};
    crypter_flags pasted_key = {0};
    const char *pasted = argument_text(args, "restore");
    status st = pasted ? restore_command_parse(c, pasted, &pasted_key, err) : ST_OK;
    if (st == ST_OK)
        st = read_key(args, "crypter", pasted_key, &options->key, err);
    if (st == ST_OK)
        st = read_key(args, "log.crypter", (crypter_flags){0}, &options->log_key, err);
    return st == ST_OK ? read_master_key(c, argument_text(args, "master-key"), &options->master_key, err) : st;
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
