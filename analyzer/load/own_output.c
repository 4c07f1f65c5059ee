#include "analyzer/load/own_output.h"

#include "analyzer/model/case_format.h"
#include "analyzer/model/verify_result.h"

bool is_own_report(slice head)
{
    enum { MARK_WITHIN = 600 };
    static const struct {
        const char *start, *mark;
    } forms[] = {
        {"CLEAN: ", " skipped."},
        {"FINDINGS: ", " skipped."},
        {"INCONCLUSIVE: ", " skipped."},
        {"{", "\"report_version\""},
        {"{", "\"name\": \"brlint\""},
        {"<?xml", "<testsuite name=\"brlint\""},
        {"<!DOCTYPE html>", "<title>brlint: "},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (slice_starts_with(head, forms[i].start) && slice_contains(slice_head(head, MARK_WITHIN), forms[i].mark))
            return !slice_contains(head, "\"" VERIFY_RESULT_KEY "\":");
    return false;
}

int64_t sqlite_header_number(slice head, size_t offset)
{
    int64_t number = 0;
    for (size_t i = offset; i < offset + 4 && i < head.len; i++)
        number = number << 8 | (uint8_t)head.ptr[i];
    return number;
}

bool is_case_file(slice head)
{
    enum { APPLICATION_ID_OFFSET = 68 };
    return slice_starts_with(head, "SQLite format 3") &&
           sqlite_header_number(head, APPLICATION_ID_OFFSET) == CASE_APPLICATION_ID;
}
