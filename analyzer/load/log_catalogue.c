#include "analyzer/load/log_catalogue.h"

#include "formats/base/memory.h"
#include "formats/log/reader.h"

#define ENTRY(name) extern const log_topic name##_topic;
#include "registry/logs.inc"
#undef ENTRY

static const log_topic *const topics[] = {
#define ENTRY(name) &name##_topic,
#include "registry/logs.inc"
#undef ENTRY
    NULL,
};
_Static_assert(COUNT_OF(topics) <= 32, "a topic is one bit of a uint32_t");

const log_topic *log_topic_by_number(size_t number)
{
    return number < COUNT_OF(topics) ? topics[number] : NULL;
}

log_catalogue *log_catalogue_new(void)
{
    log_catalogue *catalogue = NEW(log_catalogue);
    for (size_t number = 0; topics[number]; number++)
        for (const log_message *message = topics[number]->messages; message->text; message++) {
            log_pattern pattern = {slice_of(message->text), message->match, catalogue->wanted.count,
                                   message->only_with};
            log_matcher_add(&catalogue->head_matcher, pattern);
            if (!message->identifies || message->retention != LOG_DROP || message->read)
                log_matcher_add(&catalogue->matcher, pattern);
            *vec_push(&catalogue->wanted) = (wanted_message){message, topics[number], 1U << number};
        }
    return catalogue;
}

void log_catalogue_free(log_catalogue *catalogue)
{
    log_matcher_free(&catalogue->matcher);
    log_matcher_free(&catalogue->head_matcher);
    vec_free(&catalogue->wanted);
    free(catalogue);
}

bool log_message_identifies(const log_message *message, const log_entry *entry)
{
    return message->identifies || message->starts_process || (message->proves && message->proves(entry));
}

static uint32_t topic_by_mark(slice head)
{
    for (size_t number = 0; topics[number]; number++)
        for (const char *const *mark = topics[number]->marks; mark && *mark; mark++)
            if (slice_contains(head, *mark))
                return 1U << number;
    return 0;
}

/* TiKV's logs are the largest of an incident, and hold nothing that brlint wants. */
static bool is_tikv_log(slice head)
{
    log_header header;
    return log_take_header(&head, &header) && slice_contains(header.caller, ".rs:");
}

log_survey log_catalogue_survey(log_catalogue *catalogue, slice head)
{
    log_survey survey = {0};
    log_reader reader = {.lines.in = stream_from_memory(head), .sieve.matcher = &catalogue->head_matcher};
    log_entry entry;
    error err;
    for (size_t id; log_reader_next(&reader, &entry, &id, &err) == ST_OK;) {
        const wanted_message *wanted = &catalogue->wanted.items[id];
        if (log_message_identifies(wanted->message, &entry))
            survey.topics |= wanted->topic_bit;
    }
    survey.is_log = survey.topics || (reader.sieve.saw_record && !is_tikv_log(head));
    if (survey.is_log && !survey.topics)
        survey.topics = topic_by_mark(head);
    stream_close(reader.lines.in);
    log_reader_free(&reader);
    return survey;
}
