#include "formats/text/shell_words.h"

#include "formats/base/buf.h"

typedef struct {
    slice rest;
    buf word;
    bool has_expansion;
} scanner;

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static void move(scanner *s, size_t count)
{
    buf_put(&s->word, slice_head(s->rest, count));
    s->rest = slice_from(s->rest, count);
}

static size_t blank_run(slice text)
{
    size_t count = 0;
    while (count < text.len && is_one_of(text.ptr[count], " \t\r"))
        count++;
    return count;
}

static bool take_continuation(slice *rest, bool is_between_words)
{
    slice after = *rest;
    if (!slice_take(&after, "\\"))
        return false;
    size_t blanks = blank_run(after);
    after = slice_from(after, blanks);
    if (!slice_take(&after, "\n") && after.len && !(blanks && is_between_words))
        return false;
    *rest = after;
    return true;
}

static bool take_expansion(scanner *s)
{
    slice rest = s->rest;
    size_t length = 1;
    if (slice_starts_with(rest, "$(") || slice_starts_with(rest, "${") || rest.ptr[0] == '`') {
        const char *closer = rest.ptr[0] == '`' ? "`" : rest.ptr[1] == '(' ? ")" : "}";
        length = MIN_OF(slice_find(slice_from(rest, 1), closer), rest.len) + 2;
    } else if (rest.ptr[0] != '$' || rest.len < 2 ||
               !(ascii_is_letter(rest.ptr[1]) || ascii_is_digit(rest.ptr[1]) || rest.ptr[1] == '_')) {
        return false;
    }
    s->has_expansion = true;
    move(s, length);
    return true;
}

static bool take_single_quoted(scanner *s)
{
    move(s, slice_find_byte(s->rest, '\''));
    return slice_take(&s->rest, "'");
}

static bool take_double_quoted(scanner *s)
{
    while (s->rest.len && s->rest.ptr[0] != '"') {
        if (slice_take(&s->rest, "\\\n") || take_expansion(s))
            continue;
        if (s->rest.len > 1 && s->rest.ptr[0] == '\\' && is_one_of(s->rest.ptr[1], "\"\\$`"))
            s->rest = slice_from(s->rest, 1);
        move(s, 1);
    }
    return slice_take(&s->rest, "\"");
}

static bool starts_with_curly_quote(slice text)
{
    return slice_starts_with(text, "\xe2\x80") && text.len > 2 && is_one_of(text.ptr[2], "\x98\x99\x9c\x9d");
}

static status take_word(scanner *s, error *err)
{
    s->word.len = 0;
    s->has_expansion = false;
    while (s->rest.len && !is_one_of(s->rest.ptr[0], " \t\r\n;|&<>")) {
        bool is_closed = true;
        if (starts_with_curly_quote(s->rest))
            return error_set(err, ST_USAGE, "it has curly quotes, which a shell takes as text; use straight ones");
        if (take_continuation(&s->rest, false) || take_expansion(s))
            continue;
        if (slice_take(&s->rest, "'")) {
            is_closed = take_single_quoted(s);
        } else if (slice_take(&s->rest, "\"")) {
            is_closed = take_double_quoted(s);
        } else {
            slice_take(&s->rest, "\\");
            move(s, 1);
        }
        if (!is_closed)
            return error_set(err, ST_USAGE, "a quote is not closed");
    }
    return ST_OK;
}

/* Takes >, 2>>, &>, 2>& and the like; the next word is then a file. */
static bool take_redirection(slice *rest)
{
    slice after = *rest;
    if (!slice_take(&after, "&"))
        slice_take_digits(&after);
    if (!slice_take(&after, ">") && !slice_take(&after, "<"))
        return false;
    if (!slice_take(&after, ">"))
        slice_take(&after, "&");
    *rest = after;
    return true;
}

status shell_split(slice text, arena *memory, shell_words *words, error *err)
{
    scanner s = {.rest = text};
    status st = ST_OK;
    bool is_redirected = false;
    while (st == ST_OK && (s.rest = slice_from(s.rest, blank_run(s.rest))).len) {
        char first = s.rest.ptr[0];
        if (take_continuation(&s.rest, true))
            continue;
        if (take_redirection(&s.rest)) {
            is_redirected = true;
        } else if (first == '#') {
            s.rest = slice_from(s.rest, slice_find_byte(s.rest, '\n'));
        } else if (is_one_of(first, "\n;|&")) {
            s.rest = first == '\n' ? slice_trim(s.rest) : slice_from(s.rest, 1);
            if (first != '\n' || !slice_starts_with(s.rest, "-"))
                vec_push(words)->text = NULL;
        } else {
            st = take_word(&s, err);
            if (!is_redirected)
                *vec_push(words) = (shell_word){arena_copy(memory, buf_slice(&s.word)), s.has_expansion};
            is_redirected = false;
        }
    }
    buf_free(&s.word);
    return st;
}
