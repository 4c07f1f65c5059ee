/*
 * The client's XML and HTML, read tag by tag, since -H puts a whole result on one line:
 *
 *     <resultset statement=".."><row><field name="ID">7</field><field name="END" xsi:nil="true" /></row></resultset>
 *     <TABLE BORDER=1><TR><TH>ID</TH></TR><TR><TD>7</TD></TR></TABLE>
 */
#include "formats/base/utf8.h"
#include "formats/text/rows_reader.h"

typedef struct {
    slice name;       /* with the slash of a closing tag */
    slice attributes; /* both valid until the next peek */
    size_t start, next;
} tag;

static size_t find_ahead(rows_reader *r, size_t offset, char byte)
{
    for (slice window; (window = rows_peek(r, offset + 1)).len > offset; offset = window.len) {
        size_t at = slice_find_byte(slice_from(window, offset), byte);
        if (at != NOT_FOUND)
            return offset + at;
    }
    return NOT_FOUND;
}

static bool peek_tag(rows_reader *r, size_t offset, tag *t)
{
    t->start = find_ahead(r, offset, '<');
    size_t close = t->start == NOT_FOUND ? NOT_FOUND : find_ahead(r, t->start, '>');
    if (close == NOT_FOUND)
        return false;
    slice inside = slice_from(slice_head(rows_peek(r, 0), close), t->start + 1);
    size_t length = 0;
    while (length < inside.len && !ascii_is_space(inside.ptr[length]) && (!length || inside.ptr[length] != '/'))
        length++;
    t->name = slice_head(inside, length);
    t->attributes = slice_from(inside, length);
    t->next = close + 1;
    return true;
}

static bool tag_is(const tag *t, const char *xml_name, const char *html_name)
{
    return slice_is_nocase(t->name, xml_name) || slice_is_nocase(t->name, html_name);
}

static bool take_character_reference(slice *text, buf *out)
{
    slice rest = *text;
    uint32_t base = slice_take(&rest, "&#x") ? 16 : 10, code = 0;
    if (base == 10 && !slice_take(&rest, "&#"))
        return false;
    for (; rest.len && ascii_hex_value(rest.ptr[0]) >= 0 && code <= 0x10ffff; rest = slice_from(rest, 1))
        code = code * base + (uint32_t)ascii_hex_value(rest.ptr[0]);
    if (!slice_take(&rest, ";") || code > 0x10ffff)
        return false;
    utf8_put(out, code);
    *text = rest;
    return true;
}

static void take_entity(slice *text, buf *out)
{
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;", "&nbsp;", "&"};
    if (take_character_reference(text, out))
        return;
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        if (slice_take(text, entities[i])) {
            buf_put_byte(out, "<>&\"' &"[i]);
            return;
        }
}

static void put_decoded(buf *out, slice text)
{
    for (size_t at = 0; (at = slice_find_byte(text, '&')) != NOT_FOUND;) {
        buf_put(out, slice_head(text, at));
        text = slice_from(text, at);
        take_entity(&text, out);
    }
    buf_put(out, text);
}

static slice attribute(const tag *t, const char *name_and_equals)
{
    slice rest = slice_from(t->attributes, slice_find(t->attributes, name_and_equals));
    rest = slice_from(rest, strlen(name_and_equals));
    return rest.len ? slice_head(slice_from(rest, 1), slice_find_byte(slice_from(rest, 1), rest.ptr[0])) : rest;
}

typedef struct {
    buf text;
    cell_list names; /* XML only */
    bool has_begun;
} markup;

static slice keep_text(rows_reader *r, markup *m)
{
    slice kept = {arena_copy(&r->cell_memory, buf_slice(&m->text)), m->text.len};
    m->text.len = 0;
    return kept;
}

/* Reads the cell that *t opens, and leaves *t at its closing tag. Formatting inside it is dropped. */
static bool read_cell(rows_reader *r, markup *m, tag *t)
{
    if (slice_is(t->name, "field") && m->names.count < ROWS_MOST_COLUMNS) {
        put_decoded(&m->text, attribute(t, "name="));
        m->names.items[m->names.count++] = keep_text(r, m);
    }
    if (slice_ends_with(t->attributes, "/"))
        return rows_add_cell(r, slice_contains(t->attributes, "nil") ? SLICE("NULL") : SLICE(""));
    do {
        size_t start = t->next;
        if (!peek_tag(r, start, t))
            return false;
        put_decoded(&m->text, slice_from(slice_head(rows_peek(r, 0), t->start), start));
        if (slice_is_nocase(t->name, "br"))
            buf_put_byte(&m->text, '\n');
    } while (!tag_is(t, "/field", "/td") && !slice_is_nocase(t->name, "/th"));
    return rows_add_cell(r, keep_text(r, m));
}

/* The first row of HTML is the header; that of XML also names its fields. */
static void deliver_row(rows_reader *r, markup *m, size_t length)
{
    if (!m->has_begun) {
        cell_list values = r->cells;
        if (m->names.count)
            r->cells = m->names;
        rows_begin(r);
        r->cells = values;
        m->has_begun = true;
        if (!m->names.count)
            return;
    }
    if (r->cells.count == r->head.column_count)
        rows_deliver(r, length);
    else
        rows_note_flaw(r, FLAW_DAMAGED, "a row has other cells than the header");
}

static void read_table(rows_reader *r)
{
    markup m = {0};
    tag t;
    bool is_closed = false;
    for (size_t offset = 0; !is_closed && peek_tag(r, offset, &t);) {
        offset = t.next;
        if (tag_is(&t, "field", "td") || slice_is_nocase(t.name, "th")) {
            if (!read_cell(r, &m, &t))
                break;
            offset = t.next;
        } else if (tag_is(&t, "row", "tr")) {
            if (m.has_begun && session_is_elision(slice_head(rows_peek(r, 0), t.start)))
                rows_note_flaw(r, FLAW_ELIDED, "rows are left out");
            rows_consume(r, t.start);
            offset -= t.start;
            r->cells.count = m.names.count = 0;
        } else if (tag_is(&t, "/row", "/tr") || (is_closed = tag_is(&t, "/resultset", "/table"))) {
            if (!is_closed && r->cells.count)
                deliver_row(r, &m, offset);
            rows_consume(r, offset);
            offset = r->cells.count = m.names.count = 0;
        }
    }
    if (!m.has_begun && is_closed) {
        r->cells.count = 0;
        rows_begin(r);
    }
    if (m.has_begun && !is_closed)
        rows_note_flaw(r, FLAW_CUT, "the closing tag is missing");
    if (m.has_begun || is_closed)
        rows_finish(r);
    if (!is_closed)
        rows_consume(r, rows_peek(r, 0).len);
    buf_free(&m.text);
}

bool rows_read_markup(rows_reader *r, slice start)
{
    /* Only the tag that quotes the statement is long, or runs over lines. */
    bool is_result_set = slice_starts_with(start, "<resultset");
    bool is_short_tag = slice_starts_with(start, "<") && slice_find_byte(start, '>') < slice_find_byte(start, '\n');
    if (!is_result_set && !is_short_tag)
        return false;
    tag t;
    if (!peek_tag(r, 0, &t)) {
        rows_consume(r, rows_peek(r, 0).len);
        return true;
    }
    bool opens_table = tag_is(&t, "resultset", "table");
    if (is_result_set) {
        r->statements.len = 0;
        put_decoded(&r->statements, attribute(&t, "statement="));
    }
    rows_consume(r, t.next);
    r->cells.count = 0;
    if (opens_table)
        read_table(r);
    return true;
}
