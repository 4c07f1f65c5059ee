#include "analyzer/load/log_draft.h"

#include "analyzer/model/relations/claims.h"
#include "formats/base/redact.h"
#include "formats/base/utf8.h"
#include "formats/log/template.h"

#include <inttypes.h>

typedef struct log_draft_field {
    const char *key;
    slice value;
    struct log_draft_field *next;
} log_draft_field;

static log_level level_of(slice name)
{
    static const struct {
        const char *start;
        log_level level;
    } levels[] = {
        {"info", LEVEL_INFO},    {"warn", LEVEL_WARN},   {"error", LEVEL_ERROR},
        {"debug", LEVEL_DEBUG},  {"trace", LEVEL_DEBUG}, {"fatal", LEVEL_FATAL},
        {"dpanic", LEVEL_FATAL}, {"panic", LEVEL_FATAL}, {"critical", LEVEL_FATAL},
    };
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (slice_starts_with_nocase(name, levels[i].start))
            return levels[i].level;
    return LEVEL_UNKNOWN;
}

/* Letters and digits alone, and only the first of them, so that quoting, wrapping and format do not count. */
static uint64_t hash_words(uint64_t hash, slice text)
{
    char words[400];
    size_t length = 0;
    for (size_t i = 0; i < text.len && length < sizeof words; i++)
        if (ascii_is_letter(text.ptr[i]) || ascii_is_digit(text.ptr[i]) || (uint8_t)text.ptr[i] >= 0x80)
            words[length++] = text.ptr[i];
    return hash_pair(hash, slice_hash((slice){words, length}));
}

static bool is_stack(const log_pair *field)
{
    return slice_is(field->key.raw, "stack") || slice_is(field->key.raw, "errorVerbose");
}

void log_draft_begin(log_draft *draft, const log_entry *entry, const log_message *message)
{
    arena_reset(&draft->memory);
    draft->entry = entry;
    draft->retention = message->retention;
    draft->text = entry->text;
    draft->first_field = NULL;
    draft->last_field = &draft->first_field;

    zoned_moment time = {0};
    slice time_text = entry->header.time;
    bool has_time = moment_take(&time_text, &time);
    uint64_t identity = hash_words((uint64_t)time.when, entry->header.message.raw);
    for (size_t i = entry->field_count; i-- > 0;) {
        const log_pair *field = &entry->fields[i];
        if (is_stack(field))
            draft->text.len = (size_t)(field->key.raw.ptr - entry->text.ptr) - 1;
        else
            identity = hash_words(identity, field->value.raw);
    }
    draft->record = (log_record_row){
        .when = time.when,
        .kind = message->kind,
        .identity = identity,
        .count = 1,
        .level = level_of(entry->header.level),
        .zone_minutes = (int16_t)time.zone_minutes,
        .has_time = has_time,
        .starts_process = message->starts_process,
    };
}

static slice value_of(log_draft *draft, slice key)
{
    const log_atom *value = log_entry_field(draft->entry, key);
    /* What is left of a cut number is another number. */
    if (!value || (value->is_cut && !value->is_quoted))
        return SLICE("");
    return value->is_quoted ? log_atom_text(value, &draft->scratch) : slice_trim(value->raw);
}

slice log_draft_value(log_draft *draft, const char *key)
{
    return value_of(draft, slice_of(key));
}

slice log_draft_message(log_draft *draft)
{
    return log_atom_text(&draft->entry->header.message, &draft->scratch);
}

void log_draft_keep_list(log_draft *draft, const char *key, slice value)
{
    if (!value.len)
        return;
    log_draft_field *field = ARENA_NEW(&draft->memory, log_draft_field);
    field->key = arena_copy(&draft->memory, slice_of(key));
    field->value = (slice){arena_copy(&draft->memory, value), value.len};
    *draft->last_field = field;
    draft->last_field = &field->next;
}

void log_draft_keep(log_draft *draft, const char *key, slice value)
{
    /* The key goes through redaction with the value, since it is what tells that a value is a secret. */
    buf named = {0};
    buf_printf(&named, "%s=", key);
    size_t key_length = named.len;
    buf_put(&named, value);
    buf kept = {0};
    redact_put(&kept, buf_slice(&named));
    slice text = slice_from(buf_slice(&kept), key_length);

    if (text.len > LOG_LONGEST_FIELD) {
        size_t tail = utf8_clip(text, text.len - LOG_LONGEST_FIELD / 2).len;
        named.len = 0;
        buf_put(&named, utf8_clip(text, LOG_LONGEST_FIELD / 2));
        buf_put_text(&named, " ... ");
        buf_put(&named, slice_from(text, tail));
        text = buf_slice(&named);
    }
    log_draft_keep_list(draft, key, text);
    buf_free(&named);
    buf_free(&kept);
}

void log_draft_keep_number(log_draft *draft, const char *key, int64_t number)
{
    log_draft_keep_list(draft, key, slice_of(arena_printf(&draft->memory, "%" PRId64, number)));
}

bool log_draft_keep_values(log_draft *draft, const char *template, slice text)
{
    template_values values;
    if (!template_search(template, text, &values))
        return false;
    for (size_t i = 0; i < values.count; i++)
        log_draft_keep(draft, arena_copy(&draft->memory, values.items[i].name), values.items[i].text);
    return true;
}

void log_draft_claim(log_draft *draft, const char *name, slice value, const char *source)
{
    if (value.len)
        claim_make(draft->c, (claim_row){name, case_excerpt(draft->c, value), CLAIM_LOG, source, draft->record.at,
                                         draft->record.when});
}

void log_draft_fill(log_draft *draft, const log_message *message)
{
    slice item;
    for (slice rest = slice_of(message->fields); slice_split(&rest, ',', &item);) {
        slice key;
        (void)slice_split(&item, '=', &key);
        log_draft_keep(draft, arena_copy(&draft->memory, item.len ? item : key), value_of(draft, key));
    }
    if (message->read)
        message->read(draft);
}

uint32_t log_draft_commit(log_draft *draft)
{
    case_model *c = draft->c;
    uint32_t row = (uint32_t)log_record_rows(c).count;
    log_record_row *record = &draft->record;
    slice caller = draft->entry->header.caller;
    record->caller = caller.len ? case_excerpt(c, caller) : NULL;
    record->text = case_excerpt(c, draft->text);
    record->until = record->when;
    record->first_field = draft->first_field ? (uint32_t)log_field_rows(c).count : NO_ROW;
    for (const log_draft_field *field = draft->first_field; field; field = field->next) {
        *log_field_add(c) = (log_field_row){row, case_intern(c, slice_of(field->key)), case_intern(c, field->value)};
        record->field_count++;
    }
    *log_record_add(c) = *record;
    return row;
}

void log_draft_free(log_draft *draft)
{
    arena_free(&draft->memory);
    buf_free(&draft->scratch);
}
