#include "formats/base/redact.h"

/* Endings of the names that hold secrets, in lower case and without - _ or dots. */
#define ENDING(text) \
    { \
        text, sizeof(text) - 1 \
    }
static const slice secret_endings[] = {
    ENDING("crypterkey"), ENDING("cipherkey"),     ENDING("accesskey"),  ENDING("accesskeyid"),
    ENDING("secretkey"),  ENDING("secret"),        ENDING("token"),      ENDING("accountkey"),
    ENDING("storagekey"), ENDING("encryptionkey"), ENDING("sharedkey"),  ENDING("credentialsblob"),
    ENDING("signature"),  ENDING("credential"),    ENDING("accesssig"),  ENDING("password"),
    ENDING("passwd"),     ENDING("mysqlpwd"),      ENDING("privatekey"), ENDING("u0026sig"),
};

static bool is_name_byte(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '-' || c == '_' || c == '.';
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static size_t span_of(slice text, const char *set)
{
    size_t length = 0;
    while (length < text.len && is_one_of(text.ptr[length], set))
        length++;
    return length;
}

static size_t span_until(slice text, const char *stops)
{
    size_t length = 0;
    while (length < text.len && !is_one_of(text.ptr[length], stops))
        length++;
    return length;
}

static bool has_ending(slice name, slice ending)
{
    for (; name.len && ending.len; name.len--) {
        char last = name.ptr[name.len - 1];
        if (last != '-' && last != '_' && last != '.' && ascii_lower(last) != ending.ptr[--ending.len])
            return false;
    }
    return ending.len == 0;
}

static bool is_secret_name(slice name)
{
    if (name.len < strlen("sig"))
        return false;
    /* Nearly every word of every line comes here, and its last letter settles nearly all. */
    char last = ascii_lower(name.ptr[name.len - 1]);
#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT_OF(secret_endings); i++)
        if (secret_endings[i].ptr[secret_endings[i].len - 1] == last && has_ending(name, secret_endings[i]))
            return true;
    return slice_equal_nocase(name, SLICE("sig"));
}

static bool is_identified(slice name)
{
    return slice_equal_nocase(name, SLICE("identified"));
}

static void keep(buf *out, slice *text, size_t count)
{
    buf_put(out, slice_head(*text, count));
    *text = slice_from(*text, count);
}

static void hide(buf *out, slice *text, size_t count)
{
    if (count)
        buf_put_text(out, REDACTED);
    *text = slice_from(*text, count);
}

/* The length up to the closing quote, which is escaped as deeply as `opening` is. */
static size_t quoted_length(slice text, slice opening)
{
    char quote = opening.ptr[opening.len - 1];
    size_t backslashes = 0;
    for (size_t i = 0; i < text.len; i++) {
        bool doubled = quote == '\'' && i + 1 < text.len && text.ptr[i + 1] == quote;
        if (text.ptr[i] == quote && backslashes % (2 * opening.len) == opening.len - 1) {
            if (!doubled)
                return i - (opening.len - 1);
            i++;
        }
        backslashes = text.ptr[i] == '\\' ? backslashes + 1 : 0;
    }
    return text.len;
}

static void hide_value(buf *out, slice *text)
{
    size_t escapes = span_of(*text, "\\");
    if (escapes < text->len && is_one_of(text->ptr[escapes], "\"'")) {
        slice opening = slice_head(*text, escapes + 1);
        keep(out, text, opening.len);
        hide(out, text, quoted_length(*text, opening));
    } else {
        hide(out, text, span_until(*text, " \t\r\n&\"'\\],}`"));
    }
}

/* A short word in small letters that another word follows. */
static bool is_prose(slice text)
{
    size_t word = span_of(text, "abcdefghijklmnopqrstuvwxyz");
    return word > 0 && word <= strlen("needs") && slice_starts_with(slice_from(text, word), " ");
}

/*
 * After a secret's name: `=v`, `%3Dv`, `": "v"`, or for a flag ` v`. A table may be called token and a message
 * may name a flag, so after a bare space or colon a word counts only if it does not look like prose.
 */
static void hide_assigned_value(buf *out, slice *text, bool is_flag)
{
    size_t closing = span_of(*text, "\\\"'");
    size_t gap = closing + span_of(slice_from(*text, closing), " \t");
    slice after = slice_from(*text, gap);
    bool is_sure = slice_take(&after, "=") || slice_take(&after, "%3D");
    if (!is_sure && !slice_take(&after, ":") && !(is_flag && (slice_take(&after, ",") || gap > closing)))
        return;
    do
        after = slice_from(after, span_of(after, " \t"));
    while (slice_take(&after, "\\\n") || slice_take(&after, "\\\r\n"));
    if (!is_sure && is_prose(after))
        return;
    keep(out, text, text->len - after.len);
    hide_value(out, text);
}

/* After "scheme://" or before "@tcp(": user:password@. */
static void hide_user_password(buf *out, slice *text, size_t at_sign)
{
    size_t colon = slice_find_byte(slice_head(*text, at_sign), ':');
    if (at_sign == NOT_FOUND || colon == NOT_FOUND)
        return;
    keep(out, text, colon + 1);
    hide(out, text, at_sign - colon - 1);
}

/* After IDENTIFIED: [WITH plugin] BY|AS 'password'. */
static void hide_sql_password(buf *out, slice *text)
{
    slice clause = slice_head(*text, 80);
    size_t keyword = MIN_OF(slice_find_nocase(clause, " by "), slice_find_nocase(clause, " as "));
    if (keyword == NOT_FOUND)
        return;
    size_t quote = keyword + span_until(slice_from(clause, keyword), "\\\"'");
    if (quote < clause.len) {
        keep(out, text, quote);
        hide_value(out, text);
    }
}

/* The next name that anything secret could follow; empty, and at the end, if there is none. */
static slice next_name(slice text)
{
    for (size_t start = 0, end = 0; end < text.len; start = ++end) {
        while (end < text.len && is_name_byte(text.ptr[end]))
            end++;
        if (end == start || end == text.len)
            continue;
        slice name = {text.ptr + start, end - start};
        if (text.ptr[end] == ':' ||
            (ascii_is_letter(text.ptr[end - 1]) && (is_secret_name(name) || is_identified(name))))
            return name;
    }
    return slice_from(text, text.len);
}

void redact_put(buf *out, slice text)
{
    enum { LONGEST_AUTHORITY = 512 };
    while (text.len) {
        slice name = next_name(text);
        keep(out, &text, (size_t)(name.ptr - text.ptr) + name.len);

        slice near = slice_head(text, LONGEST_AUTHORITY);
        if (name.len && slice_starts_with(text, "://")) {
            keep(out, &text, 3);
            near = slice_from(near, 3);
            hide_user_password(out, &text, slice_find_last_byte(slice_head(near, span_until(near, " /?\"\n")), '@'));
        } else if (is_secret_name(name)) {
            hide_assigned_value(out, &text, name.ptr[0] == '-');
        } else if (is_identified(name)) {
            hide_sql_password(out, &text);
        } else if (name.len && slice_starts_with(text, ":")) {
            hide_user_password(out, &text, slice_find(slice_head(near, span_until(near, " =\"\n")), "@tcp("));
        }
    }
}

const char *redact(arena *a, const char *text)
{
    buf out = {0};
    redact_put(&out, slice_of(text));
    return buf_finish(&out, a);
}
