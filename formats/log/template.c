#include "formats/log/template.h"

#include "formats/base/status.h"

enum { MOST_TRIES = 16 };

static bool take_literal(slice *text, slice literal)
{
    size_t at = 0;
    for (size_t i = 0; i < literal.len; i++) {
        while (at < text->len && ascii_is_space(text->ptr[at]))
            at++;
        if (literal.ptr[i] != ' ' && (at == text->len || text->ptr[at++] != literal.ptr[i]))
            return false;
    }
    *text = slice_from(*text, at);
    return true;
}

/* Moves the text before the next `literal` into *before, and removes both. */
static bool take_through(slice *text, slice literal, slice *before)
{
    slice word = slice_trim(literal);
    if (!word.len) {
        *before = slice_head(*text, slice_find_byte(*text, ' '));
        *text = slice_from(*text, before->len + 1);
        return true;
    }
    for (size_t at = 0, found; (found = slice_find_byte(slice_from(*text, at), word.ptr[0])) != NOT_FOUND; at++) {
        at += found;
        slice rest = slice_from(*text, at);
        if (take_literal(&rest, slice_from(literal, (size_t)(word.ptr - literal.ptr)))) {
            *before = slice_head(*text, at);
            *text = rest;
            return true;
        }
    }
    return false;
}

static slice next_literal(slice *template)
{
    slice literal = slice_head(*template, slice_find_byte(*template, '{'));
    *template = slice_from(*template, literal.len);
    return literal;
}

static slice last_value(slice text)
{
    static const char *const ends[] = {": [", ":[", "; ", "\n", "`"};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        text = slice_head(text, slice_find(text, ends[i]));
    return text;
}

static bool match_holes(slice template, slice text, template_values *out)
{
    out->count = 0;
    while (slice_take(&template, "{")) {
        template_value value = {.is_number = slice_take(&template, "#")};
        (void)slice_split(&template, '}', &value.name);
        slice literal = next_literal(&template);
        if (value.is_number) {
            value.text = slice_take_digits(&text);
            if (!value.text.len || !take_literal(&text, literal))
                return false;
        } else if (!literal.len) {
            value.text = last_value(text);
        } else if (!take_through(&text, literal, &value.text)) {
            return false;
        }
        value.text = slice_trim(value.text);
        if (value.name.len && value.text.len && out->count < TEMPLATE_MOST_VALUES)
            out->items[out->count++] = value;
    }
    return true;
}

bool template_search(const char *template, slice text, template_values *out)
{
    slice holes = slice_of(template);
    slice opening = next_literal(&holes);
    slice before;
    for (int tries = 0; tries < MOST_TRIES && take_through(&text, opening, &before); tries++)
        if (match_holes(holes, text, out))
            return true;
    return false;
}
