#include "formats/history/statement.h"

#include "formats/base/status.h"

static bool is_word_byte(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

/* A word, a quoted text without its quotes, or one mark. Empty at the end. */
static slice take_token(slice *sql, bool *is_quoted)
{
    *sql = slice_trim(*sql);
    *is_quoted = sql->len && sql->ptr[0] && strchr("'\"`", sql->ptr[0]);
    size_t length = sql->len ? 1 : 0;
    if (*is_quoted) {
        slice inside = slice_head(slice_from(*sql, 1), slice_find_byte(slice_from(*sql, 1), sql->ptr[0]));
        *sql = slice_from(*sql, inside.len + 2);
        return inside.len ? inside : SLICE(" ");
    }
    while (length < sql->len && is_word_byte(sql->ptr[0]) && is_word_byte(sql->ptr[length]))
        length++;
    slice token = slice_head(*sql, length);
    *sql = slice_from(*sql, length);
    return token;
}

static bool is_among(slice token, const char *words)
{
    slice rest = slice_of(words), word;
    while (slice_split(&rest, ' ', &word))
        if (slice_equal_nocase(token, word))
            return true;
    return false;
}

/* Reads up to ORDER BY or LIMIT. */
static void read_condition(slice *sql, statement_extent *extent)
{
    size_t value_count = 0;
    bool is_quoted = false, excludes = false, names_user_database = false, is_equality = false, has_other = false;
    slice value = SLICE("");
    for (slice rest = *sql, token; (token = take_token(&rest, &is_quoted)).len; *sql = rest) {
        if (!is_quoted && is_among(token, "order limit"))
            break;
        if (is_among(token, "table_schema schema_name"))
            continue;
        if (is_quoted) {
            value = token;
            value_count++;
            names_user_database |=
                !is_among(token, "information_schema performance_schema metrics_schema inspection_schema mysql sys");
        }
        excludes |= !is_quoted && is_among(token, "not ! <");
        is_equality |= !is_quoted && is_among(token, "= in");
        has_other |= !is_quoted && !is_among(token, "not ! < > = in like and or ( ) , ; \\ G lower upper database");
    }
    extent->is_filtered = has_other;
    extent->picks_databases = !has_other;
    extent->spares_user_data = !has_other && excludes && !names_user_database;
    if (!has_other && is_equality && !excludes && value_count == 1)
        extent->database = value;
}

static void read_limit(slice *sql, statement_extent *extent)
{
    bool is_quoted = false;
    uint64_t first = 0, second = 0;
    slice_to_u64(take_token(sql, &is_quoted), &first);
    slice mark = take_token(sql, &is_quoted);
    bool has_second = is_among(mark, ", offset") && slice_to_u64(take_token(sql, &is_quoted), &second);
    bool offset_is_first = has_second && slice_is(mark, ",");
    extent->limit = offset_is_first ? second : first;
    extent->has_offset = offset_is_first ? first : second;
}

statement_extent statement_extent_of(slice sql)
{
    statement_extent extent = {.database = SLICE("")};
    bool is_show = slice_starts_with_nocase(sql, "show"), is_quoted = false;
    for (slice token; (token = take_token(&sql, &is_quoted)).len;) {
        if (is_quoted)
            continue;
        if (is_show && is_among(token, "from in"))
            extent.database = take_token(&sql, &is_quoted);
        else if (is_among(token, is_show ? "like where" : "join having"))
            return (statement_extent){.is_filtered = true, .database = extent.database};
        else if (is_among(token, "where"))
            read_condition(&sql, &extent);
        else if (is_among(token, "limit"))
            read_limit(&sql, &extent);
    }
    return extent;
}

statement_extent request_extent_of(slice command)
{
    statement_extent extent = {.database = SLICE(""), .has_offset = slice_contains(command, "start_job_id=")};
    extent.is_filtered = slice_contains(command, "select(") || slice_contains(command, "table_id=");
    slice path = slice_from(command, slice_find(command, "/schema/"));
    if (slice_take(&path, "/schema/")) {
        size_t length = 0;
        while (length < path.len && (is_word_byte(path.ptr[length]) || path.ptr[length] == '-'))
            length++;
        slice after = slice_from(path, length);
        /* A name with escapes, or from a shell variable, is not taken. */
        if (!slice_starts_with(after, "%") && !slice_starts_with(path, "$"))
            extent.database = slice_head(path, length);
        extent.is_filtered |= slice_starts_with(after, "/");
    }
    return extent;
}
