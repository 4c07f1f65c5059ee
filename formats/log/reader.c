#include "formats/log/reader.h"

#include "formats/log/repair.h"

enum {
    NARROWEST_TERMINAL = 60,
    LONGEST_LOOSE = 64 << 10,
    NEAR = 1024,
};

/* Where a line of console output that is wanted begins. A pattern such as "[code" is only ever the middle of one. */
static size_t find_console_line(const log_reader *reader, slice text)
{
    size_t offset;
    const log_pattern *pattern = log_matcher_find_loose(reader->sieve.matcher, text, &offset);
    return pattern && ascii_is_letter(text.ptr[offset]) ? offset : NOT_FOUND;
}

static bool is_wanted_loose(const log_reader *reader, slice text)
{
    size_t offset;
    return text.len && log_matcher_find_loose(reader->sieve.matcher, text, &offset);
}

static size_t find_json(slice text)
{
    size_t start = slice_find(text, "{\"");
    return start != NOT_FOUND && slice_contains(slice_from(text, start), "\"level\":") ? start : NOT_FOUND;
}

static size_t find_old_record(slice text)
{
    enum { SLASH_AT = 4 };
    size_t slash = slice_find_byte(text, '/');
    log_entry entry;
    if (slash == NOT_FOUND || slash < SLASH_AT)
        return NOT_FOUND;
    return log_parse_old(slice_from(text, slash - SLASH_AT), &entry) ? slash - SLASH_AT : NOT_FOUND;
}

typedef bool entry_parser(slice text, log_entry *out);

/* The offset of the first record, or NOT_FOUND. */
static size_t find_record(slice text, entry_parser **parse)
{
    size_t start = log_find_time(text);
    start = MIN_OF(start, log_find_headless(slice_head(text, start)));
    *parse = log_parse_text;
    size_t json = find_json(slice_head(text, start));
    if (json != NOT_FOUND) {
        start = json;
        *parse = log_parse_json;
    }
    size_t old = find_old_record(slice_head(text, start));
    if (old != NOT_FOUND) {
        start = old;
        *parse = log_parse_old;
    }
    return start;
}

/* Less the marks of a quotation in mail or Markdown. */
static slice without_quote_marks(slice line)
{
    while (slice_take(&line, "> "))
        continue;
    return line;
}

static bool starts_something_else(const log_reader *reader, slice line)
{
    static const char *const openings[] = {"$ ", "# ", "```", "...", "mysql>", "MySQL [", "+--", "{\"level\":"};
    slice text = slice_trim(line);
    if (log_find_time(text) != NOT_FOUND)
        return true;
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (slice_starts_with(text, openings[i]))
            return true;

    return !text.len || find_console_line(reader, slice_head(text, NARROWEST_TERMINAL)) == 0 || slice_is(text, "--") ||
           slice_contains(text, "]$ ") || slice_contains(text, "]# ") || find_old_record(text) != NOT_FOUND;
}

/* Whether a wrap can have parted `next` from a record that looks whole without it. */
static bool starts_with_field(slice next)
{
    next = slice_trim(next);
    size_t equals = slice_find_byte(next, '=');
    return slice_starts_with(next, "[") && equals < slice_find_byte(next, ']');
}

static bool continues_record(const log_reader *reader, const log_repair *state, slice next)
{
    if (state->in_string)
        return true;
    slice text = slice_trim(buf_slice(&reader->joined));
    if (slice_ends_with(text, "}") || slice_ends_with(text, "`"))
        return false;
    if (!slice_ends_with(text, "]") || starts_with_field(next))
        return true;
    enum { LONGEST_HEADER = 256 };
    log_header header;
    slice record = slice_from(text, log_find_time(slice_head(text, LONGEST_HEADER)));
    return record.len && record.len < LONGEST_HEADER && !log_take_header(&record, &header);
}

/* Console output has no closing mark. It goes on where it is indented, or where a full line was wrapped. */
static bool continues_loose(const log_reader *reader, slice next, size_t width, size_t last_length)
{
    slice text = slice_trim(buf_slice(&reader->joined));
    zoned_moment when;
    slice start = next;
    if (text.len > LONGEST_LOOSE || slice_ends_with(text, "`") || log_find_headless(next) != NOT_FOUND ||
        moment_take(&start, &when) || find_console_line(reader, next) != NOT_FOUND)
        return false;
    return ascii_is_space(next.ptr[0]) || slice_ends_with(text, ":") ||
           (width >= NARROWEST_TERMINAL && last_length == width && next.len <= width);
}

/* A failure of the stream is sticky, so it is left for the next line's reader to meet. */
static void join_lines(log_reader *reader, slice line)
{
    log_repair state = {0};
    reader->joined.len = 0;
    reader->joined_line = reader->lines.number;
    line = without_quote_marks(line);
    log_repair_put(&state, &reader->joined, line);

    entry_parser *parse;
    bool is_record = find_record(buf_slice(&reader->joined), &parse) != NOT_FOUND;
    bool may_go_on = is_record ? parse != log_parse_old : is_wanted_loose(reader, buf_slice(&reader->joined));
    size_t width = line.len;
    error ignored;
    while (may_go_on && log_lines_next(&reader->lines, &reader->held, &ignored) == ST_OK) {
        slice next = without_quote_marks(reader->held);
        if (is_record && !slice_trim(next).len)
            continue;
        reader->is_holding =
            starts_something_else(reader, next) ||
            !(is_record ? continues_record(reader, &state, next) : continues_loose(reader, next, width, line.len));
        if (reader->is_holding)
            break;
        line = next;
        log_repair_put(&state, &reader->joined, line);
        log_lines_extend(&reader->lines, &reader->joined, SLICE(""));
    }
    reader->unread = buf_slice(&reader->joined);
}

static const log_pattern *take_loose(log_reader *reader, size_t length, log_entry *entry)
{
    slice text = slice_trim(slice_head(reader->unread, length));
    reader->unread = slice_from(reader->unread, length);
    size_t offset;
    const log_pattern *pattern = log_matcher_find_loose(reader->sieve.matcher, text, &offset);
    entry->header = (log_header){.message.raw = text};
    entry->field_count = 0;
    entry->text = text;
    entry->is_loose = true;
    return pattern;
}

/* Takes the next record from the joined line, or else the text before that record. */
static const log_pattern *take_entry(log_reader *reader, log_entry *entry)
{
    entry_parser *parse;
    size_t start = find_record(slice_head(reader->unread, NEAR), &parse); /* keeps a line of many records linear */
    if (start == NOT_FOUND)
        start = find_record(reader->unread, &parse);
    entry->line = reader->joined_line;
    entry->is_shortened = reader->joined.len > LOG_KEPT_HEAD;
    if (start)
        return take_loose(reader, start, entry);
    bool is_record = parse(reader->unread, entry);
    reader->unread = slice_from(reader->unread, MAX_OF(entry->text.len, 1));
    if (!is_record)
        return NULL;
    reader->sieve.saw_record |= entry->header.level.len || entry->header.caller.len;
    return log_matcher_find(reader->sieve.matcher, entry->header.message.raw);
}

status log_reader_next(log_reader *reader, log_entry *entry, size_t *id, error *err)
{
    for (;;) {
        while (reader->unread.len) {
            const log_pattern *pattern = take_entry(reader, entry);
            if (pattern && (!pattern->only_with || slice_contains(entry->text, pattern->only_with))) {
                *id = pattern->id;
                return ST_OK;
            }
        }

        if (!reader->is_holding && reader->lines.separator == '\n')
            reader->lines.count += log_sieve_skim(&reader->sieve, &reader->lines.window);
        slice line = reader->held;
        status st = reader->is_holding ? ST_OK : log_lines_next(&reader->lines, &line, err);
        reader->is_holding = false;
        if (st != ST_OK)
            return st;
        if (!log_sieve_rejects(&reader->sieve, line))
            join_lines(reader, line);
    }
}

void log_reader_free(log_reader *reader)
{
    log_lines_free(&reader->lines);
    log_sieve_free(&reader->sieve);
    buf_free(&reader->joined);
}
