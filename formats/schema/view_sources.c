#include "formats/schema/view_sources.h"

enum { DEEPEST_TRACKED = 256 };

typedef struct {
    slice rest;
    arena *memory;
    size_t depth;
    bool table_may_follow;
    bool after_for; /* as in USE INDEX FOR ORDER BY, which ends no clause */
    /* By depth of parentheses. FROM in EXTRACT(... FROM ...) or TRIM has no SELECT at its depth. */
    struct {
        bool has_select, in_from;
    } levels[DEEPEST_TRACKED];
} view_scanner;

/* Removes a quoted word or string, and returns its text with doubled quotes made single. */
static slice take_quoted(view_scanner *s)
{
    char quote = s->rest.ptr[0];
    size_t end = 1;
    while (end < s->rest.len && (s->rest.ptr[end] != quote || (end + 1 < s->rest.len && s->rest.ptr[end + 1] == quote)))
        end += s->rest.ptr[end] == quote || (quote != '`' && s->rest.ptr[end] == '\\') ? 2 : 1;
    slice inside = slice_from(slice_head(s->rest, end), 1);
    s->rest = slice_from(s->rest, end + 1);

    char *text = arena_take(s->memory, inside.len);
    size_t length = 0;
    for (size_t i = 0; i < inside.len; i += inside.ptr[i] == quote ? 2 : 1)
        text[length++] = inside.ptr[i];
    return (slice){text, length};
}

static void take_name(view_scanner *s, view_source_handler *handle, void *context)
{
    slice db = take_quoted(s);
    if (s->table_may_follow && slice_starts_with(s->rest, ".`")) {
        s->rest = slice_from(s->rest, 1);
        handle(context, db, take_quoted(s));
    }
    s->table_may_follow = false;
}

static void take_keyword(view_scanner *s)
{
    static const char *const after_from[] = {"WHERE", "GROUP", "HAVING", "WINDOW",   "ORDER",
                                             "LIMIT", "UNION", "EXCEPT", "INTERSECT"};
    size_t length = 0;
    while (length < s->rest.len && (ascii_is_letter(s->rest.ptr[length]) || s->rest.ptr[length] == '_'))
        length++;
    slice word = slice_head(s->rest, length);
    s->rest = slice_from(s->rest, length);

    __typeof__(s->levels[0]) *level = &s->levels[s->depth % DEEPEST_TRACKED];
    bool opens_from = level->has_select && slice_is_nocase(word, "FROM");
    s->table_may_follow = opens_from || slice_is_nocase(word, "JOIN") || slice_is_nocase(word, "STRAIGHT_JOIN");
    if (slice_is_nocase(word, "SELECT")) {
        level->has_select = true;
        level->in_from = false;
    }
    level->in_from |= opens_from;
    s->table_may_follow &= level->in_from;
    for (size_t i = 0; i < COUNT_OF(after_from) && !s->after_for; i++)
        level->in_from &= !slice_is_nocase(word, after_from[i]);
    s->after_for = slice_is_nocase(word, "FOR");
}

static void take_punctuation(view_scanner *s)
{
    char mark = s->rest.ptr[0];
    s->rest = slice_from(s->rest, 1);
    if (mark == '(') {
        s->depth++;
        s->levels[s->depth % DEEPEST_TRACKED].has_select = false;
        s->levels[s->depth % DEEPEST_TRACKED].in_from = s->table_may_follow;
    } else if (mark == ')' && s->depth) {
        s->depth--;
    }
    if (mark != '(' && !ascii_is_space(mark))
        s->table_may_follow = mark == ',' && s->levels[s->depth % DEEPEST_TRACKED].in_from;
}

void view_sources_find(slice select, arena *memory, view_source_handler *handle, void *context)
{
    view_scanner s = {.rest = select, .memory = memory};
    while (s.rest.len) {
        char first = s.rest.ptr[0];
        if (first == '`')
            take_name(&s, handle, context);
        else if (first == '\'' || first == '"')
            take_quoted(&s);
        else if (ascii_is_letter(first))
            take_keyword(&s);
        else
            take_punctuation(&s);
    }
}
