/* Any text as the value of --restore. */
#include "analyzer/load/restore_command.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    case_model *c = case_new();
    crypter_flags flags = {0};
    error err;
    (void)!restore_command_parse(c, arena_copy(&c->memory, (slice){(const char *)data, size}), &flags, &err);
    case_free(c);
    return 0;
}
