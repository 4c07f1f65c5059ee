#include "formats/log/error_chain.h"

static bool is_cancellation(slice text)
{
    return slice_contains(text, "context canceled") || slice_contains(text, "code = Canceled");
}

static bool is_code(slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!ascii_is_letter(text.ptr[i]) && !ascii_is_digit(text.ptr[i]) && !strchr(":-", text.ptr[i]))
            return false;
    return text.len && ascii_is_letter(text.ptr[0]) && slice_find_byte(text, ':') != NOT_FOUND;
}

/* The offset of the first "[class:code]", or NOT_FOUND. */
static size_t find_code(slice text, slice *code)
{
    enum { LONGEST_CODE = 80 };
    for (size_t at = 0, found; (found = slice_find_byte(slice_from(text, at), '[')) != NOT_FOUND; at++) {
        at += found;
        slice inside = slice_head(slice_from(text, at + 1), LONGEST_CODE);
        size_t end = slice_find_byte(inside, ']');
        if (end != NOT_FOUND && is_code(slice_head(inside, end))) {
            *code = slice_head(inside, end);
            return at;
        }
    }
    return NOT_FOUND;
}

/* Where the part that ends at `end` starts. */
static size_t part_start(slice text, size_t end)
{
    while (end >= 2 && !(text.ptr[end - 2] == ':' && text.ptr[end - 1] == ' '))
        end--;
    return end >= 2 ? end : 0;
}

/* The last part, with the one-word parts before it that say whose it is: "json: cannot unmarshal". */
static size_t last_part_start(slice text, size_t end)
{
    enum { SHORTEST_CAUSE = 16 };
    size_t start = part_start(text, end);
    while (start) {
        size_t before = part_start(text, start - 2);
        bool says_enough = end - start >= SHORTEST_CAUSE;
        if (says_enough && slice_find_byte(slice_from(slice_head(text, start - 2), before), ' ') != NOT_FOUND)
            break;
        start = before;
    }
    return start;
}

error_chain error_chain_parse(slice text)
{
    slice attempt = slice_head(text, slice_find(text, "; "));
    while (is_cancellation(attempt) && attempt.len < text.len) {
        text = slice_from(text, attempt.len + 2);
        attempt = slice_head(text, slice_find(text, "; "));
    }
    error_chain chain = {.is_cancellation = is_cancellation(attempt)};
    attempt = slice_trim(attempt);
    size_t start = find_code(attempt, &chain.code);
    if (start == NOT_FOUND)
        start = last_part_start(attempt, attempt.len);
    else if (start >= 2 && slice_starts_with(chain.code, "BR:"))
        start = last_part_start(attempt, start - 2); /* BR's codes are broad; the part before has the facts */
    chain.innermost = slice_from(attempt, start);
    return chain;
}
