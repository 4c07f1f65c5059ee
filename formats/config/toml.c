#include "formats/base/hash_index.h"
#include "formats/base/utf8.h"
#include "formats/base/vec.h"
#include "formats/config/toml_parser.h"

typedef struct {
    toml_cursor t;
    VEC(toml_value *) members; /* of every table, so that a table of many keys is not searched key by key */
    hash_index member_index;
} parser;

static uint64_t member_hash(const toml_value *table, slice key)
{
    return hash_pair((uintptr_t)table, slice_hash(key));
}

static toml_value *find_member(const parser *p, const toml_value *table, slice key)
{
    uint32_t row = 0;
    for (hash_probe probe = hash_probe_for(member_hash(table, key)); hash_index_next(&p->member_index, &probe, &row);) {
        toml_value *member = p->members.items[row];
        if (member->parent == table && slice_equal(member->key, key))
            return member;
    }
    return NULL;
}

/* The new value is an implied table until the caller says otherwise. */
static toml_value *append(parser *p, toml_value *container, slice key)
{
    toml_value *value = ARENA_NEW(p->t.memory, toml_value);
    *value = (toml_value){.line = p->t.line, .key = key, .text = SLICE(""), .parent = container};
    *(container->last ? &container->last->next : &container->first) = value;
    container->last = value;
    if (container->kind == TOML_TABLE) {
        hash_index_add(&p->member_index, member_hash(container, key), (uint32_t)p->members.count);
        *vec_push(&p->members) = value;
    }
    return value;
}

static bool check_depth(parser *p, size_t depth)
{
    if (depth <= TOML_DEEPEST_NESTING)
        return true;
    p->t.st =
        error_set(p->t.err, ST_LIMIT, "line %u: nested deeper than the limit of %d", p->t.line, TOML_DEEPEST_NESTING);
    return false;
}

static bool skip_comment(toml_cursor *t)
{
    toml_skip_blanks(t);
    if (!slice_starts_with(t->rest, "#"))
        return true;
    while (t->rest.len && !toml_is_control(t->rest.ptr[0]))
        t->rest = slice_from(t->rest, 1);
    return !t->rest.len || t->rest.ptr[0] == '\n' || slice_starts_with(t->rest, "\r\n") ||
           toml_fail(t, "a comment holds a control character");
}

static bool skip_empty_lines(toml_cursor *t)
{
    while (skip_comment(t))
        if (!toml_take_line_end(t))
            return true;
    return false;
}

static bool expect(toml_cursor *t, const char *mark, const char *cause)
{
    return slice_take(&t->rest, mark) || toml_fail(t, cause);
}

static bool take_key_part(toml_cursor *t, slice *key)
{
    toml_skip_blanks(t);
    size_t length = 0;
    for (char c = 0; length < t->rest.len; length++)
        if (c = t->rest.ptr[length], !ascii_is_letter(c) && !ascii_is_digit(c) && c != '-' && c != '_')
            break;
    if (length) {
        *key = (slice){arena_copy(t->memory, slice_head(t->rest, length)), length};
        t->rest = slice_from(t->rest, length);
    } else if (!slice_starts_with(t->rest, "\"") && !slice_starts_with(t->rest, "'")) {
        return toml_fail(t, "a key is expected");
    } else if (!toml_take_string(t, false, key)) {
        return false;
    }
    toml_skip_blanks(t);
    return true;
}

/* A header may pass through any table but an inline one; a dotted key only through those that such keys made. */
static toml_value *enter(parser *p, toml_value *table, slice key, bool is_header)
{
    toml_value *inner = find_member(p, table, key);
    if (!inner)
        inner = append(p, table, key);
    if (is_header && inner->kind == TOML_ARRAY && inner->origin == TOML_BY_HEADER)
        return inner->last;
    if (inner->kind != TOML_TABLE || inner->origin == TOML_INLINE || (!is_header && inner->origin == TOML_BY_HEADER)) {
        toml_fail(&p->t, "the key adds to a value that is already complete");
        return NULL;
    }
    if (!is_header)
        inner->origin = TOML_BY_DOTTED_KEY;
    return inner;
}

/* Reads a dotted key, and moves *table to the table that holds its last part. */
static bool take_key(parser *p, toml_value **table, bool is_header, size_t *depth, slice *last)
{
    while (take_key_part(&p->t, last) && check_depth(p, ++*depth)) {
        if (!slice_take(&p->t.rest, "."))
            return true;
        *table = enter(p, *table, *last, is_header);
        if (!*table)
            break;
    }
    return false;
}

static bool take_value(parser *p, toml_value *value, size_t depth);

static bool take_pair(parser *p, toml_value *table, size_t depth)
{
    slice key = SLICE("");
    if (!take_key(p, &table, false, &depth, &key) || !expect(&p->t, "=", "= is expected after the key"))
        return false;
    if (find_member(p, table, key))
        return toml_fail(&p->t, "the key is defined twice");
    toml_skip_blanks(&p->t);
    return take_value(p, append(p, table, key), depth);
}

static bool take_array(parser *p, toml_value *array, size_t depth)
{
    array->kind = TOML_ARRAY;
    while (skip_empty_lines(&p->t) && check_depth(p, depth)) {
        if (slice_take(&p->t.rest, "]"))
            return true;
        if (!take_value(p, append(p, array, SLICE("")), depth + 1) || !skip_empty_lines(&p->t))
            break;
        if (!slice_take(&p->t.rest, ","))
            return expect(&p->t, "]", "a comma or ] is expected in the array");
    }
    return false;
}

static bool take_inline_table(parser *p, toml_value *table, size_t depth)
{
    toml_skip_blanks(&p->t);
    if (slice_take(&p->t.rest, "}"))
        return true;
    do {
        if (!take_pair(p, table, depth))
            return false;
        toml_skip_blanks(&p->t);
    } while (slice_take(&p->t.rest, ","));
    return expect(&p->t, "}", "a comma or } is expected in the inline table");
}

static bool take_value(parser *p, toml_value *value, size_t depth)
{
    value->origin = TOML_INLINE;
    if (slice_take(&p->t.rest, "["))
        return take_array(p, value, depth);
    if (slice_take(&p->t.rest, "{"))
        return take_inline_table(p, value, depth);
    return toml_take_scalar(&p->t, value);
}

/* Moves *table from the root to the table that the header opens. */
static bool take_header(parser *p, toml_value **table, size_t *depth)
{
    bool is_array = slice_take(&p->t.rest, "[");
    slice key = SLICE("");
    if (!take_key(p, table, true, depth, &key) || !expect(&p->t, is_array ? "]]" : "]", "the header is not closed"))
        return false;
    toml_value *named = find_member(p, *table, key);
    if (!named) {
        named = append(p, *table, key);
        named->kind = is_array ? TOML_ARRAY : TOML_TABLE;
    } else if (is_array ? named->kind != TOML_ARRAY || named->origin != TOML_BY_HEADER
                        : named->origin != TOML_IMPLIED) {
        return toml_fail(&p->t, "the table is defined twice");
    }
    named->origin = TOML_BY_HEADER;
    *table = is_array ? append(p, named, SLICE("")) : named;
    (*table)->line = p->t.line;
    return true;
}

static void check_encoding(toml_cursor *t)
{
    slice rest = t->rest, line;
    for (uint32_t number = 1; t->st == ST_OK && slice_split(&rest, '\n', &line); number++)
        if (!utf8_is_valid(line))
            t->st = error_set(t->err, ST_CORRUPT, "line %u: the text is not UTF-8", number);
}

status toml_parse(slice text, arena *memory, const toml_value **root, error *err)
{
    slice_take(&text, "\xef\xbb\xbf");
    parser p = {.t = {.rest = text, .line = 1, .memory = memory, .err = err}};
    toml_value *top = ARENA_NEW(memory, toml_value), *table = top;
    *top = (toml_value){.line = 1, .key = SLICE(""), .text = SLICE("")};
    *root = top;

    check_encoding(&p.t);
    for (size_t depth = 0; p.t.st == ST_OK && skip_empty_lines(&p.t) && p.t.rest.len;) {
        bool is_header = slice_take(&p.t.rest, "[");
        if (is_header) {
            table = top;
            depth = 0;
        }
        if ((is_header ? take_header(&p, &table, &depth) : take_pair(&p, table, depth)) && skip_comment(&p.t) &&
            p.t.rest.len && !toml_take_line_end(&p.t))
            toml_fail(&p.t, "the line goes on after its value");
    }
    buf_free(&p.t.scratch);
    vec_free(&p.members);
    hash_index_free(&p.member_index);
    return p.t.st;
}

const toml_value *toml_find(const toml_value *table, const char *path)
{
    slice rest = slice_of(path), key;
    while (table && slice_split(&rest, '.', &key)) {
        table = table->kind == TOML_TABLE ? table->first : NULL;
        while (table && !slice_equal(table->key, key))
            table = table->next;
    }
    return table;
}

const char *toml_kind_name(toml_kind kind)
{
    static const char *const names[] = {"a table", "an array",  "a string",      "an integer",
                                        "a float", "a boolean", "a date or time"};
    return names[kind];
}
