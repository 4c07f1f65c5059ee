/* The output of `tiflash version`. */
#include "analyzer/load/reader.h"
#include "analyzer/model/relations/claims.h"

/* The release on the line after "TiFlash"; empty if the text has none. */
static slice find_release(slice text, uint32_t *line_number)
{
    bool follows_name = false;
    *line_number = 1;
    for (slice line; slice_split(&text, '\n', &line); ++*line_number) {
        line = slice_trim(line);
        if (follows_name && slice_take(&line, "Release Version:"))
            return slice_trim(line);
        follows_name = slice_is(line, "TiFlash");
    }
    return SLICE("");
}

static int bid(const input_file *file, slice head)
{
    (void)file;
    uint32_t line = 0;
    return slice_contains(head, "Release Version:") && find_release(head, &line).len ? BID_LIKELY : BID_NONE;
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    slice head;
    status st = stream_peek(content, HEAD_BYTES, &head, err);
    location at = {loader_input(l, file->path, "tiflash-version"), 0};
    const char *version = case_excerpt(l->c, find_release(head, &at.line));
    input_set_text(l->c, at.input, "release", version);
    claim_make(l->c, (claim_row){"tiflash", version, CLAIM_FACTS, "tiflash version", at});
    return st;
}

const reader tiflash_version_reader = {.bid = bid, .shares_text = true, .load = load};
