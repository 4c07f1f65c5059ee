#include "formats/text/cell.h"

#include "formats/base/utf8.h"

/* A spreadsheet keeps this many digits of a number, and writes zeros for the rest. */
enum { SPREADSHEET_DIGITS = 15 };

bool cell_is_null(slice cell)
{
    return !cell.len || slice_is_nocase(cell, "null") || slice_is_nocase(cell, "(null)") ||
           slice_is_nocase(cell, "<null>") || slice_is_nocase(cell, "[null]");
}

static char fold_character(uint32_t code)
{
    enum { FULL_WIDTH_OFFSET = 0xfee0 };
    if (code >= 0xff01 && code <= 0xff5e)
        code -= FULL_WIDTH_OFFSET;
    if (code == 0xa0 || code == 0x202f || code == 0x2009 || code == 0x3000 || code < ' ')
        code = ' ';
    if (code == 0x2019)
        code = '\'';
    return ascii_lower((char)(code < 0x80 ? code : '?'));
}

keyword cell_to_keyword(slice cell)
{
    keyword out = {0};
    size_t length = 0;
    while (cell.len && length + 1 < sizeof(out.text)) {
        char first = cell.ptr[0];
        if (first == '/' && slice_starts_with(cell, "/*"))
            break;
        if (first == '<' && slice_find_byte(cell, '>') != NOT_FOUND) {
            cell = slice_from(cell, slice_find_byte(cell, '>') + 1);
            continue;
        }
        char c = ' ';
        if (first != '&' || !slice_take(&cell, "&nbsp;"))
            c = fold_character(utf8_take(&cell));
        if (c != '*' && c != '`' && (c != ' ' || (length && out.text[length - 1] != ' ')))
            out.text[length++] = c;
    }
    while (length && (out.text[length - 1] == ' ' || out.text[length - 1] == '.'))
        out.text[--length] = '\0';
    return out;
}

static bool append_digits(slice digits, int64_t *number)
{
    for (size_t i = 0; i < digits.len; i++)
        if (__builtin_mul_overflow(*number, 10, number) || __builtin_add_overflow(*number, digits.ptr[i] - '0', number))
            return false;
    return true;
}

static bool is_zeros(slice digits)
{
    while (slice_starts_with(digits, "0"))
        digits = slice_from(digits, 1);
    return !digits.len;
}

static cell_outcome read_exponent_form(slice whole, slice fraction, slice exponent, int64_t *out)
{
    uint64_t shift = 0;
    slice_take(&exponent, "+");
    if (!slice_to_u64(exponent, &shift) || !is_zeros(slice_from(fraction, shift)))
        return CELL_BAD;
    if (shift > fraction.len)
        return CELL_ROUNDED;
    return append_digits(whole, out) && append_digits(slice_head(fraction, shift), out) ? CELL_OK : CELL_BAD;
}

static cell_outcome read_spelt_number(slice text, int64_t *out)
{
    slice first = slice_take_digits(&text);
    size_t exponent = slice_find_byte(text, 'e');
    *out = 0;
    if (!first.len)
        return CELL_BAD;
    if (exponent != NOT_FOUND) {
        slice mantissa = slice_head(text, exponent);
        slice fraction =
            slice_take(&mantissa, ".") || slice_take(&mantissa, ",") ? slice_take_digits(&mantissa) : SLICE("");
        return mantissa.len ? CELL_BAD : read_exponent_form(first, fraction, slice_from(text, exponent + 1), out);
    }
    if (!append_digits(first, out))
        return CELL_BAD;
    while (text.len && strchr(",. '_", text.ptr[0])) {
        bool could_be_point = text.ptr[0] == '.' || text.ptr[0] == ',';
        text = slice_from(text, 1);
        slice group = slice_take_digits(&text);
        bool is_thousands = group.len == 3 && first.len <= 3;
        if (!is_thousands)
            return could_be_point && group.len && is_zeros(group) && !text.len ? CELL_OK : CELL_BAD;
        /* 0.000 gives away a column with three decimals, whose other values would pass for thousands. */
        if (first.ptr[0] == '0' || !append_digits(group, out))
            return CELL_BAD;
    }
    return text.len ? CELL_BAD : CELL_OK;
}

cell_outcome cell_to_integer(slice cell, int64_t *out)
{
    if (!slice_to_i64(cell, out)) {
        *out = 0;
        if (cell_is_null(cell))
            return CELL_NULL;
        keyword folded = cell_to_keyword(cell);
        cell_outcome outcome = read_spelt_number(slice_of(folded.text), out);
        if (outcome != CELL_OK)
            *out = 0;
        return outcome;
    }
    return cell.len > SPREADSHEET_DIGITS + 2 && is_zeros(slice_from(cell, SPREADSHEET_DIGITS)) ? CELL_ROUNDED : CELL_OK;
}

static bool put_from_base64(buf *out, slice text)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < text.len && text.ptr[i] != '='; i++) {
        /* TO_BASE64() breaks its lines, and an export may leave those breaks escaped. */
        if (ascii_is_space(text.ptr[i]) || text.ptr[i] == '\\') {
            i += text.ptr[i] == '\\';
            continue;
        }
        const char *digit = memchr(alphabet, text.ptr[i], sizeof(alphabet) - 1);
        if (!digit)
            return false;
        bits = bits << 6 | (uint32_t)(digit - alphabet);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            buf_put_byte(out, (char)(bits >> bit_count));
        }
    }
    return true;
}

/* TiDB stores JSON on one line, so a line end or a tab in it is an escape that was undone once too often. */
static slice restore_escapes(slice json, buf *scratch)
{
    if (!slice_starts_with(json, "{\"") ||
        (slice_find_byte(json, '\n') == NOT_FOUND && slice_find_byte(json, '\t') == NOT_FOUND))
        return json;
    for (size_t i = 0; i < json.len; i++) {
        if (json.ptr[i] == '\n' || json.ptr[i] == '\t')
            buf_put_text(scratch, json.ptr[i] == '\n' ? "\\n" : "\\t");
        else
            buf_put_byte(scratch, json.ptr[i]);
    }
    return buf_slice(scratch);
}

bool cell_to_json(slice cell, buf *scratch, slice *json)
{
    scratch->len = 0;
    if (slice_starts_with(cell, "{")) {
        *json = restore_escapes(cell, scratch);
        return true;
    }
    if (slice_starts_with_nocase(cell, "x'") && slice_ends_with(cell, "'"))
        cell = slice_from(slice_head(cell, cell.len - 1), 2);
    else if (slice_starts_with_nocase(cell, "0x") || slice_starts_with(cell, "\\x"))
        cell = slice_from(cell, 2);
    bool is_decoded =
        slice_starts_with_nocase(cell, "7b") ? buf_put_from_hex(scratch, cell) : put_from_base64(scratch, cell);
    *json = buf_slice(scratch);
    return is_decoded && slice_starts_with(*json, "{");
}
