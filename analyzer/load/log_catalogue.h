/* The messages of all topics, and which components a file shows itself to be from. */
#pragma once

#include "analyzer/load/log_topic.h"

typedef struct {
    const log_message *message;
    const log_topic *topic;
    uint32_t topic_bit;
} wanted_message;

typedef struct {
    VEC(wanted_message) wanted; /* by the matcher's id */
    log_matcher matcher;
    log_matcher head_matcher; /* has also the messages that only identify a file */
} log_catalogue;

log_catalogue *log_catalogue_new(void);
void log_catalogue_free(log_catalogue *catalogue);

bool log_message_identifies(const log_message *message, const log_entry *entry);

typedef struct {
    uint32_t topics; /* topic bits */
    bool is_log;
} log_survey;

log_survey log_catalogue_survey(log_catalogue *catalogue, slice head);

/* The topic with this bit number; NULL after the last. */
const log_topic *log_topic_by_number(size_t number);
