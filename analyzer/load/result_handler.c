#include "analyzer/load/result_handler.h"

#include "formats/base/utf8.h"

const char *result_name_fault(slice name)
{
    if (!utf8_is_valid(name))
        return "a name is neither UTF-8 nor GBK; save the file as UTF-8";
    if (slice_contains(name, UTF8_REPLACEMENT) || slice_contains(name, "??") ||
        slice_find_byte(name, '\0') != NOT_FOUND)
        return "a name has lost characters; export again with --default-character-set=utf8mb4";
    return NULL;
}

const char *result_number_fault(cell_outcome outcome)
{
    if (outcome == CELL_ROUNDED)
        return "was rounded, as a spreadsheet does; use the file that the client wrote";
    return outcome == CELL_NULL ? "is empty" : "is not a whole number";
}
