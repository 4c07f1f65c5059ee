#include "formats/sst/sst_rows.h"
#include "tests/fuzz/fuzz.h"

static void read_as(slice bytes, row_encoding encoding)
{
    static sst_unpacker unpacker;
    sst_file file = {.size = bytes.len, .content = stream_from_memory(bytes)};
    kv_totals totals;
    error err;
    if (sst_sum_rows(&file, encoding, &unpacker, &totals, &err) != ST_OK && !err.text[0])
        abort();
    stream_close(file.content);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buf bytes = {0};
    buf_put(&bytes, (slice){(const char *)data, size});
    read_as((slice){(const char *)data, size}, ROWS_WRITE_CF);

    /* With checksums off, a changed block gets as far as the parsers. */
    if (size >= SST_FOOTER_BYTES)
        bytes.ptr[size - SST_FOOTER_BYTES] = SST_NO_CHECKSUM;
    for (row_encoding encoding = ROWS_WRITE_CF; encoding <= ROWS_RAW_V2; encoding++)
        read_as(buf_slice(&bytes), encoding);
    buf_free(&bytes);
    return 0;
}
