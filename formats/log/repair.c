#include "formats/log/repair.h"

typedef struct {
    const char *damaged, *plain;
    bool outside_strings_only;
} replacement;

static const replacement replacements[] = {
    {"**", "", false},
    {"\xc2\xa0", " ", false},      /* no-break space */
    {"\xe2\x80\xaf", " ", false},  /* narrow no-break space */
    {"\xe2\x80\x8b", "", false},   /* zero-width space */
    {"\xef\xbb\xbf", "", false},   /* the byte order mark of a joined file */
    {"\xe2\x80\x98", "'", false},  /* curly apostrophes */
    {"\xe2\x80\x99", "'", false},  /* */
    {"\xe2\x80\x93", "-", false},  /* en dash */
    {"\xe2\x80\x94", "--", false}, /* em dash */
    {"\xef\xbc\xbb", "[", true},   /* full-width brackets */
    {"\xef\xbc\xbd", "]", true},   /* */
    {"\\[", "[", true},
    {"\\]", "]", true},
};

static const bool may_start_damage[256] = {
    [0] = true,   [0x1b] = true, ['E'] = true,  ['^'] = true,  ['*'] = true,  ['"'] = true,
    ['`'] = true, ['\\'] = true, [0xc2] = true, [0xe2] = true, [0xef] = true,
};

/* An escape sequence, also as `less` and `cat -v` show it. */
static bool take_colour_code(slice *text)
{
    slice rest = *text;
    if (!slice_take(&rest, "\x1b[") && !slice_take(&rest, "ESC[") && !slice_take(&rest, "^[["))
        return false;
    while (rest.len && (ascii_is_digit(rest.ptr[0]) || rest.ptr[0] == ';' || rest.ptr[0] == '?'))
        rest = slice_from(rest, 1);
    if (!rest.len || !ascii_is_letter(rest.ptr[0]))
        return false;
    *text = slice_from(rest, 1);
    return true;
}

static bool take_replacement(const log_repair *state, buf *out, slice *text)
{
    for (size_t i = 0; i < COUNT_OF(replacements) && !state->in_name; i++) {
        const replacement *r = &replacements[i];
        if (r->damaged[0] == text->ptr[0] && !(r->outside_strings_only && state->in_string) &&
            slice_take(text, r->damaged)) {
            buf_put_text(out, r->plain);
            return true;
        }
    }
    return false;
}

static bool take_quote(log_repair *state, buf *out, slice *text)
{
    bool is_curly = (!state->in_string || state->opened_curly) &&
                    (slice_take(text, "\xe2\x80\x9c") || slice_take(text, "\xe2\x80\x9d"));
    if (!is_curly && !slice_take(text, "\""))
        return false;
    buf_put_byte(out, '"');
    if (!state->after_backslash)
        *state = (log_repair){.in_string = !state->in_string, .opened_curly = is_curly};
    return true;
}

void log_repair_put(log_repair *state, buf *out, slice line)
{
    while (line.len) {
        size_t plain = 0;
        while (plain < line.len && !may_start_damage[(uint8_t)line.ptr[plain]])
            plain++;
        char c = line.ptr[0];
        bool starts_escape = false;
        if (plain || !c) {
            buf_put(out, slice_head(line, plain));
            line = slice_from(line, plain ? plain : 1);
        } else if (take_colour_code(&line)) {
            continue;
        } else if (!take_quote(state, out, &line) && !take_replacement(state, out, &line)) {
            starts_escape = c == '\\' && !state->after_backslash;
            state->in_name ^= c == '`' && state->in_string;
            buf_put_byte(out, c);
            line = slice_from(line, 1);
        }
        state->after_backslash = starts_escape;
    }
}
