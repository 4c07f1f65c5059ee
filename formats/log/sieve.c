#include "formats/log/sieve.h"

#include "formats/base/memory.h"
#include "formats/log/entry.h"
#include "formats/log/line_end.h"

enum { TIME_LENGTH = sizeof "[2023/05/09 16:20:49.123 +08:00]" - 1, HASHED_WORDS = 4 };

/* False if the message is wanted, or may be once it is repaired. */
static bool is_unwanted(log_sieve *sieve, const log_atom *message, const char **unless_holding)
{
    if (message->is_cut || !message->raw.len || (!message->is_quoted && !ascii_is_letter(message->raw.ptr[0])))
        return false;
    /* grep colours the very words that are wanted. */
    if (memchr(message->raw.ptr, '\x1b', message->raw.len))
        return false;
    sieve->saw_record = true;
    const log_pattern *pattern = log_matcher_find(sieve->matcher, message->raw);
    *unless_holding = pattern ? pattern->only_with : NULL;
    return !pattern || pattern->only_with;
}

static bool lacks(slice line, const char *text, char closing)
{
    return !text || (line.len && line.ptr[line.len - 1] == closing && !slice_contains(line, text));
}

static bool rejects_json(log_sieve *sieve, slice line)
{
    slice rest = slice_from(line, slice_find(line, "\"message\":\""));
    if (!slice_starts_with(line, "{\"level\":\"") || !slice_take(&rest, "\"message\":\""))
        return false;
    size_t end = log_find_closing_quote(rest);
    log_atom message = {slice_head(rest, end), .is_quoted = true, .is_cut = end == NOT_FOUND};
    const char *unless_holding;
    return is_unwanted(sieve, &message, &unless_holding) && lacks(rest, unless_holding, '}') &&
           !slice_contains(slice_from(rest, end), "{\"level\":\"");
}

static inline unwanted_header *slot_for(log_sieve *sieve, slice after_time)
{
    uint64_t words[HASHED_WORDS];
    if (after_time.len < sizeof words)
        return NULL;
    if (!sieve->known)
        sieve->known = NEW_ARRAY(unwanted_header, LOG_SIEVE_SLOTS);
    memcpy(words, after_time.ptr, sizeof words);
    uint64_t hash = (words[0] + words[1] * 3 + words[2] * 5 + words[3] * 9) * 0x9e3779b97f4a7c15U;
    return &sieve->known[hash / (UINT64_MAX / LOG_SIEVE_SLOTS + 1)];
}

static inline bool slot_holds(const unwanted_header *slot, slice after_time)
{
    return slot && slot->length && slot->length <= after_time.len && !memcmp(slot->text, after_time.ptr, slot->length);
}

/* Removes the header of an unwanted record from the front of *record. */
static bool take_unwanted_header(log_sieve *sieve, slice *record, const char **unless_holding)
{
    bool has_usual_time = record->len > TIME_LENGTH && record->ptr[TIME_LENGTH - 1] == ']';
    slice after_time = slice_from(*record, TIME_LENGTH);
    unwanted_header *slot = has_usual_time ? slot_for(sieve, after_time) : NULL;
    if (slot_holds(slot, after_time)) {
        *record = slice_from(after_time, slot->length);
        *unless_holding = slot->unless_holding;
        return true;
    }

    log_header header;
    if (!log_take_header(record, &header) || !is_unwanted(sieve, &header.message, unless_holding))
        return false;
    /* With the byte after it, which shows that it ends there. */
    slice compared = log_compared_part(header.message.raw);
    size_t length = (size_t)(compared.ptr + compared.len + 1 - after_time.ptr);
    if (slot && header.caller.len && header.time.len == TIME_LENGTH - 2 && length <= sizeof slot->text) {
        slot->unless_holding = *unless_holding;
        slot->length = length;
        memcpy(slot->text, after_time.ptr, length);
    }
    return true;
}

static bool is_only_a_prefix(const log_sieve *sieve, slice prefix)
{
    size_t offset;
    return log_find_headless(prefix) == NOT_FOUND && !log_matcher_find_loose(sieve->matcher, prefix, &offset);
}

bool log_sieve_rejects(log_sieve *sieve, slice line)
{
    if (!line.len || line.ptr[0] == '{')
        return !line.len || rejects_json(sieve, line);
    size_t start = line.len > TIME_LENGTH && line.ptr[0] == '[' && line.ptr[5] == '/' ? 0 : log_find_time(line);
    slice rest = slice_from(line, start);
    const char *unless_holding;
    return start != NOT_FOUND && take_unwanted_header(sieve, &rest, &unless_holding) &&
           log_find_time(rest) == NOT_FOUND && lacks(rest, unless_holding, ']') &&
           (!start || is_only_a_prefix(sieve, slice_head(line, start)));
}

uint64_t log_sieve_skim(log_sieve *sieve, slice *text)
{
    uint64_t lines = 0;
    slice rest = *text;
    for (; rest.len > TIME_LENGTH && rest.ptr[0] == '[' && rest.ptr[5] == '/' && rest.ptr[TIME_LENGTH - 1] == ']';
         lines++) {
        slice after_time = slice_from(rest, TIME_LENGTH);
        const unwanted_header *slot = slot_for(sieve, after_time);
        size_t end = log_find_plain_line_end(after_time);
        if (end == NOT_FOUND || !slot_holds(slot, after_time) ||
            !lacks(slice_head(after_time, end), slot->unless_holding, ']'))
            break;
        rest = slice_from(after_time, end + 1);
    }
    *text = rest;
    return lines;
}

void log_sieve_free(log_sieve *sieve)
{
    free(sieve->known);
}
