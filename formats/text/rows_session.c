/* The lines of a terminal session that surround results: prompts, statements, row counts. */
#include "formats/text/rows_reader.h"

enum { LONGEST_PROMPT = 100, LONGEST_STATEMENTS = 8192 };

slice session_unindent(slice line)
{
    line = slice_trim(line);
    while (slice_take(&line, ">"))
        line = slice_trim(line);
    return line;
}

bool session_is_elision(slice line)
{
    static const char *const words[] = {"omitted", "snip", "truncated", "more rows", "省略"};
    line = session_unindent(line);
    while (line.len && strchr("|[(<# \t", line.ptr[0]))
        line = slice_from(line, 1);
    if (slice_starts_with(line, "..") || slice_starts_with(line, "…") || slice_starts_with(line, "。。") ||
        slice_starts_with(line, "⋮") || slice_starts_with(line, ". . ."))
        return true;
    if (line.len > LONGEST_PROMPT || !line.len)
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (slice_is_nocase(slice_head(line, line.len - (strchr("])>", line.ptr[line.len - 1]) != NULL)), words[i]))
            return true;
    return false;
}

bool session_row_count(slice line, uint64_t *count)
{
    line = session_unindent(line);
    slice_take(&line, "(");
    if (!slice_to_u64(slice_take_digits(&line), count) || !slice_take(&line, " row"))
        return false;
    slice_take(&line, "s");
    return !line.len || line.ptr[0] == ')' || ascii_is_space(line.ptr[0]) || line.ptr[0] == '(';
}

static bool starts_with_word(slice text, const char *word)
{
    size_t length = strlen(word);
    return slice_starts_with_nocase(text, word) && (text.len == length || strchr(" ;\r\n", text.ptr[length]));
}

bool session_starts_query(slice text)
{
    return starts_with_word(text, "select") || starts_with_word(text, "show") ||
           slice_starts_with_nocase(text, "admin show ");
}

static bool starts_statement(slice text)
{
    static const char *const verbs[] = {"use",   "set",  "desc", "table", "exit",   "quit",
                                        "alter", "drop", "tee",  "notee", "create", "source"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (starts_with_word(text, verbs[i]))
            return true;
    return session_starts_query(text);
}

/* The offset of the first of `marks` that can end a prompt, or NOT_FOUND. */
static size_t find_prompt_mark(slice line, const char *marks)
{
    for (size_t i = 0; i < MIN_OF(line.len, LONGEST_PROMPT) && !strchr("\t|,\"'<", line.ptr[i]); i++)
        if (strchr(marks, line.ptr[i]))
            return i;
    return NOT_FOUND;
}

/* "mysql> ", "MySQL [test]> ", "root@host : (none) 17:36:17>". */
static bool split_sql_prompt(slice line, slice *prompt, slice *typed)
{
    size_t mark = find_prompt_mark(line, ">");
    if (mark == NOT_FOUND || mark == 0 || line.ptr[mark - 1] == '-')
        return false;
    *prompt = slice_head(line, mark);
    *typed = slice_trim(slice_from(line, mark + 1));
    return starts_statement(*typed) || slice_starts_with_nocase(line, "mysql") || line.ptr[mark - 1] == ']' ||
           slice_is_nocase(*prompt, "tidb");
}

/* "$ ", "[root@host ~]# ", "user@host:~$ ". */
static bool split_shell_prompt(slice line, slice *typed)
{
    size_t mark = find_prompt_mark(line, "$#%");
    if (mark == NOT_FOUND || (mark + 1 < line.len && line.ptr[mark + 1] != ' '))
        return false;
    *typed = slice_trim(slice_from(line, mark + 1));
    if (mark == 0)
        return line.ptr[0] == '$' || slice_starts_with(*typed, "mysql ") || slice_starts_with(*typed, "curl ");
    return slice_find_byte(slice_head(line, mark), '@') < mark - 1;
}

/* mysql -v prints each statement between two of these. */
static bool is_echo_rule(slice line)
{
    return slice_is(line, "--------------");
}

bool session_ends_result(slice line)
{
    slice prompt, typed;
    uint64_t count = 0;
    line = session_unindent(line);
    return session_row_count(line, &count) || split_sql_prompt(line, &prompt, &typed) ||
           split_shell_prompt(line, &typed) || is_echo_rule(line) || slice_is(line, "Bye") ||
           slice_starts_with(line, "```") || slice_starts_with(line, "Empty set") ||
           (slice_take(&line, "ERROR ") && slice_take_digits(&line).len);
}

static void replace(buf *b, slice text)
{
    b->len = 0;
    buf_put(b, slice_head(text, LONGEST_STATEMENTS));
}

static void append_line(buf *b, slice text)
{
    if (b->len + text.len < LONGEST_STATEMENTS) {
        buf_put_byte(b, ' ');
        buf_put(b, text);
    }
}

static void note_database_in_prompt(rows_reader *r, slice prompt)
{
    size_t open = slice_find_last_byte(prompt, '[');
    if (open == NOT_FOUND || !slice_ends_with(prompt, "]"))
        return;
    slice name = slice_from(slice_head(prompt, prompt.len - 1), open + 1);
    replace(&r->database, slice_is(name, "(none)") ? SLICE("") : name);
}

/* The argument of mysql -e, without its quotes. */
static slice statements_in_command(slice command)
{
    size_t flag = MIN_OF(slice_find(command, "e \""), slice_find(command, "e '"));
    flag = MIN_OF(flag, MIN_OF(slice_find(command, "e\""), slice_find(command, "e'")));
    flag = MIN_OF(flag, slice_find(command, "--execute="));
    slice rest = slice_from(command, flag);
    rest = slice_from(rest, MIN_OF(slice_find_byte(rest, '"'), slice_find_byte(rest, '\'')));
    if (!rest.len)
        return rest;
    char quote = rest.ptr[0];
    rest = slice_from(rest, 1);
    return slice_head(rest, slice_find_byte(rest, quote));
}

static void read_echoed_statement(rows_reader *r)
{
    peeked_line line;
    r->statements.len = 0;
    for (bool is_first = true; rows_peek_line(r, 0, &line); is_first = false) {
        slice text = session_unindent(line.text);
        if (is_first && !starts_statement(text) && !slice_starts_with(text, "/*"))
            return;
        bool is_last = is_echo_rule(text);
        if (!is_last)
            append_line(&r->statements, text);
        rows_consume(r, line.next);
        if (is_last)
            return;
    }
}

/* Moves the first statement that gives rows into *query, and obeys each USE before it. */
static void take_query(rows_reader *r, slice *rest, slice *query)
{
    while (slice_split(rest, ';', query)) {
        *query = slice_trim(*query);
        if (starts_with_word(*query, "use")) {
            slice name = slice_trim(slice_from(*query, strlen("use")));
            bool is_quoted = slice_take(&name, "`");
            replace(&r->database, slice_head(name, is_quoted ? slice_find_byte(name, '`') : name.len));
        } else if (query->len && !starts_with_word(*query, "set")) {
            return;
        }
    }
    *query = SLICE("");
}

slice session_take_statement(rows_reader *r)
{
    slice rest = buf_slice(&r->statements), query;
    take_query(r, &rest, &query);
    query = (slice){arena_copy(&r->head_memory, query), query.len};
    if (rest.len)
        memmove(r->statements.ptr, rest.ptr, rest.len);
    r->statements.len = rest.len;
    return query;
}

static void replace_statements(rows_reader *r, slice text)
{
    slice unanswered = buf_slice(&r->statements), query;
    take_query(r, &unanswered, &query);
    replace(&r->statements, text);
}

bool session_read_statement(rows_reader *r, slice line)
{
    slice prompt, typed;
    line = session_unindent(line);
    bool is_echo = is_echo_rule(line);
    if (split_sql_prompt(line, &prompt, &typed)) {
        replace_statements(r, typed);
        note_database_in_prompt(r, prompt);
    } else if (split_shell_prompt(line, &typed) || starts_with_word(typed = line, "curl")) {
        replace(&r->command, typed);
        replace(&r->statements, statements_in_command(typed));
        r->database.len = 0;
    } else if (slice_take(&line, "->")) {
        append_line(&r->statements, slice_trim(line));
    } else if (is_echo || session_starts_query(line)) {
        replace_statements(r, is_echo ? SLICE("") : line);
    } else {
        return false;
    }
    peeked_line whole;
    rows_peek_line(r, 0, &whole);
    rows_consume(r, whole.next);
    if (is_echo)
        read_echoed_statement(r);
    return true;
}
