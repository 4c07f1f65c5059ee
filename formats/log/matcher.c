#include "formats/log/matcher.h"

#include <assert.h>

enum { LONGEST_COMPARED = 200 };

slice log_compared_part(slice message)
{
    if (message.len && message.ptr[0] == '[' && !slice_take(&message, "[ddl]"))
        message = slice_head(message, slice_find_byte(message, ']'));
    return slice_head(message, LONGEST_COMPARED);
}

/* The result is terminated. */
static slice fold(slice text, char *folded)
{
    size_t length = 0;
    text = log_compared_part(text);
    for (size_t i = 0; i < text.len; i++) {
        char lower = (char)(text.ptr[i] | 0x20);
        folded[length] = lower;
        length += (uint8_t)(lower - 'a') < 26;
    }
    folded[length] = '\0';
    return (slice){folded, length};
}

void log_matcher_add(log_matcher *matcher, log_pattern pattern)
{
    log_pattern_list *list = &matcher->loose;
    if (pattern.match != LOG_LOOSE) {
        char room[LONGEST_COMPARED + 1];
        pattern.text = slice_of(arena_copy(&matcher->memory, fold(pattern.text, room)));
        assert(pattern.text.len);
        list =
            pattern.match == LOG_CONTAINS ? &matcher->contained : &matcher->by_first_letter[pattern.text.ptr[0] - 'a'];
    }
    *vec_push(list) = pattern;
}

static bool matches(const log_pattern *pattern, slice folded)
{
    if (pattern->match == LOG_CONTAINS)
        return strstr(folded.ptr, pattern->text.ptr);
    return slice_equal(pattern->text, pattern->match == LOG_EXACT ? folded : slice_head(folded, pattern->text.len));
}

static const log_pattern *best_of(const log_pattern_list *list, slice folded, const log_pattern *best)
{
    FOR_EACH(pattern, *list) {
        bool is_better = !best || pattern->text.len > best->text.len ||
                         (pattern->text.len == best->text.len && pattern->match < best->match);
        if (is_better && matches(pattern, folded))
            best = pattern;
    }
    return best;
}

const log_pattern *log_matcher_find(const log_matcher *matcher, slice message)
{
    char room[LONGEST_COMPARED + 1];
    slice folded = fold(message, room);
    if (!folded.len)
        return NULL;
    const log_pattern *best = best_of(&matcher->by_first_letter[room[0] - 'a'], folded, NULL);
    return best_of(&matcher->contained, folded, best);
}

const log_pattern *log_matcher_find_loose(const log_matcher *matcher, slice line, size_t *offset)
{
    const log_pattern *first = NULL;
    *offset = NOT_FOUND;
    FOR_EACH(pattern, matcher->loose) {
        size_t at = slice_find(line, pattern->text.ptr);
        *offset = MIN_OF(*offset, at);
        if (at != NOT_FOUND && !first)
            first = pattern;
    }
    return first;
}

void log_matcher_free(log_matcher *matcher)
{
    for (size_t i = 0; i < COUNT_OF(matcher->by_first_letter); i++)
        vec_free(&matcher->by_first_letter[i]);
    vec_free(&matcher->contained);
    vec_free(&matcher->loose);
    arena_free(&matcher->memory);
}
