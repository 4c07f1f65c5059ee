/* For each file named, prints one line: its TOML as JSON with each scalar as [kind, value], or its error. */
#include "formats/base/quote.h"
#include "formats/config/toml.h"
#include "formats/io/stream.h"

#include <stdio.h>

static void put_value(buf *out, const toml_value *value)
{
    if (value->kind == TOML_TABLE || value->kind == TOML_ARRAY) {
        buf_put_text(out, value->kind == TOML_TABLE ? "{" : "[\"an array\",[");
        TOML_FOR_EACH(item, value) {
            if (value->kind == TOML_TABLE) {
                quote_put_json(out, item->key);
                buf_put_byte(out, ':');
            }
            put_value(out, item);
            buf_put_text(out, item->next ? "," : "");
        }
        buf_put_text(out, value->kind == TOML_TABLE ? "}" : "]]");
        return;
    }
    buf_printf(out, "[\"%s\",", toml_kind_name(value->kind));
    if (value->kind == TOML_INTEGER)
        buf_printf(out, "%lld", (long long)value->integer);
    else if (value->kind == TOML_FLOAT)
        buf_printf(out, "\"%.17g\"", value->real);
    else if (value->kind == TOML_BOOLEAN)
        buf_put_text(out, value->boolean ? "true" : "false");
    else
        quote_put_json(out, value->text);
    buf_put_byte(out, ']');
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        buf text = {0}, out = {0};
        arena memory = {0};
        stream *in = NULL;
        const toml_value *root = NULL;
        error err;
        if (stream_open_file(argv[i], &in, &err) == ST_OK &&
            stream_read_all(in, TOML_LARGEST_FILE, &text, &err) == ST_OK &&
            toml_parse(buf_slice(&text), &memory, &root, &err) == ST_OK)
            put_value(&out, root);
        else
            quote_put_json(&out, slice_of(err.text));
        puts(buf_text(&out));
        stream_close(in);
        arena_free(&memory);
        buf_free(&text);
        buf_free(&out);
    }
    return 0;
}
