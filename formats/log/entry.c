#include "formats/log/entry.h"

#include "formats/base/utf8.h"

size_t log_find_closing_quote(slice text)
{
    for (size_t at = 0, found; (found = slice_find_byte(slice_from(text, at), '"')) != NOT_FOUND; at++) {
        at += found;
        size_t backslashes = 0;
        while (backslashes < at && text.ptr[at - 1 - backslashes] == '\\')
            backslashes++;
        if (backslashes % 2 == 0)
            return at;
    }
    return NOT_FOUND;
}

static bool is_same_key(slice written, slice key)
{
    size_t i = 0;
    size_t k = 0;
    for (;; i++, k++) {
        while (i < written.len && written.ptr[i] == ' ')
            i++;
        while (k < key.len && key.ptr[k] == ' ')
            k++;
        if (i == written.len || k == key.len)
            return i == written.len && k == key.len;
        if (ascii_lower(written.ptr[i]) != ascii_lower(key.ptr[k]))
            return false;
    }
}

const log_atom *log_entry_field(const log_entry *entry, slice key)
{
    for (size_t i = 0; i < entry->field_count; i++)
        if (is_same_key(entry->fields[i].key.raw, key))
            return &entry->fields[i].value;
    return NULL;
}

static bool take_code_unit(slice *text, uint32_t *unit)
{
    slice rest = *text;
    if (!slice_take(&rest, "\\u") || rest.len < 4)
        return false;
    *unit = 0;
    for (size_t i = 0; i < 4; i++) {
        int digit = ascii_hex_value(rest.ptr[i]);
        if (digit < 0)
            return false;
        *unit = *unit << 4 | (uint32_t)digit;
    }
    *text = slice_from(rest, 4);
    return true;
}

static bool take_code_point(slice *text, uint32_t *code_point)
{
    if (!take_code_unit(text, code_point))
        return false;
    if (*code_point >> 11 != 0xd800 >> 11)
        return true;
    uint32_t low;
    slice rest = *text;
    if (*code_point < 0xdc00 && take_code_unit(&rest, &low) && low >> 10 == 0xdc00 >> 10) {
        *code_point = 0x10000 + ((*code_point & 0x3ff) << 10 | (low & 0x3ff));
        *text = rest;
    } else {
        *code_point = 0xfffd;
    }
    return true;
}

static char unescaped_byte(char escaped)
{
    switch (escaped) {
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    default:
        return escaped;
    }
}

void log_put_unescaped(buf *out, slice escaped)
{
    for (size_t at; (at = slice_find_byte(escaped, '\\')) != NOT_FOUND;) {
        buf_put(out, slice_head(escaped, at));
        escaped = slice_from(escaped, at);
        uint32_t code_point;
        if (take_code_point(&escaped, &code_point)) {
            utf8_put(out, code_point);
            continue;
        }
        if (escaped.len > 1)
            buf_put_byte(out, unescaped_byte(escaped.ptr[1]));
        escaped = slice_from(escaped, 2);
    }
    buf_put(out, escaped);
}

slice log_atom_text(const log_atom *atom, buf *scratch)
{
    if (!atom->is_quoted || slice_find_byte(atom->raw, '\\') == NOT_FOUND)
        return atom->raw;
    scratch->len = 0;
    log_put_unescaped(scratch, atom->raw);
    return buf_slice(scratch);
}

bool log_list_next(slice *list, log_atom *item)
{
    if (!slice_take(list, "[") && !slice_take(list, ","))
        return false;
    *list = slice_trim(*list);
    *item = (log_atom){.is_quoted = slice_take(list, "\"")};
    size_t end = item->is_quoted ? log_find_closing_quote(*list) : slice_find_byte(*list, ',');
    if (!item->is_quoted && end == NOT_FOUND)
        end = slice_find_last_byte(*list, ']');
    item->raw = slice_head(*list, end);
    item->is_cut = end == NOT_FOUND;
    *list = slice_from(*list, item->raw.len + item->is_quoted);
    return item->is_quoted || item->raw.len;
}
