#include "formats/config/yaml_tree.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena memory = {0};
    const json_value *root = NULL;
    error err;
    (void)!yaml_tree_parse((slice){(const char *)data, size}, &memory, &root, &err);
    arena_free(&memory);
    return 0;
}
