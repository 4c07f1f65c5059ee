/* Runs a program over a text, following all its paths at once. */
#include "formats/base/memory.h"
#include "formats/base/utf8.h"
#include "formats/text/regexp_program.h"

#define NO_CHARACTER UINT32_MAX

struct regexp {
    regexp_program program;
    uint64_t round;       /* one per position in a text */
    uint64_t *reached_in; /* per step, the last round that reached it */
    VEC(size_t) to_follow, waiting;
};

status regexp_compile(slice pattern, unsigned flags, regexp **out, error *err)
{
    regexp *re = NEW(regexp);
    status st = regexp_parse(pattern, flags, &re->program, err);
    if (st != ST_OK) {
        regexp_free(re);
        return st;
    }
    re->reached_in = NEW_ARRAY(uint64_t, re->program.steps.count);
    *out = re;
    return ST_OK;
}

static bool is_word(uint32_t c)
{
    return c < 0x80 && (c == '_' || ascii_is_letter((char)c) || ascii_is_digit((char)c));
}

static int position_between(uint32_t before, uint32_t after)
{
    return (before == NO_CHARACTER ? AT_TEXT_START | AT_LINE_START : 0) | (before == '\n' ? AT_LINE_START : 0) |
           (after == NO_CHARACTER ? AT_TEXT_END | AT_LINE_END : 0) | (after == '\n' ? AT_LINE_END : 0) |
           (is_word(before) != is_word(after) ? AT_WORD_EDGE : AT_NO_WORD_EDGE);
}

/* Leaves in `waiting` the steps that need a character. True if a path reaches the program's end. */
static bool follow_empty_steps(regexp *re, int position)
{
    re->round++;
    re->waiting.count = 0;
    while (re->to_follow.count) {
        size_t at = re->to_follow.items[--re->to_follow.count];
        const regexp_step *step = &re->program.steps.items[at];
        if (re->reached_in[at] == re->round)
            continue;
        re->reached_in[at] = re->round;
        if (step->op == OP_MATCH)
            return true;
        if (step->op == OP_FORK) {
            *vec_push(&re->to_follow) = at + (size_t)step->first;
            *vec_push(&re->to_follow) = at + (size_t)step->second;
        } else if (step->op != OP_ASSERT) {
            *vec_push(&re->waiting) = at;
        } else if (step->first & position) {
            *vec_push(&re->to_follow) = at + 1;
        }
    }
    return false;
}

static bool step_takes(const regexp_program *program, const regexp_step *step, uint32_t c)
{
    c = step->op == OP_FOLDED_SET ? unicode_lower(c) : c;
    for (int32_t low = step->first, high = low + step->second; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (c < program->ranges.items[middle].first)
            high = middle;
        else if (c > program->ranges.items[middle].last)
            low = middle + 1;
        else
            return true;
    }
    return false;
}

bool regexp_matches(regexp *re, slice text)
{
    re->to_follow.count = 0;
    for (uint32_t before = NO_CHARACTER;;) {
        uint32_t c = NO_CHARACTER;
        if (text.len && (c = utf8_take(&text)) == UTF8_INVALID)
            c = 0xfffd;
        *vec_push(&re->to_follow) = 0;
        if (follow_empty_steps(re, position_between(before, c)))
            return true;
        if (c == NO_CHARACTER)
            return false;
        FOR_EACH(at, re->waiting)
            if (step_takes(&re->program, &re->program.steps.items[*at], c))
                *vec_push(&re->to_follow) = *at + 1;
        before = c;
    }
}

void regexp_free(regexp *re)
{
    if (!re)
        return;
    vec_free(&re->program.steps);
    vec_free(&re->program.ranges);
    vec_free(&re->to_follow);
    vec_free(&re->waiting);
    free(re->reached_in);
    free(re);
}
