/*
 * Where the renderer sends its text. One writer builds the text of one release. Another builds nothing, enters
 * every release's branches, and tallies the bytes that the text would take in a job's JSON.
 */
#pragma once

#include "formats/base/moment.h"
#include "formats/schema/go_json.h"
#include "formats/schema/table_info.h"

typedef struct {
    buf *text; /* NULL to tally */
    dialect br;
    moment (*to_local)(moment utc); /* for the defaults of TIMESTAMP columns; NULL for UTC */
    tally *size;
    condition when;
} sql_writer;

typedef struct {
    condition outer;
    bool open;
} sql_branch;

static inline sql_branch sql_enter(sql_writer *w, dialect has, dialect lacks)
{
    condition inner = condition_and(w->when, (condition){.br_has = has, .br_lacks = lacks});
    sql_branch branch = {w->when, w->text ? condition_holds(inner, w->br, 0) : !(inner.br_has & inner.br_lacks)};
    if (branch.open)
        w->when = inner;
    return branch;
}

/* The statement that follows is for releases with all of `has` and none of `lacks`. Do not jump out of it. */
#define WHERE(w, has, lacks) WHERE_NAMED(BRANCH_NAME(__LINE__), w, has, lacks)
#define WHERE_NAMED(name, w, has, lacks) \
    for (sql_branch name = sql_enter(w, has, lacks); name.open; name.open = false, (w)->when = name.outer)
#define BRANCH_NAME(line) BRANCH_NAME_OF(line)
#define BRANCH_NAME_OF(line) branch_##line
#define WHERE_BR(w, behaviour) WHERE(w, DOES(behaviour), 0)
#define UNLESS_BR(w, behaviour) WHERE(w, 0, DOES(behaviour))

/* Our own words, in which JSON escapes nothing. */
static inline void sql_put(sql_writer *w, const char *words)
{
    if (w->text)
        buf_put_text(w->text, words);
    else if (w->size)
        tally_add(w->size, w->when, (int64_t)strlen(words));
}

static inline void sql_put_newline(sql_writer *w)
{
    if (w->text)
        buf_put_byte(w->text, '\n');
    else
        sql_put(w, "\\n");
}

/* Any text, as it is. */
void sql_put_raw(sql_writer *w, slice text);

/* With NUL, CR, LF and ' escaped as in an SQL string; the second also doubles backslashes, as that release does. */
void sql_put_keeping_backslashes(sql_writer *w, slice text);
void sql_put_escaped(sql_writer *w, slice text);

/* Between two of `quote`, which is doubled inside. */
void sql_put_quoted(sql_writer *w, char quote, slice text);

void sql_put_digits(sql_writer *w, bool negative, uint64_t magnitude);
void sql_put_names(sql_writer *w, name_list names);

/* The rest put our own words around a value. */

static inline void sql_put_text(sql_writer *w, const char *before, slice text, const char *after)
{
    sql_put(w, before);
    sql_put_raw(w, text);
    sql_put(w, after);
}

static inline void sql_put_name(sql_writer *w, const char *before, sql_name name, const char *after)
{
    sql_put(w, before);
    sql_put_quoted(w, '`', name.original);
    sql_put(w, after);
}

static inline void sql_put_signed(sql_writer *w, const char *before, int64_t number, const char *after)
{
    sql_put(w, before);
    sql_put_digits(w, number < 0, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
    sql_put(w, after);
}

static inline void sql_put_unsigned(sql_writer *w, const char *before, uint64_t number, const char *after)
{
    sql_put(w, before);
    sql_put_digits(w, false, number);
    sql_put(w, after);
}

/* Nothing for an empty comment. */
static inline void sql_put_comment(sql_writer *w, const char *before, slice comment)
{
    if (!comment.len)
        return;
    sql_put(w, before);
    sql_put(w, "'");
    sql_put_escaped(w, comment);
    sql_put(w, "'");
}

/* The word that a stored code stands for. */
#define WORD_FOR(words, code, otherwise) \
    ((uint64_t)(code) < COUNT_OF(words) && (words)[code] ? (words)[code] : (otherwise))
