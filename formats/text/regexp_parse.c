/* Groups, alternatives and repetition. The code of what was just parsed always lies at the program's end. */
#include "formats/base/utf8.h"
#include "formats/text/regexp_program.h"

/* The first two are Go's own limits. */
enum { MOST_REPEATS = 1000, DEEPEST_GROUP = 1000, MOST_STEPS = 100000, MOST_RANGES = 1000000, UNBOUNDED = -1 };

/* In the order of their letters, "imsU". Greed makes no difference to whether a text matches. */
enum { FLAG_MULTI_LINE = 2, FLAG_DOT_TAKES_NEWLINE = 4 };

typedef struct {
    slice rest;
    unsigned flags, depth;
    bool is_quoting; /* inside \Q...\E */
    regexp_program *program;
    error *err;
} parser;

static void emit(parser *p, regexp_op op, size_t first, size_t second)
{
    *vec_push(&p->program->steps) = (regexp_step){op, (int32_t)first, (int32_t)second};
}

/* Makes the code from `start` on optional; `extra` more steps will follow it. */
static void insert_bypass(parser *p, size_t start, size_t extra)
{
    size_t length = p->program->steps.count - start;
    emit(p, OP_FORK, 0, 0);
    regexp_step *steps = p->program->steps.items + start;
    memmove(steps + 1, steps, length * sizeof *steps);
    *steps = (regexp_step){OP_FORK, 1, (int32_t)(length + 1 + extra)};
}

static status emit_character(parser *p)
{
    bool ignore_case = p->flags & REGEXP_IGNORE_CASE;
    char_set set = {0};
    status st = ST_OK;
    if (p->is_quoting) {
        uint32_t c = utf8_take(&p->rest);
        char_set_add(&set, c, c);
        char_set_finish(&set, ignore_case, false);
    } else if (slice_take(&p->rest, ".")) {
        if (!(p->flags & FLAG_DOT_TAKES_NEWLINE))
            char_set_add(&set, '\n', '\n');
        char_set_finish(&set, false, true);
    } else {
        st = char_set_take(&p->rest, ignore_case, &set, p->err);
    }
    emit(p, ignore_case ? OP_FOLDED_SET : OP_SET, p->program->ranges.count, set.count);
    FOR_EACH(range, set)
        *vec_push(&p->program->ranges) = *range;
    vec_free(&set);
    return st;
}

static bool take_assertion(parser *p)
{
    bool by_line = p->flags & FLAG_MULTI_LINE;
    const struct {
        const char *text;
        unsigned position;
    } assertions[] = {
        {"^", by_line ? AT_LINE_START : AT_TEXT_START},
        {"$", by_line ? AT_LINE_END : AT_TEXT_END},
        {"\\A", AT_TEXT_START},
        {"\\z", AT_TEXT_END},
        {"\\b", AT_WORD_EDGE},
        {"\\B", AT_NO_WORD_EDGE},
    };
    for (size_t i = 0; i < COUNT_OF(assertions); i++) {
        if (slice_take(&p->rest, assertions[i].text)) {
            emit(p, OP_ASSERT, assertions[i].position, 0);
            return true;
        }
    }
    return false;
}

static bool take_count(slice *rest, int *count)
{
    slice digits = slice_take_digits(rest);
    uint64_t value = 0;
    *count = slice_to_u64(digits, &value) && value <= MOST_REPEATS ? (int)value : MOST_REPEATS + 1;
    return digits.len == 1 || (digits.len && digits.ptr[0] != '0');
}

/* A { that starts no well-formed count is an ordinary character. */
static bool take_repetition(slice *text, int *least, int *most)
{
    slice rest = *text;
    *least = slice_starts_with(rest, "+");
    *most = slice_starts_with(rest, "?") ? 1 : UNBOUNDED;
    if (!slice_take(&rest, "*") && !slice_take(&rest, "+") && !slice_take(&rest, "?")) {
        if (!slice_take(&rest, "{") || !take_count(&rest, least))
            return false;
        if (!slice_take(&rest, ","))
            *most = *least;
        else if (!slice_starts_with(rest, "}") && !take_count(&rest, most))
            return false;
        if (!slice_take(&rest, "}"))
            return false;
    }
    slice_take(&rest, "?");
    *text = rest;
    return true;
}

/* `copies` is how often the innermost part of the repeated code has been copied so far. */
static status repeat(parser *p, size_t start, int least, int most, int *copies)
{
    size_t length = p->program->steps.count - start;
    int count = most == UNBOUNDED ? MAX_OF(least, 1) : most;
    *copies *= count;
    if (count < least || count > MOST_REPEATS || *copies > MOST_REPEATS || start + length * (size_t)count > MOST_STEPS)
        return error_set(p->err, ST_USAGE, "a repeat count is out of range");

    size_t original = start;
    for (int i = 0; i < count; i++) {
        size_t copy = i ? p->program->steps.count : start;
        for (size_t k = 0; i && k < length; k++) {
            regexp_step step = p->program->steps.items[original + k];
            *vec_push(&p->program->steps) = step;
        }
        if (most == UNBOUNDED && i + 1 == count)
            emit(p, OP_FORK, -length, 1);
        if (i >= least) {
            insert_bypass(p, copy, 0);
            original += i == 0;
        }
    }
    if (count == 0)
        p->program->steps.count = start;
    return ST_OK;
}

/* After "(?": takes a name up to ">", or flags up to ":" or ")". */
static bool take_group_options(parser *p, bool *has_body)
{
    if (slice_take(&p->rest, "P<") || slice_take(&p->rest, "<")) {
        size_t length = 0;
        for (const char *c = p->rest.ptr; length < p->rest.len; length++)
            if (!ascii_is_letter(c[length]) && !ascii_is_digit(c[length]) && c[length] != '_')
                break;
        p->rest = slice_from(p->rest, length);
        return length && slice_take(&p->rest, ">");
    }
    for (bool clearing = false, needs_flag = false; p->rest.len;) {
        char letter = p->rest.ptr[0];
        size_t bit = slice_find_byte(SLICE("imsU"), letter);
        p->rest = slice_from(p->rest, 1);
        if (bit != NOT_FOUND) {
            p->flags = clearing ? p->flags & ~(1U << bit) : p->flags | 1U << bit;
            needs_flag = false;
        } else if (letter == '-' && !clearing) {
            clearing = needs_flag = true;
        } else {
            *has_body = letter == ':';
            return !needs_flag && (letter == ':' || letter == ')');
        }
    }
    return false;
}

static status parse_alternatives(parser *p, int *copies);

/* ST_END for "(?i)", which only sets flags. */
static status parse_group(parser *p, int *copies)
{
    unsigned outer_flags = p->flags;
    bool has_body = true;
    if (slice_take(&p->rest, "?") && !take_group_options(p, &has_body))
        return error_set(p->err, ST_USAGE, "Go does not have this kind of (? group");
    if (!has_body)
        return ST_END;
    if (++p->depth > DEEPEST_GROUP)
        return error_set(p->err, ST_USAGE, "groups are nested more than %d deep", DEEPEST_GROUP);
    status st = parse_alternatives(p, copies);
    p->depth--;
    p->flags = outer_flags;
    return st == ST_OK && !slice_take(&p->rest, ")") ? error_set(p->err, ST_USAGE, "a ( is not closed") : st;
}

/* ST_END for text that adds nothing to the program. */
static status parse_operand(parser *p, int *copies)
{
    if (slice_take(&p->rest, p->is_quoting ? "\\E" : "\\Q")) {
        p->is_quoting = !p->is_quoting;
        return ST_END;
    }
    if (!p->is_quoting && slice_take(&p->rest, "("))
        return parse_group(p, copies);
    return !p->is_quoting && take_assertion(p) ? ST_OK : emit_character(p);
}

static status parse_sequence(parser *p, int *most_copies)
{
    size_t operand = NOT_FOUND;
    int copies = 1;
    bool follows_repetition = false;
    status st = ST_OK;
    while (st == ST_OK && p->rest.len && (p->is_quoting || (p->rest.ptr[0] != '|' && p->rest.ptr[0] != ')'))) {
        int least = 0;
        int most = 0;
        bool is_repetition = !p->is_quoting && take_repetition(&p->rest, &least, &most);
        if (is_repetition && (operand == NOT_FOUND || follows_repetition))
            return error_set(p->err, ST_USAGE, "a *, +, ? or {count} has nothing to repeat");
        follows_repetition = is_repetition;

        size_t start = p->program->steps.count;
        int inner_copies = 1;
        st = is_repetition ? repeat(p, operand, least, most, &copies) : parse_operand(p, &inner_copies);
        if (!is_repetition && st == ST_OK) {
            operand = start;
            copies = inner_copies;
        }
        *most_copies = MAX_OF(*most_copies, copies);
        if (p->program->steps.count > MOST_STEPS || p->program->ranges.count > MOST_RANGES)
            return error_set(p->err, ST_LIMIT, "the pattern is too large");
        st = st == ST_END ? ST_OK : st;
    }
    return st;
}

static status parse_alternatives(parser *p, int *copies)
{
    size_t start = p->program->steps.count;
    status st = parse_sequence(p, copies);
    while (st == ST_OK && slice_take(&p->rest, "|")) {
        insert_bypass(p, start, 1);
        size_t jump = p->program->steps.count;
        if (jump > MOST_STEPS)
            return error_set(p->err, ST_LIMIT, "the pattern is too large");
        emit(p, OP_FORK, 0, 0);
        st = parse_sequence(p, copies);
        int32_t distance = (int32_t)(p->program->steps.count - jump);
        p->program->steps.items[jump] = (regexp_step){OP_FORK, distance, distance};
    }
    return st;
}

status regexp_parse(slice pattern, unsigned flags, regexp_program *out, error *err)
{
    if (!utf8_is_valid(pattern))
        return error_set(err, ST_USAGE, "the pattern is not UTF-8");
    parser p = {.rest = pattern, .flags = flags, .program = out, .err = err};
    int copies = 1;
    status st = parse_alternatives(&p, &copies);
    emit(&p, OP_MATCH, 0, 0);
    return st == ST_OK && p.rest.len ? error_set(err, ST_USAGE, "a ) has no (") : st;
}
