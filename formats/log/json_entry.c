/* The JSON format. Unlike a JSON parser it keeps what precedes a cut, and decodes only the values that are asked for.
 */
#include "formats/log/entry.h"

static log_atom take_string(slice *text)
{
    size_t end = log_find_closing_quote(*text);
    log_atom atom = {slice_head(*text, end), .is_quoted = true, .is_cut = end == NOT_FOUND};
    *text = slice_from(*text, atom.raw.len + 1);
    return atom;
}

/* A number, a word, or an array or object as it is written. */
static log_atom take_other_value(slice *text)
{
    slice start = *text;
    size_t depth = 0;
    while (text->len && (depth || (text->ptr[0] != ',' && text->ptr[0] != '}'))) {
        char c = text->ptr[0];
        *text = slice_from(*text, 1);
        if (c == '"')
            (void)take_string(text);
        else if (c == '[' || c == '{')
            depth++;
        else if (depth && (c == ']' || c == '}'))
            depth--;
    }
    slice value = slice_trim(slice_head(start, start.len - text->len));
    if (slice_ends_with(value, ".0")) /* a whole number that went through a tool which has only floats */
        value.len -= 2;
    return (log_atom){value, .is_cut = !text->len};
}

static bool take_sign(slice *text, const char *sign)
{
    while (text->len && text->ptr[0] == ' ')
        *text = slice_from(*text, 1);
    return slice_take(text, sign);
}

static bool fill_once(slice *part, const log_pair *pair, const char *key)
{
    if (part->ptr || !slice_is(pair->key.raw, key))
        return false;
    *part = pair->value.raw;
    return true;
}

/* Fields share the object with the header, so only the first of each of its keys is the header's. */
static void add_member(log_entry *entry, const log_pair *pair)
{
    log_header *header = &entry->header;
    if (!header->message.raw.ptr && slice_is(pair->key.raw, "message"))
        header->message = pair->value;
    else if (!fill_once(&header->level, pair, "level") && !fill_once(&header->time, pair, "time") &&
             !fill_once(&header->caller, pair, "caller") && entry->field_count < LOG_MOST_FIELDS)
        entry->fields[entry->field_count++] = *pair;
}

bool log_parse_json(slice text, log_entry *out)
{
    slice rest = text;
    out->header = (log_header){0};
    out->field_count = 0;
    out->is_loose = false;
    for (bool more = take_sign(&rest, "{"); more && take_sign(&rest, "\""); more = take_sign(&rest, ",")) {
        log_pair pair = {.key = take_string(&rest)};
        if (!take_sign(&rest, ":"))
            break;
        pair.value = take_sign(&rest, "\"") ? take_string(&rest) : take_other_value(&rest);
        add_member(out, &pair);
    }
    (void)take_sign(&rest, "}");
    out->text = slice_head(text, text.len - rest.len);
    return out->header.message.is_quoted && out->header.level.len;
}
