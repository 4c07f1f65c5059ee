#include "formats/history/job_query.h"

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_QUOTED_NAME, TOKEN_STRING, TOKEN_MARK } token_kind;

typedef struct {
    slice rest;
    token_kind kind;
    slice token; /* without its quotes */
    char quote;
    size_t depth; /* of brackets */
    query_summary summary;
    buf names[4]; /* database and table, for two names at once */
    void (*found)(void *context, const query_name *name);
    void *context;
} scanner;

static bool is_word_byte(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static void skip_space_and_comments(scanner *s)
{
    while (s->rest.len) {
        char c = s->rest.ptr[0];
        if (ascii_is_space(c)) {
            s->rest = slice_from(s->rest, 1);
        } else if (c == '/' && slice_take(&s->rest, "/*")) {
            s->rest = slice_from(s->rest, slice_find(s->rest, "*/"));
            s->summary.is_cut |= !slice_take(&s->rest, "*/");
        } else if (c == '#' || (c == '-' && slice_starts_with(s->rest, "-- "))) {
            s->rest = slice_from(s->rest, slice_find_byte(s->rest, '\n'));
        } else {
            return;
        }
    }
}

static bool is_escaped(slice text, size_t at)
{
    size_t start = at;
    while (start && text.ptr[start - 1] == '\\')
        start--;
    return (at - start) % 2;
}

static void take_quoted(scanner *s)
{
    slice inside = slice_from(s->rest, 1);
    s->quote = s->rest.ptr[0];
    for (size_t from = 0, at = 0; (at = slice_find_byte(slice_from(inside, from), s->quote)) != NOT_FOUND;) {
        at += from;
        if (s->quote != '`' && is_escaped(inside, at)) {
            from = at + 1;
        } else if (at + 1 < inside.len && inside.ptr[at + 1] == s->quote) {
            from = at + 2;
        } else {
            s->kind = s->quote == '\'' ? TOKEN_STRING : TOKEN_QUOTED_NAME;
            s->token = slice_head(inside, at);
            s->rest = slice_from(inside, at + 1);
            return;
        }
    }
    s->summary.is_cut = true;
    s->kind = TOKEN_END;
    s->rest = SLICE("");
}

static void advance(scanner *s)
{
    skip_space_and_comments(s);
    s->kind = TOKEN_END;
    if (!s->rest.len)
        return;
    char c = s->rest.ptr[0];
    if (c == '`' || c == '\'' || c == '"') {
        take_quoted(s);
        return;
    }
    size_t length = 1;
    s->kind = is_word_byte(c) ? TOKEN_WORD : TOKEN_MARK;
    while (s->kind == TOKEN_WORD && length < s->rest.len && is_word_byte(s->rest.ptr[length]))
        length++;
    s->token = slice_head(s->rest, length);
    s->rest = slice_from(s->rest, length);
    s->depth += c == '(';
    s->depth -= c == ')' && s->depth;
}

static bool is_at(const scanner *s, const char *text)
{
    return (s->kind == TOKEN_WORD || s->kind == TOKEN_MARK) && slice_is_nocase(s->token, text);
}

static bool accept(scanner *s, const char *text)
{
    bool matches = is_at(s, text);
    if (matches)
        advance(s);
    return matches;
}

static bool is_at_statement_end(const scanner *s)
{
    return s->kind == TOKEN_END || (s->kind == TOKEN_MARK && s->token.ptr[0] == ';');
}

static bool take_identifier(scanner *s, buf *storage, slice *out)
{
    if (s->kind != TOKEN_WORD && s->kind != TOKEN_QUOTED_NAME)
        return false;
    storage->len = 0;
    for (size_t i = 0; i < s->token.len; i++) {
        buf_put_byte(storage, s->token.ptr[i]);
        i += s->kind == TOKEN_QUOTED_NAME && s->token.ptr[i] == s->quote;
    }
    *out = buf_slice(storage);
    advance(s);
    return true;
}

/* `slot` is 0 or 1, for the first or second name of a pair. */
static bool take_name(scanner *s, size_t slot, query_role role, query_name *out)
{
    *out = (query_name){role, SLICE(""), SLICE("")};
    if (!take_identifier(s, &s->names[2 * slot], &out->name))
        return false;
    if (!accept(s, "."))
        return true;
    out->db = out->name;
    return take_identifier(s, &s->names[2 * slot + 1], &out->name);
}

static void scan_create(scanner *s)
{
    /* A view's ALGORITHM, DEFINER and SQL SECURITY come before its keyword. */
    while (!accept(s, "table") && !accept(s, "view") && !accept(s, "sequence")) {
        if (is_at_statement_end(s) || s->depth || is_at(s, "database") || is_at(s, "schema"))
            return;
        advance(s);
    }
    if (accept(s, "if") && !(accept(s, "not") && accept(s, "exists")))
        return;
    query_name created;
    if (take_name(s, 0, QUERY_CREATES, &created))
        s->found(s->context, &created);
}

static void report_pair(scanner *s, query_name *first, query_role first_role, query_role second_role)
{
    query_name second;
    first->role = first_role;
    if (take_name(s, 1, second_role, &second)) {
        s->found(s->context, first);
        s->found(s->context, &second);
    }
}

static void scan_rename(scanner *s)
{
    query_name from;
    do {
        if (take_name(s, 0, QUERY_RENAMES_FROM, &from) && accept(s, "to"))
            report_pair(s, &from, QUERY_RENAMES_FROM, QUERY_RENAMES_TO);
    } while (accept(s, ","));
}

static void scan_alter(scanner *s)
{
    query_name table;
    if (!take_name(s, 0, QUERY_RENAMES_FROM, &table))
        return;
    if (accept(s, "rename") && !is_at(s, "column") && !is_at(s, "index") && !is_at(s, "key")) {
        if (!accept(s, "to") && !accept(s, "as"))
            accept(s, "=");
        report_pair(s, &table, QUERY_RENAMES_FROM, QUERY_RENAMES_TO);
    } else if (accept(s, "exchange") && accept(s, "partition")) {
        advance(s);
        if (accept(s, "with") && accept(s, "table"))
            report_pair(s, &table, QUERY_EXCHANGES_PARTITION_OF, QUERY_EXCHANGES_WITH);
    }
}

/* Only quotes, comments, brackets and the semicolon matter in the rest of a statement, which may be megabytes. */
static void skip_statement(scanner *s)
{
    static const bool matters[256] = {['`'] = true, ['\''] = true, ['"'] = true, ['/'] = true, ['#'] = true,
                                      ['-'] = true, ['('] = true,  [')'] = true, [';'] = true};
    while (!is_at_statement_end(s)) {
        size_t plain = 0;
        while (plain < s->rest.len && !matters[(unsigned char)s->rest.ptr[plain]])
            plain++;
        s->rest = slice_from(s->rest, plain);
        advance(s);
    }
}

static void free_names(scanner *s)
{
    for (size_t i = 0; i < COUNT_OF(s->names); i++)
        buf_free(&s->names[i]);
}

query_summary job_query_scan(slice query, void (*found)(void *context, const query_name *name), void *context)
{
    scanner s = {.rest = query, .found = found, .context = context};
    for (advance(&s); s.kind != TOKEN_END; advance(&s)) {
        s.summary.statement_count += !is_at_statement_end(&s);
        if (accept(&s, "create"))
            scan_create(&s);
        else if (accept(&s, "rename") && (accept(&s, "table") || accept(&s, "tables")))
            scan_rename(&s);
        else if (accept(&s, "alter") && accept(&s, "table"))
            scan_alter(&s);
        skip_statement(&s);
    }
    s.summary.is_cut |= s.depth > 0;
    free_names(&s);
    return s.summary;
}

/* `words` are parted by spaces. */
static bool accept_any(scanner *s, const char *words)
{
    for (slice word, rest = slice_of(words); slice_split(&rest, ' ', &word);)
        if (s->kind == TOKEN_WORD && slice_equal_nocase(s->token, word)) {
            advance(s);
            return true;
        }
    return false;
}

static void skip_words(scanner *s, const char *words)
{
    while (accept_any(s, words))
        continue;
}

static void read_added_index(scanner *s, query_shape *shape)
{
    skip_words(s, "index key if not exists");
    shape->index_is_unnamed = is_at(s, "(") || is_at(s, "using");
    shape->adds_index = true;
    while (!is_at_statement_end(s))
        if (!s->depth && accept(s, ","))
            shape->adds_index &= accept_any(s, "algorithm lock");
        else
            advance(s);
}

query_shape job_query_shape(slice statement, arena *memory)
{
    query_shape shape = {0};
    scanner s = {.rest = statement};
    advance(&s);
    bool names_table = accept(&s, "truncate");
    bool creates = is_at(&s, "create");
    skip_words(&s, "alter create drop rename recover flashback unique ignore or replace");
    if (accept(&s, "index")) {
        while (!is_at_statement_end(&s) && !accept(&s, "on"))
            advance(&s);
        names_table = true;
        shape.adds_index = creates;
    }
    names_table |= accept_any(&s, "table view sequence");
    skip_words(&s, "if not exists");
    query_name table;
    if (names_table && take_name(&s, 0, QUERY_CREATES, &table)) {
        shape.db = table.db.len ? arena_copy(memory, table.db) : NULL;
        shape.table = arena_copy(memory, table.name);
        if (accept(&s, "add") && accept_any(&s, "index key unique"))
            read_added_index(&s, &shape);
    }
    free_names(&s);
    return shape;
}

uint64_t job_query_hash(slice query)
{
    query = slice_trim(query);
    if (slice_find_byte(query, '\r') == NOT_FOUND)
        return slice_hash(query);
    buf plain = {0};
    for (slice part; slice_split(&query, '\r', &part);)
        buf_put(&plain, part);
    uint64_t hash = slice_hash(buf_slice(&plain));
    buf_free(&plain);
    return hash;
}
