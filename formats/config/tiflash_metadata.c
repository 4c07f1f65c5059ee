#include "formats/config/tiflash_metadata.h"

#include "formats/text/json_tree.h"

enum { ENGINE_ARGUMENTS = 3 };

bool tiflash_metadata_recognise(slice head)
{
    head = slice_trim(head);
    return slice_starts_with(head, "ATTACH DATABASE ") || slice_starts_with(head, "ATTACH TABLE ");
}

int64_t tiflash_mapped_id(slice name)
{
    size_t separator = slice_find_last_byte(name, '_');
    slice digits = slice_from(name, separator);
    int64_t id = 0;
    return slice_take(&digits, "_") && slice_to_i64(slice_take_digits(&digits), &id) ? id : 0;
}

/* Removes and returns the text before the first of `stops` that is outside quotes and brackets. */
static slice take_until(slice *text, const char *stops)
{
    size_t at = 0;
    size_t depth = 0;
    for (char quote = 0; at < text->len; at++) {
        char byte = text->ptr[at];
        if (quote && byte == '\\')
            at++;
        else if (quote ? byte == quote : byte == '\'' || byte == '`')
            quote = (char)(quote ? 0 : byte);
        else if (!quote && !depth && byte && strchr(stops, byte))
            break;
        else if (!quote && (byte == '(' || (byte == ')' && depth)))
            depth = byte == '(' ? depth + 1 : depth - 1;
    }
    slice taken = slice_head(*text, at);
    *text = slice_from(*text, at);
    return slice_trim(taken);
}

static const char *name_in(slice literal, const char *key, arena *memory)
{
    buf json = {0};
    for (size_t at = 1; at + 1 < literal.len; at++) {
        at += literal.ptr[at] == '\\';
        buf_put_byte(&json, literal.ptr[at]);
    }
    json_reader reader = json_open(buf_slice(&json));
    const char *name = json_member_text(json_member(json_read_tree(&reader, memory), key), "O");
    buf_free(&json);
    return name;
}

status tiflash_metadata_parse(slice text, arena *memory, tiflash_metadata *out, error *err)
{
    text = slice_trim(text);
    *out = (tiflash_metadata){.is_table = slice_take(&text, "ATTACH TABLE ")};
    if (!out->is_table && !slice_take(&text, "ATTACH DATABASE "))
        return error_set(err, ST_CORRUPT, "it does not start with ATTACH");
    out->id = tiflash_mapped_id(take_until(&text, " \r\n("));

    (void)take_until(&text, "=");
    if (!slice_take(&text, "="))
        return error_set(err, ST_CORRUPT, "it ends before its ENGINE clause");
    slice engine = take_until(&text, "(");
    if (!text.len && (slice_is(engine, "TiFlash") || !out->id))
        return ST_OK;

    slice arguments[ENGINE_ARGUMENTS] = {0};
    for (size_t i = 0; slice_take(&text, i ? "," : "("); i++) {
        slice argument = take_until(&text, ",)");
        if (i < ENGINE_ARGUMENTS)
            arguments[i] = argument;
    }
    if (!slice_take(&text, ")"))
        return error_set(err, ST_CORRUPT, "it ends inside its ENGINE clause");
    if (arguments[2].len && !slice_to_u64(arguments[2], &out->tombstone))
        return error_set(err, ST_CORRUPT, "its tombstone is not a number");
    out->name = out->is_table ? name_in(arguments[1], "name", memory) : name_in(arguments[0], "db_name", memory);
    return ST_OK;
}
