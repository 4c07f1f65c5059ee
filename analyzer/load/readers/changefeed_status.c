/* What `cdc cli changefeed list` and `query` print, also as pasted: with prompts, curly quotes or no opening brace. */
#include "analyzer/load/changefeed_json.h"
#include "analyzer/load/reader.h"

#define LARGEST_STATUS_FILE ((size_t)64 << 20)
#define LEFT_QUOTE "\xe2\x80\x9c"
#define NO_BREAK_SPACE "\xc2\xa0"
#define RIGHT_QUOTE "\xe2\x80\x9d"

#define HAS_KEY(text, key) (slice_contains(text, "\"" key "\":") || slice_contains(text, key RIGHT_QUOTE ":"))

/* Nothing in an empty list says what it lists, but for the command before it or the file's name. */
static bool is_empty_list(const input_file *file, slice head)
{
    slice name = slice_of(file->name);
    slice output = slice_from(head, slice_find(head, "changefeed list"));
    if (output.len)
        return slice_starts_with(slice_trim(slice_from(output, slice_find_byte(output, '\n'))), "[]");
    return slice_is(slice_trim(head), "[]") && (slice_contains(name, "cdc") || slice_contains(name, "feed"));
}

static int bid(const input_file *file, slice head)
{
    bool is_status = HAS_KEY(head, "checkpoint_tso") || HAS_KEY(head, "sink_uri") ||
                     (HAS_KEY(head, "tso") && HAS_KEY(head, "checkpoint") && HAS_KEY(head, "state"));
    return is_status || is_empty_list(file, head) ? BID_LIKELY : BID_NONE;
}

/* Straightens quotes unless the keys' own are straight, and opens an object that starts at its first key. */
static void put_repaired(buf *out, slice text)
{
    bool is_curly = slice_contains(text, "state" RIGHT_QUOTE ":");
    bool is_open = false;
    for (slice line; slice_split(&text, '\n', &line);) {
        line = slice_trim(line);
        if (!is_open && (slice_starts_with(line, "\"") || slice_starts_with(line, LEFT_QUOTE)))
            buf_put_byte(out, '{');
        is_open |= slice_starts_with(line, "\"") || slice_starts_with(line, LEFT_QUOTE) || slice_starts_with(line, "{");
        while (line.len) {
            if (slice_take(&line, NO_BREAK_SPACE)) {
                buf_put_byte(out, ' ');
                continue;
            }
            bool is_quote = is_curly && (slice_take(&line, LEFT_QUOTE) || slice_take(&line, RIGHT_QUOTE));
            buf_put_byte(out, (char)(is_quote ? '"' : line.ptr[0]));
            line = slice_from(line, !is_quote);
        }
        buf_put_byte(out, '\n');
    }
}

static bool starts_document(slice text)
{
    bool is_list = slice_take(&text, "[");
    text = slice_trim(text);
    return slice_take(&text, "{") && (is_list || slice_starts_with(slice_trim(text), "\""));
}

/* Returns how many bytes it took. */
static size_t read_document(case_model *c, location at, slice text)
{
    arena memory = {0};
    json_reader reader = json_open(text);
    const json_value *root = json_read_tree(&reader, &memory);
    bool is_status = changefeed_from_json(c, (changefeed_row){at}, root);
    if (root && root->type == JSON_ARRAY)
        JSON_EACH(item, root)
            is_status |= changefeed_from_json(c, (changefeed_row){at}, item);
    if (is_status && reader.problem)
        input_report_problem(c, at, NULL, "the changefeed's JSON is %s", json_was_cut(&reader) ? "cut" : "malformed");
    arena_free(&memory);
    return reader.problem ? reader.problem_offset : (size_t)(reader.at - reader.begin);
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    buf raw = {0};
    buf repaired = {0};
    status st = stream_read_all(content, LARGEST_STATUS_FILE, &raw, err);
    put_repaired(&repaired, buf_slice(&raw));

    size_t known = changefeed_rows(l->c).count;
    location at = {loader_input(l, file->path, "cdc-changefeeds"), 1};
    size_t read_up_to = 0;
    slice all = buf_slice(&repaired);
    for (slice line, rest = all; slice_split(&rest, '\n', &line); at.line++) {
        size_t offset = (size_t)(line.ptr - all.ptr);
        if (offset >= read_up_to && line.len && starts_document(slice_from(all, offset)))
            read_up_to = offset + read_document(l->c, at, slice_from(all, offset));
    }
    size_t count = changefeed_rows(l->c).count - known;
    input_set_number(l->c, at.input, "changefeeds", (int64_t)count);
    if (st == ST_OK && !count && !l->options.is_downstream && !is_empty_list(file, buf_slice(&raw)))
        st = error_set(err, ST_CORRUPT, "it looks like the output of cdc cli changefeed, but is not valid JSON");
    buf_free(&raw);
    buf_free(&repaired);
    return st;
}

const reader changefeed_status_reader = {.bid = bid, .shares_text = true, .load = load};
