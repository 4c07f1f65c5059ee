/* What brlint parses on its way to S3: the URL, and the store's replies. No request is sent. */
#include "formats/io/s3/s3_address.h"
#include "formats/io/s3/s3_document.h"
#include "tests/fuzz/fuzz.h"

static char *no_variable(const char *name)
{
    (void)name;
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    slice text = {(const char *)data, size};
    s3_document document;
    (void)s3_document_parse(text, &document);

    s3_address address;
    error err;
    if (s3_address_parse(arena_copy(&document.memory, text), no_variable, &document.memory, &address, &err) == ST_OK &&
        strchr(s3_locate(&address, &document.memory).host, '\n'))
        abort();
    s3_document_free(&document);
    return 0;
}
