#include "formats/backup/table_filter.h"

#include "formats/base/memory.h"
#include "formats/base/utf8.h"
#include "formats/base/vec.h"
#include "formats/io/stream.h"
#include "formats/text/regexp.h"

enum { LONGEST_RULE_LINE = 64 * 1024 }; /* as Go's line scanner */

/* With neither member set, it is "*". */
typedef struct {
    const char *literal;
    regexp *pattern;
} name_matcher;

typedef struct {
    const char *text;
    name_matcher db, table;
    bool is_positive, is_used;
} filter_rule;

struct table_filter {
    VEC(filter_rule) rules;
    bool is_case_sensitive;
    arena memory;
    buf db_scratch, table_scratch;
    buf current_db; /* tables are mostly asked about database by database */
    VEC(size_t) rules_of_current_db;
    bool has_current_db;
};

table_filter *table_filter_new(bool is_case_sensitive)
{
    table_filter *f = NEW(table_filter);
    f->is_case_sensitive = is_case_sensitive;
    return f;
}

static slice comparable(const table_filter *f, slice name, buf *scratch)
{
    return f->is_case_sensitive ? name : utf8_lower(name, scratch);
}

static name_matcher literal_matcher(table_filter *f, slice name)
{
    return (name_matcher){.literal = arena_copy(&f->memory, comparable(f, name, &f->db_scratch))};
}

static status pattern_matcher(const table_filter *f, slice pattern, name_matcher *out, error *err)
{
    if (slice_is(pattern, "(?s)^.*$"))
        return ST_OK;
    return regexp_compile(pattern, f->is_case_sensitive ? 0 : REGEXP_IGNORE_CASE, &out->pattern, err);
}

static bool is_alphanumeric(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c);
}

static bool is_bare(char c)
{
    return is_alphanumeric(c) || c == '$' || c == '_' || (c & 0x80);
}

/*
 * The offset of the delimiter that closes text.ptr[0], or 0. A delimiter may be escaped: a slash by a backslash, a
 * quote by another. Where no plain one follows, BR closes at the last escaped one.
 */
static size_t find_closing(slice text)
{
    char delimiter = text.ptr[0];
    size_t fallback = 0;
    for (size_t i = 1; i < text.len; i++) {
        bool precedes_delimiter = i + 1 < text.len && text.ptr[i + 1] == delimiter;
        if (delimiter == '/' && text.ptr[i] == '\\') {
            fallback = precedes_delimiter ? i + 1 : fallback;
            i++;
        } else if (text.ptr[i] == delimiter && delimiter != '/' && precedes_delimiter) {
            fallback = i++;
        } else if (text.ptr[i] == delimiter) {
            return i;
        }
    }
    return fallback;
}

static status take_delimited(table_filter *f, slice *rest, name_matcher *out, error *err)
{
    char delimiter = rest->ptr[0];
    size_t closing = find_closing(*rest);
    if (closing < 2)
        return error_set(err, ST_USAGE, "a %c is not closed, or encloses nothing", delimiter);
    slice inside = {rest->ptr + 1, closing - 1};
    *rest = slice_from(*rest, closing + 1);
    if (delimiter == '/')
        return pattern_matcher(f, inside, out, err);

    buf name = {0};
    for (size_t i = 0; i < inside.len; i += inside.ptr[i] == delimiter ? 2 : 1)
        buf_put_byte(&name, inside.ptr[i]);
    *out = literal_matcher(f, buf_slice(&name));
    buf_free(&name);
    return ST_OK;
}

static status take_glob_class(slice *rest, buf *pattern, error *err)
{
    size_t end = 1;
    while (end < rest->len && rest->ptr[end] != ']') {
        bool is_escape = rest->ptr[end] == '\\';
        if (is_escape && end + 1 < rest->len && is_alphanumeric(rest->ptr[end + 1]))
            break;
        end += is_escape ? 2 : 1;
    }
    if (end == 1 || end >= rest->len || rest->ptr[end] != ']')
        return error_set(err, ST_USAGE, "a [ starts no well-formed class of characters");

    slice members = {rest->ptr + 1, end};
    buf_put_text(pattern, slice_take(&members, "!") ? "[^" : slice_starts_with(members, "^") ? "[\\" : "[");
    buf_put(pattern, members);
    *rest = slice_from(*rest, end + 1);
    return ST_OK;
}

/* As in BR, a $ stays unescaped in `pattern`: beside a wildcard it means the end of the name. */
static status take_glob_character(slice *rest, buf *literal, buf *pattern, error *err)
{
    bool is_escaped = slice_take(rest, "\\");
    if (!rest->len)
        return error_set(err, ST_USAGE, "a \\ ends the rule");
    char c = rest->ptr[0];
    if (is_escaped && is_alphanumeric(c))
        return error_set(err, ST_USAGE, "a \\ may not precede a letter or digit");
    if (!is_escaped && !is_bare(c))
        return error_set(err, ST_USAGE, "unexpected special character '%c': put a \\ before it, or backquote the name",
                         c);
    buf_put_text(pattern, is_escaped && !(c & 0x80) ? "\\" : "");
    buf_put_byte(pattern, c);
    buf_put_byte(literal, c);
    *rest = slice_from(*rest, 1);
    return ST_OK;
}

static status take_glob(table_filter *f, slice *rest, name_matcher *out, error *err)
{
    buf literal = {0};
    buf pattern = {0};
    bool is_literal = true;
    status st = ST_OK;
    buf_put_text(&pattern, "(?s)^");
    while (st == ST_OK && rest->len && rest->ptr[0] != '.') {
        char c = rest->ptr[0];
        is_literal &= c != '*' && c != '?' && c != '[';
        if (slice_take(rest, "*") || slice_take(rest, "?"))
            buf_put_text(&pattern, c == '*' ? ".*" : ".");
        else
            st = c == '[' ? take_glob_class(rest, &pattern, err) : take_glob_character(rest, &literal, &pattern, err);
    }
    buf_put_byte(&pattern, '$');
    if (st == ST_OK && is_literal)
        *out = literal_matcher(f, buf_slice(&literal));
    else if (st == ST_OK)
        st = pattern_matcher(f, buf_slice(&pattern), out, err);
    buf_free(&literal);
    buf_free(&pattern);
    return st;
}

static status take_matcher(table_filter *f, slice *rest, name_matcher *out, error *err)
{
    if (!rest->len)
        return error_set(err, ST_USAGE, "a name or pattern is missing");
    bool is_delimited = slice_find_byte(SLICE("/\"`"), rest->ptr[0]) != NOT_FOUND;
    return is_delimited ? take_delimited(f, rest, out, err) : take_glob(f, rest, out, err);
}

static slice trim_blanks(slice text)
{
    while (slice_take(&text, " ") || slice_take(&text, "\t"))
        continue;
    while (slice_ends_with(text, " ") || slice_ends_with(text, "\t"))
        text.len--;
    return text;
}

static status add_line(table_filter *f, slice line, error *err)
{
    slice rest = trim_blanks(line);
    if (!rest.len || rest.ptr[0] == '#')
        return ST_OK;
    if (rest.ptr[0] == '@')
        return error_set(err, ST_USAGE, "a file of rules may not name another");

    filter_rule rule = {.text = arena_copy(&f->memory, rest)};
    rule.is_positive = !slice_take(&rest, "!");
    status st = take_matcher(f, &rest, &rule.db, err);
    if (st == ST_OK && !slice_take(&rest, "."))
        st = error_set(err, ST_USAGE, "a rule has the form database.table");
    if (st == ST_OK)
        st = take_matcher(f, &rest, &rule.table, err);
    if (st == ST_OK && rest.len)
        st = error_set(err, ST_USAGE, "text follows the table's pattern");
    if (st != ST_OK) {
        regexp_free(rule.db.pattern);
        regexp_free(rule.table.pattern);
        return error_wrap(err, ST_USAGE, "filter rule '%.200s'", rule.text);
    }
    *vec_push(&f->rules) = rule;
    f->has_current_db = false;
    return ST_OK;
}

static status add_file(table_filter *f, const char *path, error *err)
{
    stream *file = NULL;
    status st = stream_open_file(path, &file, err);
    if (st != ST_OK)
        return error_wrap(err, ST_USAGE, "cannot open the filter file");

    slice line;
    size_t number = 0;
    while (st == ST_OK && (number++, st = stream_next_line(file, LONGEST_RULE_LINE, &line, err)) == ST_OK) {
        line.len -= slice_ends_with(line, "\n");
        line.len -= slice_ends_with(line, "\r");
        st = add_line(f, line, err);
    }
    stream_close(file);
    return st == ST_END ? ST_OK : error_wrap(err, ST_USAGE, "%s:%zu", path, number);
}

status table_filter_add(table_filter *f, const char *rule, error *err)
{
    slice text = trim_blanks(slice_of(rule));
    return slice_take(&text, "@") ? add_file(f, arena_copy(&f->memory, text), err) : add_line(f, text, err);
}

void table_filter_put_name(buf *out, const char *name)
{
    bool is_plain = true;
    for (const char *c = name; *c; c++)
        is_plain &= is_bare(*c);
    buf_put_text(out, is_plain ? "" : "`");
    for (const char *c = name; *c; c++)
        buf_put(out, *c == '`' ? SLICE("``") : (slice){c, 1});
    buf_put_text(out, is_plain ? "" : "`");
}

void table_filter_add_names(table_filter *f, const char *db, const char *table)
{
    filter_rule rule = {
        .text = arena_printf(&f->memory, "%s.%s", db, table ? table : "*"),
        .db = literal_matcher(f, slice_of(db)),
        .table = table ? literal_matcher(f, slice_of(table)) : (name_matcher){0},
        .is_positive = true,
    };
    *vec_push(&f->rules) = rule;
    f->has_current_db = false;
}

void table_filter_add_defaults(table_filter *f, release br)
{
    static const char *const everything_but_system[] = {"*.*",
                                                        "!__TiDB_BR_Temporary_*.*",
                                                        "!mysql.*",
                                                        "!sys.*",
                                                        "!INFORMATION_SCHEMA.*",
                                                        "!PERFORMANCE_SCHEMA.*",
                                                        "!METRICS_SCHEMA.*",
                                                        "!INSPECTION_SCHEMA.*"};
    static const char *const privilege_tables[] = {
        "user", "db", "tables_priv", "columns_priv", "global_priv", "global_grants", "default_roles", "role_edges"};
    error unused;
    for (size_t i = 0; i < COUNT_OF(everything_but_system); i++)
        add_line(f, slice_of(everything_but_system[i]), &unused);
    for (size_t i = 0; release_has(br, DEFAULT_FILTER_HAS_PRIVILEGES) && i < COUNT_OF(privilege_tables); i++)
        table_filter_add_names(f, "mysql", privilege_tables[i]);
    if (release_has(br, DEFAULT_FILTER_HAS_BINDINGS))
        table_filter_add_names(f, "mysql", "bind_info");
}

static bool matches(const name_matcher *matcher, slice name)
{
    if (matcher->pattern)
        return regexp_matches(matcher->pattern, name);
    return !matcher->literal || slice_is(name, matcher->literal);
}

static void enter_database(table_filter *f, slice db)
{
    if (f->has_current_db && slice_equal(db, buf_slice(&f->current_db)))
        return;
    f->has_current_db = true;
    f->current_db.len = f->rules_of_current_db.count = 0;
    buf_put(&f->current_db, db);
    slice name = comparable(f, db, &f->db_scratch);
    for (size_t i = f->rules.count; i--;)
        if (matches(&f->rules.items[i].db, name))
            *vec_push(&f->rules_of_current_db) = i;
}

static bool takes_every_table(const filter_rule *rule)
{
    return !rule->table.literal && !rule->table.pattern;
}

bool table_filter_selects_database(table_filter *f, slice db)
{
    enter_database(f, db);
    const filter_rule *deciding = NULL;
    FOR_EACH(index, f->rules_of_current_db) {
        filter_rule *rule = &f->rules.items[*index];
        if (!deciding && (rule->is_positive || takes_every_table(rule)))
            deciding = rule;
        rule->is_used |= takes_every_table(rule) && (deciding->is_positive || !rule->is_positive);
    }
    return deciding && deciding->is_positive;
}

bool table_filter_treats_tables_alike(table_filter *f, slice db)
{
    enter_database(f, db);
    FOR_EACH(index, f->rules_of_current_db)
        if (!takes_every_table(&f->rules.items[*index]))
            return false;
    return true;
}

bool table_filter_selects_table(table_filter *f, slice db, slice table)
{
    enter_database(f, db);
    slice name = comparable(f, table, &f->table_scratch);
    const filter_rule *deciding = NULL;
    FOR_EACH(index, f->rules_of_current_db) {
        filter_rule *rule = &f->rules.items[*index];
        if ((!deciding || !rule->is_used) && matches(&rule->table, name)) {
            deciding = deciding ? deciding : rule;
            rule->is_used |= deciding->is_positive || !rule->is_positive;
        }
    }
    return deciding && deciding->is_positive;
}

size_t table_filter_rule_count(const table_filter *f)
{
    return f->rules.count;
}

const char *table_filter_rule_text(const table_filter *f, size_t rule)
{
    return f->rules.items[rule].text;
}

bool table_filter_rule_is_idle(const table_filter *f, size_t rule)
{
    return !f->rules.items[rule].is_used;
}

void table_filter_free(table_filter *f)
{
    if (!f)
        return;
    FOR_EACH(rule, f->rules) {
        regexp_free(rule->db.pattern);
        regexp_free(rule->table.pattern);
    }
    vec_free(&f->rules);
    vec_free(&f->rules_of_current_db);
    buf_free(&f->db_scratch);
    buf_free(&f->table_scratch);
    buf_free(&f->current_db);
    arena_free(&f->memory);
    free(f);
}
