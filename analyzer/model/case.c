#include "analyzer/model/case.h"

#include "formats/base/memory.h"
#include "formats/base/redact.h"
#include "formats/base/utf8.h"

case_model *case_new(void)
{
    case_model *c = NEW(case_model);
    c->threads = 1;
    return c;
}

static void detach(const attachment *attached)
{
    if (attached->kind->free && attached->value)
        attached->kind->free(attached->value);
}

void case_free(case_model *c)
{
    if (!c)
        return;
    FOR_EACH(attached, c->attachments)
        detach(attached);
    FOR_EACH(store, c->stores)
        free(store->items);
    vec_free(&c->attachments);
    vec_free(&c->stores);
    string_pool_free(&c->strings);
    arena_free(&c->memory);
    free(c);
}

void case_end_loading(case_model *c)
{
    FOR_EACH(store, c->stores)
        store->loaded_count = store->count;
}

const char *case_excerpt(case_model *c, slice line)
{
    /* More is redacted than is kept, so that a password is still seen to be one when the clip falls inside it. */
    enum { KEPT_BYTES = 500, REDACTED_BYTES = 1200 };
    line = slice_trim(line);
    buf text = {0};
    redact_put(&text, utf8_clip(line, REDACTED_BYTES));
    if (text.len > KEPT_BYTES || line.len > REDACTED_BYTES) {
        text.len = utf8_clip(buf_slice(&text), KEPT_BYTES).len;
        buf_put_text(&text, "...");
    }
    const char *excerpt = case_intern(c, buf_slice(&text));
    buf_free(&text);
    return excerpt;
}

static attachment *find_attachment(const case_model *c, const attachment_kind *kind)
{
    FOR_EACH(attached, c->attachments)
        if (attached->kind == kind)
            return attached;
    return NULL;
}

void case_attach(case_model *c, const attachment_kind *kind, void *value)
{
    attachment *attached = find_attachment(c, kind);
    if (attached)
        detach(attached);
    else
        attached = vec_push(&c->attachments);
    *attached = (attachment){kind, value};
}

void *case_attached(const case_model *c, const attachment_kind *kind)
{
    const attachment *attached = find_attachment(c, kind);
    return attached ? attached->value : NULL;
}
