#include "formats/log/matcher.h"

enum { LONGEST_COMPARED = 400 };

static slice fold(slice text, char *folded)
{
    size_t length = 0;
    (void)slice_take(&text, "[ddl]");
    for (size_t i = 0; i < text.len && length < LONGEST_COMPARED; i++) {
        if (text.ptr[i] == '\\')
            i++;
        else if (ascii_is_letter(text.ptr[i]) || ascii_is_digit(text.ptr[i]))
            folded[length++] = ascii_lower(text.ptr[i]);
    }
    return (slice){folded, length};
}

void log_matcher_add(log_matcher *matcher, log_pattern pattern)
{
    if (pattern.match == LOG_LOOSE) {
        *vec_push(&matcher->loose_patterns) = pattern;
        return;
    }
    char folded[LONGEST_COMPARED];
    pattern.text = slice_of(arena_copy(&matcher->memory, fold(pattern.text, folded)));
    *vec_push(&matcher->patterns) = pattern;
}

static bool matches(const log_pattern *pattern, slice folded)
{
    if (pattern->text.len > folded.len || !folded.len)
        return false;
    if (pattern->match == LOG_CONTAINS)
        return slice_contains(folded, pattern->text.ptr);
    if (pattern->text.ptr[0] != folded.ptr[0])
        return false;
    return slice_equal(pattern->text, pattern->match == LOG_EXACT ? folded : slice_head(folded, pattern->text.len));
}

const log_pattern *log_matcher_find(log_matcher *matcher, slice message)
{
    message = slice_head(message, (size_t)2 * LONGEST_COMPARED);
    uint64_t hash = slice_hash(message);
    size_t slot = hash % LOG_MATCHER_CACHE_SIZE;
    if (matcher->recent[slot].hash == hash)
        return matcher->recent[slot].found;

    char room[LONGEST_COMPARED];
    slice folded = fold(message, room);
    const log_pattern *best = NULL;
    FOR_EACH(pattern, matcher->patterns) {
        bool is_better = !best || pattern->text.len > best->text.len ||
                         (pattern->text.len == best->text.len && pattern->match < best->match);
        if (is_better && matches(pattern, folded))
            best = pattern;
    }
    matcher->recent[slot].hash = hash;
    matcher->recent[slot].found = best;
    return best;
}

const log_pattern *log_matcher_find_loose(const log_matcher *matcher, slice line, size_t *offset)
{
    const log_pattern *first = NULL;
    *offset = NOT_FOUND;
    FOR_EACH(pattern, matcher->loose_patterns) {
        size_t at = slice_find(line, pattern->text.ptr);
        *offset = MIN_OF(*offset, at);
        if (at != NOT_FOUND && !first)
            first = pattern;
    }
    return first;
}

void log_matcher_free(log_matcher *matcher)
{
    vec_free(&matcher->patterns);
    vec_free(&matcher->loose_patterns);
    arena_free(&matcher->memory);
}
