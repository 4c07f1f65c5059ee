#include "analyzer/load/br_arguments.h"

#include "analyzer/model/relations/claims.h"
#include "formats/base/redact.h"

bool br_arguments_prove(const log_entry *entry)
{
    return log_entry_field(entry, SLICE("__command")) || log_entry_field(entry, SLICE("pd"));
}

/* Wider than redact.h can be for free text: here every name is known to be a flag's. */
static bool may_be_secret(slice flag)
{
    static const char *const words[] = {"key", "secret", "token", "sig", "password", "credential", "external-id"};
    if (slice_ends_with(flag, "-file") || slice_is(flag, "keyspace-name"))
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (slice_find_nocase(flag, words[i]) != NOT_FOUND)
            return true;
    return false;
}

/* A repeated flag is logged as one line of CSV in brackets. */
static slice split_repeated(arena *memory, slice value)
{
    if (!slice_ends_with(value, "]") || !slice_take(&value, "["))
        return value;
    buf items = {0};
    bool in_quotes = false;
    for (size_t i = 0; i + 1 < value.len; i++) {
        char c = value.ptr[i];
        if (c != '"')
            buf_put_byte(&items, (char)(c == ',' && !in_quotes ? CLAIM_LIST_SEPARATOR : c));
        else if (in_quotes && value.ptr[i + 1] == '"')
            buf_put_byte(&items, value.ptr[++i]);
        else
            in_quotes = !in_quotes;
    }
    return slice_of(buf_finish(&items, memory));
}

static slice harmless_value(log_draft *draft, const log_pair *flag)
{
    slice value = log_atom_text(&flag->value, &draft->scratch);
    if (!value.len || flag->value.is_cut)
        return SLICE("");
    if (may_be_secret(flag->key.raw))
        return SLICE(REDACTED);
    return slice_contains(value, "://") ? slice_head(value, slice_find_byte(value, '?')) : value;
}

void br_arguments_read(log_draft *draft)
{
    const log_entry *entry = draft->entry;
    buf text = {0};
    buf_printf(&text, "[%.*s] [arguments]", SLICE_ARG(entry->header.time));
    for (const log_pair *flag = entry->fields; flag < entry->fields + entry->field_count; flag++) {
        slice name = flag->key.raw;
        slice value = harmless_value(draft, flag);
        if (!value.len)
            continue;
        buf_printf(&text, " [%.*s=%.*s]", SLICE_ARG(name), SLICE_ARG(value));
        if (slice_is(name, "filter"))
            log_draft_keep_list(draft, "flag.filter", split_repeated(&draft->memory, value));
        else if (slice_is(name, "__command"))
            log_draft_keep(draft, "command", value);
        else
            log_draft_keep(draft, arena_printf(&draft->memory, "flag.%.*s", SLICE_ARG(name)), value);
    }
    draft->text = slice_of(buf_finish(&text, &draft->memory));
}
