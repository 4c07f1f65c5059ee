#include "analyzer/load/restore_command.h"

#include "analyzer/model/relations/claims.h"
#include "formats/base/redact.h"
#include "formats/config/br_command.h"

#include <unistd.h>

typedef enum {
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_NUMBER,
    VALUE_STORAGE, /* only its last folder is used, so a shell variable in it does no harm */
} value_kind;

/* No other flag is kept, so no key can be. */
static const struct {
    const char *name;
    value_kind kind;
} claimed_flags[] = {
    {"allow-pitr-from-incremental"},
    {"case-sensitive"},
    {"check-requirements"},
    {"checksum"},
    {"crypter.method"},
    {"db"},
    {"ddl-batch-size", VALUE_NUMBER},
    {"filter", VALUE_LIST},
    {"full-backup-storage", VALUE_STORAGE},
    {"keyspace-name"},
    {"load-stats"},
    {"no-schema"},
    {"restored-ts"},
    {"start-ts"},
    {"storage", VALUE_STORAGE},
    {"sys-check-collation"},
    {"table"},
    {"use-checkpoint"},
    {"with-sys-table"},
    {"with-tidb-placement-mode"},
};

static void claim(case_model *c, const char *name, const char *value)
{
    claim_make(c, (claim_row){name, value, CLAIM_RESTORE_COMMAND, "--restore", NOWHERE, 0});
}

static status put_value(const br_flag *flag, value_kind kind, buf *value, error *err)
{
    slice text = slice_of(flag->value);
    uint64_t number = 0;
    if (flag->has_expansion && kind != VALUE_STORAGE)
        return error_set(err, ST_USAGE, "the value of --%s comes from a shell variable or command; paste the value",
                         flag->name);
    if (kind == VALUE_NUMBER && !slice_to_u64(text, &number))
        return error_set(err, ST_USAGE, "--%s takes a whole number", flag->name);
    if (kind == VALUE_STORAGE)
        redact_put(value, slice_head(text, slice_find_byte(text, '?')));
    else
        buf_put(value, text);
    return ST_OK;
}

static status claim_flag_of(case_model *c, const br_command *command, const char *name, value_kind kind, error *err)
{
    buf value = {0};
    size_t count = 0;
    status st = ST_OK;
    FOR_EACH(flag, command->flags) {
        if (st != ST_OK || !text_equal(flag->name, name))
            continue;
        if (count++ && kind == VALUE_LIST)
            buf_put_byte(&value, CLAIM_LIST_SEPARATOR);
        else
            value.len = 0;
        st = put_value(flag, kind, &value, err);
    }
    if (st == ST_OK && count)
        claim(c, arena_printf(&c->memory, "br.%s", name), buf_text(&value));
    buf_free(&value);
    return st;
}

static const char *literal_value(const br_command *command, const char *name)
{
    const br_flag *flag = br_command_flag(command, name);
    return flag && !flag->has_expansion ? flag->value : NULL;
}

/* The command is written for another host, so a key that cannot be had here is no mistake. */
static crypter_flags usable_key(const br_command *command)
{
    crypter_flags flags = {literal_value(command, "crypter.method"), literal_value(command, "crypter.key"),
                           literal_value(command, "crypter.key-file")};
    bool has_key = flags.key || (flags.key_file && access(flags.key_file, R_OK) == 0);
    return flags.method && has_key ? flags : (crypter_flags){0};
}

status restore_command_parse(case_model *c, const char *line, crypter_flags *crypter, error *err)
{
    br_command command;
    status st = br_command_parse(slice_of(line), &c->memory, &command, err);
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(claimed_flags); i++)
        st = claim_flag_of(c, &command, claimed_flags[i].name, claimed_flags[i].kind, err);
    if (st == ST_OK) {
        claim(c, "br.subcommand", command.subcommand);
        if (release_is_known(command.release))
            claim(c, "br", release_text(command.release).text);
        *crypter = usable_key(&command);
    }
    vec_free(&command.flags);
    return st == ST_OK ? ST_OK : error_wrap(err, st, "--restore");
}
