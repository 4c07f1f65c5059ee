/* The parts of a pattern that stand for one character. */
#include "formats/base/utf8.h"
#include "formats/text/regexp_program.h"

enum { LAST_CHARACTER = 0x10ffff, LAST_CASED_CHARACTER = 0xffff };

typedef struct {
    const char *name;
    const char_range *ranges;
    size_t count;
} unicode_class;

#include "formats/text/regexp_classes.inc"

/* Each pair of characters is a range. \1 stands for the zero byte as well. */
static const struct {
    const char *name, *pairs;
} ascii_classes[] = {
    {"\\d", "09"},        {"\\s", "\t\n\f\r  "}, {"\\w", "09AZ__az"},         {"alnum", "09AZaz"},   {"alpha", "AZaz"},
    {"ascii", "\1\x7f"},  {"blank", "\t\t  "},   {"cntrl", "\1\x1f\x7f\x7f"}, {"digit", "09"},       {"graph", "!~"},
    {"lower", "az"},      {"print", " ~"},       {"space", "\t\r  "},         {"punct", "!/:@[`{~"}, {"upper", "AZ"},
    {"word", "09AZ__az"}, {"xdigit", "09AFaf"},
};

void char_set_add(char_set *set, uint32_t first, uint32_t last)
{
    *vec_push(set) = (char_range){first, last};
}

static int compare_ranges(const void *a, const void *b)
{
    return COMPARE(((const char_range *)a)->first, ((const char_range *)b)->first);
}

static void merge_ranges(char_set *set)
{
    vec_sort(set, compare_ranges);
    size_t kept = 0;
    FOR_EACH(range, *set) {
        if (kept && range->first <= set->items[kept - 1].last + 1)
            set->items[kept - 1].last = MAX_OF(set->items[kept - 1].last, range->last);
        else
            set->items[kept++] = *range;
    }
    set->count = kept;
}

void char_set_finish(char_set *set, bool ignore_case, bool negate)
{
    merge_ranges(set);
    for (size_t i = 0, given = set->count; ignore_case && i < given; i++)
        for (uint32_t c = set->items[i].first; c <= MIN_OF(set->items[i].last, LAST_CASED_CHARACTER); c++)
            if (unicode_lower(c) != c)
                char_set_add(set, unicode_lower(c), unicode_lower(c));
    merge_ranges(set);
    if (!negate)
        return;

    char_set gaps = {0};
    uint32_t next = 0;
    FOR_EACH(range, *set) {
        if (range->first > next)
            char_set_add(&gaps, next, range->first - 1);
        next = range->last + 1;
    }
    if (next <= LAST_CHARACTER)
        char_set_add(&gaps, next, LAST_CHARACTER);
    vec_free(set);
    *set = gaps;
}

static bool add_ascii_class(slice name, char_set *out)
{
    for (size_t i = 0; i < COUNT_OF(ascii_classes); i++) {
        if (!slice_is(name, ascii_classes[i].name))
            continue;
        for (const char *pair = ascii_classes[i].pairs; *pair; pair += 2)
            char_set_add(out, pair[0] == '\1' ? 0 : (uint32_t)pair[0], (uint32_t)pair[1]);
        return true;
    }
    return false;
}

static status take_unicode_class(slice *rest, char_set *out, bool *negate, error *err)
{
    size_t close = slice_find_byte(*rest, '}');
    bool is_braced = slice_starts_with(*rest, "{");
    if (!rest->len || (is_braced && close == NOT_FOUND))
        return error_set(err, ST_USAGE, "\\p lacks the name of a class");
    slice name = is_braced ? slice_from(slice_head(*rest, close), 1) : slice_head(*rest, 1);
    *rest = slice_from(*rest, is_braced ? close + 1 : 1);
    *negate ^= slice_take(&name, "^");

    if (slice_is(name, "Any"))
        char_set_add(out, 0, LAST_CHARACTER);
    for (size_t i = 0; i < COUNT_OF(unicode_classes); i++)
        for (size_t k = 0; slice_is(name, unicode_classes[i].name) && k < unicode_classes[i].count; k++)
            *vec_push(out) = unicode_classes[i].ranges[k];
    if (!out->count)
        return error_set(err, ST_UNSUPPORTED, "brlint does not know the character class \\p{%.*s}", SLICE_ARG(name));
    return ST_OK;
}

/* \d, \p{Han} and, inside brackets, [:alpha:]. ST_END if *rest starts with none of these. */
static status take_named_class(slice *rest, bool in_brackets, bool ignore_case, char_set *out, error *err)
{
    if (rest->len < 2)
        return ST_END;
    char_set members = {0};
    char letter = ascii_lower(rest->ptr[1]);
    bool negate = letter != rest->ptr[1];
    size_t close = in_brackets && slice_starts_with(*rest, "[:") ? slice_find(slice_from(*rest, 2), ":]") : NOT_FOUND;
    status st = ST_OK;

    if (close != NOT_FOUND) {
        slice name = {rest->ptr + 2, close};
        negate = slice_take(&name, "^");
        *rest = slice_from(*rest, close + 4);
        if (slice_starts_with(name, "\\") || !add_ascii_class(name, &members))
            st = error_set(err, ST_USAGE, "there is no class [:%.*s:]", SLICE_ARG(name));
    } else if (rest->ptr[0] == '\\' && letter == 'p') {
        *rest = slice_from(*rest, 2);
        st = take_unicode_class(rest, &members, &negate, err);
    } else if (add_ascii_class((slice){(const char[]){rest->ptr[0], letter}, 2}, &members)) {
        *rest = slice_from(*rest, 2);
    } else {
        return ST_END;
    }
    char_set_finish(&members, ignore_case, negate);
    FOR_EACH(range, members)
        *vec_push(out) = *range;
    vec_free(&members);
    return st;
}

static size_t take_digits(slice *rest, int base, size_t most, uint32_t *value)
{
    size_t count = 0;
    for (*value = 0; count < most && count < rest->len && *value <= LAST_CHARACTER; count++) {
        int digit = ascii_hex_value(rest->ptr[count]);
        if (digit < 0 || digit >= base)
            break;
        *value = *value * (uint32_t)base + (uint32_t)digit;
    }
    *rest = slice_from(*rest, count);
    return count;
}

static bool take_escaped(slice *rest, uint32_t *c)
{
    if (slice_take(rest, "x{"))
        return take_digits(rest, 16, SIZE_MAX, c) && *c <= LAST_CHARACTER && slice_take(rest, "}");
    if (slice_take(rest, "x"))
        return take_digits(rest, 16, 2, c) == 2;
    if (!rest->len)
        return false;
    char first = rest->ptr[0];
    if (ascii_is_digit(first)) /* \1 alone would be a back-reference */
        return take_digits(rest, 8, 3, c) > (first == '0' ? 0U : 1U);

    *c = utf8_take(rest);
    size_t control = slice_find_byte(SLICE("afnrtv"), first);
    if (control != NOT_FOUND)
        *c = (uint32_t) "\a\f\n\r\t\v"[control];
    return control != NOT_FOUND || (*c < 0x80 && !ascii_is_letter(first));
}

static status take_character(slice *rest, uint32_t *c, error *err)
{
    slice start = *rest;
    if (!rest->len)
        return error_set(err, ST_USAGE, "a [ is not closed");
    if (!slice_take(rest, "\\"))
        *c = utf8_take(rest);
    else if (!take_escaped(rest, c))
        return error_set(err, ST_USAGE, "%.*s is not an escape", SLICE_ARG(utf8_clip(start, 2)));
    return ST_OK;
}

static status take_range(slice *rest, char_set *out, error *err)
{
    uint32_t first = 0;
    status st = take_character(rest, &first, err);
    uint32_t last = first;
    if (st == ST_OK && !slice_starts_with(*rest, "-]") && slice_take(rest, "-"))
        st = take_character(rest, &last, err);
    if (st == ST_OK && last < first)
        return error_set(err, ST_USAGE, "a range of characters ends before it starts");
    char_set_add(out, first, last);
    return st;
}

/* Named classes come back folded already, and folding a negated one again would undo the negation. */
static status take_brackets(slice *rest, bool ignore_case, char_set *out, error *err)
{
    bool negate = slice_take(rest, "^");
    char_set named = {0};
    status st = ST_OK;
    do {
        st = take_named_class(rest, true, ignore_case, &named, err);
        if (st == ST_END)
            st = take_range(rest, out, err);
    } while (st == ST_OK && !slice_take(rest, "]"));

    char_set_finish(out, ignore_case, false);
    FOR_EACH(range, named)
        *vec_push(out) = *range;
    char_set_finish(out, false, negate);
    vec_free(&named);
    return st;
}

status char_set_take(slice *rest, bool ignore_case, char_set *out, error *err)
{
    if (slice_take(rest, "["))
        return take_brackets(rest, ignore_case, out, err);
    status st = take_named_class(rest, false, ignore_case, out, err);
    if (st != ST_END)
        return st;
    uint32_t c = 0;
    st = take_character(rest, &c, err);
    char_set_add(out, c, c);
    char_set_finish(out, ignore_case, false);
    return st;
}
