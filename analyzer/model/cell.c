#include "analyzer/model/cell.h"

#include <inttypes.h>
#include <stdio.h>

static int64_t read_number(const column *from, const void *field)
{
    bool is_signed = from->type == COLUMN_SIGNED;
    switch (from->size) {
    case 1:
        return is_signed ? (int64_t) * (const int8_t *)field : (int64_t) * (const uint8_t *)field;
    case 2:
        return is_signed ? (int64_t) * (const int16_t *)field : (int64_t) * (const uint16_t *)field;
    case 4:
        return is_signed ? (int64_t) * (const int32_t *)field : (int64_t) * (const uint32_t *)field;
    default:
        return *(const int64_t *)field;
    }
}

static bool write_number(const column *into, void *field, int64_t number)
{
    switch (into->size) {
    case 1:
        *(uint8_t *)field = (uint8_t)number;
        break;
    case 2:
        *(uint16_t *)field = (uint16_t)number;
        break;
    case 4:
        *(uint32_t *)field = (uint32_t)number;
        break;
    default:
        *(int64_t *)field = number;
    }
    return read_number(into, field) == number;
}

static cell text_cell(const char *text)
{
    return text ? (cell){CELL_TEXT, 0, slice_of(text)} : (cell){CELL_NULL};
}

cell cell_read(const column *from, const void *row, short_text *scratch)
{
    const void *field = (const char *)row + from->offset;
    if (from->type == COLUMN_TEXT)
        return text_cell(*(const char *const *)field);
    if (from->type == COLUMN_RELEASE) {
        release r = *(const release *)field;
        snprintf(scratch->text, sizeof scratch->text, "v%u.%u.%u", r.major, r.minor, r.patch);
        return text_cell(release_is_known(r) ? scratch->text : NULL);
    }

    int64_t number = read_number(from, field);
    if (from->type == COLUMN_BIG) {
        snprintf(scratch->text, sizeof scratch->text, "%" PRIu64, (uint64_t)number);
        return text_cell(scratch->text);
    }
    if (from->type == COLUMN_ENUM && (uint64_t)number < from->enum_count && from->enum_names[number])
        return text_cell(from->enum_names[number]);
    return (cell){from->type == COLUMN_REFERENCE && number == NO_ROW ? CELL_NULL : CELL_NUMBER, number};
}

static bool write_text(case_model *c, const column *into, void *field, slice text)
{
    switch (into->type) {
    case COLUMN_TEXT:
        *(const char **)field = case_intern(c, text);
        return true;
    case COLUMN_RELEASE:
        return release_parse(text, field);
    case COLUMN_BIG:
        return slice_to_u64(text, field);
    default:
        for (size_t i = 0; i < into->enum_count; i++)
            if (into->enum_names[i] && slice_is(text, into->enum_names[i]))
                return write_number(into, field, (int64_t)i);
        return false;
    }
}

bool cell_write(case_model *c, const column *into, void *row, cell value, uint32_t reference_base)
{
    void *field = (char *)row + into->offset;
    if (value.type == CELL_TEXT)
        return write_text(c, into, field, value.text);
    if (into->type == COLUMN_REFERENCE && value.type == CELL_NUMBER)
        return value.number >= 0 && value.number < NO_ROW && write_number(into, field, value.number + reference_base);
    if (into->type == COLUMN_REFERENCE)
        return write_number(into, field, NO_ROW);
    if (into->type == COLUMN_TEXT || into->type == COLUMN_RELEASE)
        return value.type == CELL_NULL;
    return write_number(into, field, value.number);
}
