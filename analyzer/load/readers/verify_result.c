/* The JSON report of `verify`, which is how shards' results come together. */
#include "analyzer/model/verify_result.h"
#include "analyzer/load/reader.h"

enum { LARGEST_VERIFY_RESULT = 1 << 30 };

static int bid_on_result(const input_file *file, slice head)
{
    (void)file;
    head = slice_trim(head);
    bool is_report = slice_starts_with(head, "{") && slice_contains(head, "\"report_version\"");
    return is_report && slice_contains(head, "\"" VERIFY_RESULT_KEY "\"") ? BID_SURE : BID_NONE;
}

/* The rules on data files are run again on the merged runs. Any other finding must not get lost in the merge. */
static void keep_other_findings(case_model *c, uint32_t input, const json_value *findings)
{
    JSON_EACH(item, findings) {
        slice id = slice_of(json_member_text(item, "rule"));
        const char *level = json_member_text(item, "severity");
        if (slice_starts_with(id, "file-") || slice_is(id, "verify-incomplete") || text_equal(level, "note"))
            continue;
        *stored_finding_add(c) =
            (stored_finding_row){input, case_intern(c, id), case_intern(c, slice_of(json_member_text(item, "message"))),
                                 !text_equal(level, "warning")};
    }
}

static status load_result(loader *l, const input_file *file, stream *content, error *err)
{
    buf text = {0};
    arena memory = {0};
    const json_value *report = NULL;
    status st = stream_read_all(content, LARGEST_VERIFY_RESULT, &text, err);
    if (st == ST_OK)
        st = json_parse(buf_slice(&text), &memory, &report, err);
    const json_value *result = st == ST_OK ? json_member(report, VERIFY_RESULT_KEY) : NULL;
    /* One that was cut may have held anything, so it must keep its set from being cleared. */
    if (result || st == ST_CORRUPT) {
        uint32_t input = loader_input(l, file->path, VERIFY_RESULT_KIND);
        keep_other_findings(l->c, input, result ? json_member(report, "findings") : NULL);
        st = result ? verify_result_load(l->c, input, result, err) : st;
    }
    buf_free(&text);
    arena_free(&memory);
    return st;
}

const reader verify_result_reader = {.bid = bid_on_result, .load = load_result};
