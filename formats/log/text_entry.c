/* The bracketed text format, and the one that came before it. */
#include "formats/log/entry.h"

enum { LONGEST_HEADER_ITEM = 120 };

static bool starts_with_date(slice text)
{
    static const char shape[] = "0000/00/00";
    if (text.len < sizeof shape - 1)
        return false;
    for (size_t i = 0; i < sizeof shape - 1; i++)
        if (shape[i] == '0' ? !ascii_is_digit(text.ptr[i]) : text.ptr[i] != shape[i])
            return false;
    return true;
}

static bool starts_with_time(slice text)
{
    return text.len && text.ptr[0] == '[' && starts_with_date(slice_from(text, 1));
}

/* It looks for the first slash of the date, which is much rarer in a log than a bracket. */
size_t log_find_time(slice text)
{
    enum { SLASH_AT = 5 };
    for (size_t at = SLASH_AT; at < text.len; at++) {
        const char *slash = memchr(text.ptr + at, '/', text.len - at);
        if (!slash)
            break;
        at = (size_t)(slash - text.ptr);
        if (starts_with_time(slice_from(text, at - SLASH_AT)))
            return at - SLASH_AT;
    }
    return NOT_FOUND;
}

static bool is_level(slice item)
{
    static const char *const levels[] = {"INFO",  "WARN",   "ERROR",   "DEBUG",    "TRACE",      "FATAL",
                                         "PANIC", "DPANIC", "WARNING", "CRITICAL", "INFORMATION"};
    if (item.len == 4 && memcmp(item.ptr, "INFO", 4) == 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (slice_is_nocase(item, levels[i]))
            return true;
    return false;
}

static bool is_caller(slice item)
{
    size_t end = item.len;
    while (end && ascii_is_digit(item.ptr[end - 1]))
        end--;
    if (end == item.len)
        return slice_is(item, "<unknown>");
    return end > 1 && item.ptr[end - 1] == ':' && ascii_is_letter(item.ptr[end - 2]);
}

static slice skip_spaces(slice text)
{
    while (text.len && (text.ptr[0] == ' ' || text.ptr[0] == '\t'))
        text = slice_from(text, 1);
    return text;
}

/* Removes "[bare]" and the spaces after it. */
static bool take_bare_item(slice *text, slice *item)
{
    if (text->len < 2 || text->ptr[0] != '[' || text->ptr[1] == '"')
        return false;
    const char *end = memchr(text->ptr, ']', MIN_OF(text->len, LONGEST_HEADER_ITEM));
    if (!end)
        return false;
    *item = (slice){text->ptr + 1, (size_t)(end - text->ptr) - 1};
    *text = skip_spaces(slice_from(*text, item->len + 2));
    return true;
}

static bool take_item_if(slice *text, bool (*fits)(slice), slice *item)
{
    slice rest = *text;
    slice found;
    if (!take_bare_item(&rest, &found) || !fits(found))
        return false;
    *item = found;
    *text = rest;
    return true;
}

/* An atom whose end is missing stops where the next record begins, if one was glued to it. */
static void take_cut_atom(slice *text, log_atom *atom)
{
    atom->raw = slice_head(*text, log_find_time(*text));
    atom->is_cut = true;
    *text = slice_from(*text, atom->raw.len);
}

/* A quote that no bracket or equals sign follows is one whose backslash was lost, or belongs to a glued record. */
static void take_quoted_atom(slice *text, log_atom *atom, bool may_be_key)
{
    for (size_t at = 0, length; (length = log_find_closing_quote(slice_from(*text, at))) != NOT_FOUND;) {
        slice before = slice_head(slice_from(*text, at), length);
        at += length + 1;
        if (at == text->len || text->ptr[at] == ']' || (may_be_key && text->ptr[at] == '=')) {
            atom->raw = slice_head(*text, at - 1);
            *text = slice_from(*text, at);
            return;
        }
        if (log_find_time(before) != NOT_FOUND)
            break;
    }
    take_cut_atom(text, atom);
}

/* Brackets nest in a bare value only where an address was turned into a Markdown link. */
static void take_bare_atom(slice *text, log_atom *atom, bool may_be_key)
{
    size_t depth = 0;
    for (size_t at = 0; at < text->len && !starts_with_time(slice_from(*text, at)); at++) {
        char c = text->ptr[at];
        if (depth == 0 && (c == ']' || (may_be_key && c == '='))) {
            atom->raw = slice_head(*text, at);
            *text = slice_from(*text, at);
            return;
        }
        if (c == '[')
            depth++;
        else if (c == ']')
            depth--;
    }
    take_cut_atom(text, atom);
}

static log_atom take_atom(slice *text, bool may_be_key)
{
    log_atom atom = {.is_quoted = text->len && text->ptr[0] == '"'};
    *text = slice_from(*text, atom.is_quoted);
    if (atom.is_quoted)
        take_quoted_atom(text, &atom, may_be_key);
    else
        take_bare_atom(text, &atom, may_be_key);
    return atom;
}

bool log_take_header(slice *text, log_header *out)
{
    *out = (log_header){0};
    (void)take_item_if(text, starts_with_date, &out->time);
    (void)take_item_if(text, is_level, &out->level);
    if (!take_item_if(text, is_caller, &out->caller)) {
        slice rest = *text;
        slice logger_name;
        if (take_bare_item(&rest, &logger_name) && take_item_if(&rest, is_caller, &out->caller))
            *text = rest;
    }
    if (!text->len || text->ptr[0] != '[' || starts_with_time(*text))
        return false;

    slice rest = slice_from(*text, 1);
    log_atom message = take_atom(&rest, true);
    if (rest.len && rest.ptr[0] == '=')
        return true; /* an empty message is left out */
    out->message = message;
    *text = slice_from(rest, !message.is_cut);
    return !message.is_cut;
}

size_t log_find_headless(slice text)
{
    for (size_t at = 0, found; (found = slice_find_byte(slice_from(text, at), '[')) != NOT_FOUND; at++) {
        at += found;
        slice rest = slice_from(text, at);
        slice item;
        if (take_item_if(&rest, is_level, &item) || take_item_if(&rest, is_caller, &item)) {
            if (slice_starts_with(rest, "["))
                return at;
        } else if ((at == 0 || strchr(" `]", text.ptr[at - 1])) && slice_take(&rest, "[\"")) {
            size_t end = log_find_closing_quote(rest);
            if (end == NOT_FOUND)
                break;
            if (slice_starts_with(slice_from(rest, end), "\"]"))
                return at;
        }
    }
    return NOT_FOUND;
}

static bool take_field(slice *text, log_pair *pair)
{
    slice rest = skip_spaces(*text);
    if (starts_with_time(rest) || !slice_take(&rest, "["))
        return false;
    *pair = (log_pair){.key = take_atom(&rest, true)};
    if (slice_take(&rest, "="))
        pair->value = take_atom(&rest, false);
    (void)slice_take(&rest, "]");
    *text = rest;
    return true;
}

bool log_parse_text(slice text, log_entry *out)
{
    slice rest = text;
    bool is_whole = log_take_header(&rest, &out->header);
    out->field_count = 0;
    out->is_loose = false;
    for (log_pair pair; is_whole && take_field(&rest, &pair);)
        if (pair.value.raw.ptr && out->field_count < LOG_MOST_FIELDS)
            out->fields[out->field_count++] = pair;
    out->text = slice_head(text, text.len - rest.len);
    return out->header.message.raw.len > 0;
}

bool log_parse_old(slice text, log_entry *out)
{
    slice rest = text;
    zoned_moment when;
    log_header header = {0};
    if (!starts_with_date(text) || !moment_take(&rest, &when))
        return false;
    header.time = slice_head(text, text.len - rest.len);
    rest = skip_spaces(rest);
    header.caller = slice_head(rest, slice_find(rest, ": "));
    rest = skip_spaces(slice_from(rest, header.caller.len + 1));
    if (!is_caller(header.caller) || !take_item_if(&rest, is_level, &header.level))
        return false;
    header.message.raw = slice_trim(rest);
    out->header = header;
    out->field_count = 0;
    out->is_loose = false;
    out->text = text;
    return true;
}
