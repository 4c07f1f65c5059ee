#include "formats/text/json_items.h"

#include "formats/base/human.h"

enum { LEAST_WINDOW = 32 * 1024, NO_BYTE = -1 };

static void consume(json_items *items, slice text)
{
    items->line += slice_count_byte(text, '\n');
    stream_consume(items->in, text.len);
}

/* Consumes white space, and gives the byte after it. A failure of the stream is left for the next read to meet. */
static int next_byte(json_items *items)
{
    for (;;) {
        slice window;
        error ignored;
        if (stream_peek(items->in, 1, &window, &ignored) != ST_OK || !window.len)
            return NO_BYTE;
        size_t spaces = 0;
        while (spaces < window.len && ascii_is_space(window.ptr[spaces]))
            spaces++;
        consume(items, slice_head(window, spaces));
        if (spaces < window.len)
            return (unsigned char)window.ptr[spaces];
    }
}

static bool take_byte(json_items *items, char byte)
{
    bool found = next_byte(items) == byte;
    stream_consume(items->in, found);
    return found;
}

static status stop(json_items *items, const char *problem, bool is_cut)
{
    items->problem = problem;
    items->is_cut = is_cut;
    return ST_END;
}

static status move_to_item(json_items *items)
{
    bool is_first = !items->has_started;
    if (is_first)
        items->is_array = take_byte(items, '[');
    items->has_started = true;
    bool has_comma = !is_first && take_byte(items, ',');
    if (items->is_array && take_byte(items, ']'))
        return ST_END;
    int next = next_byte(items);
    if (!items->is_array) {
        if (has_comma || next == ']')
            stop(items, "the start of the array is missing", true);
        return next == '{' ? ST_OK : ST_END;
    }
    if (next == NO_BYTE)
        return stop(items, "the array is not closed", true);
    return is_first || has_comma ? ST_OK : stop(items, "expected a comma or a closing bracket", false);
}

/* A fault of the JSON itself, such as its depth, says more than a value of the wrong type before it. */
static status stop_at_problem(json_items *items, slice window, json_reader failed)
{
    json_reader plain = json_open(window);
    json_skip(&plain);
    if (plain.problem && !json_was_cut(&plain))
        failed = plain;
    consume(items, slice_head(window, failed.problem_offset));
    return stop(items, failed.problem, json_was_cut(&failed));
}

status json_items_next(json_items *items, void (*read)(json_reader *r, void *out), void *out, error *err)
{
    slice window;
    status st = stream_peek(items->in, 0, &window, err);
    consume(items, slice_head(window, items->item_length));
    /* Neighbours are alike in size, so few items are read twice. */
    size_t wanted = MAX_OF((size_t)LEAST_WINDOW, items->item_length + items->item_length / 4);
    items->item_length = 0;
    if (st == ST_OK)
        st = move_to_item(items);

    for (; st == ST_OK; wanted = 2 * window.len) {
        st = stream_peek(items->in, MIN_OF(wanted, JSON_LARGEST_ITEM), &window, err);
        json_reader r = json_open(window);
        read(&r, out);
        if (!r.problem) {
            items->item_length = (size_t)(r.at - r.begin);
            return ST_OK;
        }
        if (json_was_cut(&r) && window.len >= JSON_LARGEST_ITEM)
            return error_set(err, ST_LIMIT, "line %llu: a JSON item is larger than the limit of %s",
                             (unsigned long long)items->line, human_bytes(JSON_LARGEST_ITEM).text);
        if (!json_was_cut(&r) || window.len < MIN_OF(wanted, JSON_LARGEST_ITEM))
            return stop_at_problem(items, window, r);
    }
    return st;
}
