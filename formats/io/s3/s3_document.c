#include "formats/io/s3/s3_document.h"

#include "formats/base/memory.h"

#include <expat.h>
#include <limits.h>

typedef struct {
    s3_document *document;
    unsigned depth;
    buf text;
    source_entry object;
    bool has_size, is_malformed;
} parse_state;

static void start_element(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    parse_state *p = context;
    if (p->depth++ == 0)
        p->document->is_listing = text_equal(name, "ListBucketResult");
    p->text.len = 0;
}

static void add_text(void *context, const char *text, int length)
{
    buf_put(&((parse_state *)context)->text, (slice){text, (size_t)length});
}

static void end_top_element(parse_state *p, const char *name, slice text)
{
    s3_document *document = p->document;
    if (text_equal(name, "Contents")) {
        if (p->object.name && p->has_size)
            *vec_push(&document->objects) = p->object;
        else
            p->is_malformed = true;
    } else if (text_equal(name, "IsTruncated")) {
        document->is_truncated = slice_is_nocase(slice_trim(text), "true");
    } else if (text_equal(name, "NextContinuationToken") && text.len) {
        document->next_token = arena_copy(&document->memory, text);
    } else if (text_equal(name, "Code")) {
        document->error_code = arena_copy(&document->memory, text);
    } else if (text_equal(name, "Region")) {
        document->region = arena_copy(&document->memory, text);
    }
    p->object.name = NULL;
    p->has_size = false;
}

static void end_element(void *context, const char *name)
{
    parse_state *p = context;
    slice text = buf_slice(&p->text);
    p->depth--;
    if (p->depth == 1)
        end_top_element(p, name, text);
    else if (p->depth == 2 && text_equal(name, "Key"))
        p->object.name = arena_copy(&p->document->memory, text);
    else if (p->depth == 2 && text_equal(name, "Size"))
        p->has_size = slice_to_u64(slice_trim(text), &p->object.size);
}

bool s3_document_parse(slice text, s3_document *out)
{
    *out = (s3_document){0};
    parse_state state = {.document = out};
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        memory_exhausted();
    XML_SetUserData(parser, &state);
    XML_SetElementHandler(parser, start_element, end_element);
    XML_SetCharacterDataHandler(parser, add_text);
    bool is_parsed = text.len <= INT_MAX && XML_Parse(parser, text.ptr, (int)text.len, XML_TRUE) == XML_STATUS_OK;
    XML_ParserFree(parser);
    buf_free(&state.text);
    return is_parsed && !state.is_malformed;
}

void s3_document_free(s3_document *document)
{
    vec_free(&document->objects);
    arena_free(&document->memory);
}
