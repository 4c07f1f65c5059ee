/* Any component's log: keeps the records that the topics want, each once, within their budgets. */
#include "analyzer/load/log_catalogue.h"
#include "analyzer/load/log_draft.h"
#include "analyzer/load/reader.h"
#include "formats/base/memory.h"
#include "formats/log/reader.h"

enum { ROUTINE_PER_PROCESS = 20, MOST_TWINS = 16 };

typedef struct {
    uint32_t kept[LOG_DROP];      /* in the case, by retention */
    uint32_t in_process;          /* met in this file since its last banner */
    uint32_t last_row, followers; /* the last of those, and how many were folded into it */
} message_budget;

/* Lives from the first log to the last. */
typedef struct {
    log_catalogue *catalogue;
    message_budget *budgets;
    id_map rows; /* by identity */
} log_loading;

typedef struct {
    loader *l;
    const input_file *file;
    log_loading *loading;
    log_draft draft;
    uint32_t topics;     /* those that the file has shown itself to be from */
    uint32_t inputs[32]; /* by topic number */
    uint32_t first_row;
    moment last_time;
    id_map twins; /* how often each identity has come within `last_time` */
} file_reading;

static void free_loading(void *value)
{
    log_loading *loading = value;
    log_catalogue_free(loading->catalogue);
    id_map_free(&loading->rows);
    free(loading->budgets);
    free(loading);
}

static const attachment_kind loading_kind = {free_loading};

static log_loading *loading_of(case_model *c)
{
    log_loading *loading = case_attached(c, &loading_kind);
    if (!loading) {
        loading = NEW(log_loading);
        loading->catalogue = log_catalogue_new();
        loading->budgets = NEW_ARRAY(message_budget, loading->catalogue->wanted.count);
        case_attach(c, &loading_kind, loading);
    }
    return loading;
}

static void begin_process(file_reading *r)
{
    for (size_t i = 0; i < r->loading->catalogue->wanted.count; i++)
        r->loading->budgets[i].in_process = 0;
}

static void add_topics(file_reading *r, uint32_t topics)
{
    for (uint32_t added = topics & ~r->topics; added; added &= added - 1) {
        size_t number = (size_t)__builtin_ctz(added);
        r->inputs[number] = loader_input(r->l, r->file->path, log_topic_by_number(number)->input_kind);
    }
    r->topics |= topics;
}

static void place_record(file_reading *r, const wanted_message *wanted)
{
    size_t number = (size_t)__builtin_ctz(r->topics & wanted->topic_bit ? wanted->topic_bit : r->topics);
    const char *host = log_topic_by_number(number)->component;
    log_record_row *record = &r->draft.record;
    record->component = text_equal(host, wanted->topic->embedded_in) ? host : wanted->topic->component;
    record->at = (location){r->inputs[number], (uint32_t)MIN_OF(r->draft.entry->line, UINT32_MAX)};
}

/* A record with no time takes its neighbour's: the one before, or at the head of a file the one after. */
static void follow_time(file_reading *r)
{
    case_model *c = r->l->c;
    log_record_row *record = &r->draft.record;
    if (!record->when)
        record->when = r->last_time;
    for (size_t row = r->first_row; record->when && !r->last_time && row < log_record_rows(c).count; row++)
        log_record_edit(c, row)->when = log_record_edit(c, row)->until = record->when;
    if (record->when != r->last_time)
        id_map_free(&r->twins);
    r->last_time = record->when;
}

/*
 * Workers can write the same line in the same millisecond, so such twins are numbered.
 * A banner is kept for each file that has it, since it tells where a process begins there.
 */
static void settle_identity(file_reading *r)
{
    log_record_row *record = &r->draft.record;
    uint64_t identity = hash_pair(record->identity, (uint64_t)record->when + r->l->options.is_downstream);
    if (record->starts_process)
        identity = hash_pair(identity, slice_hash(slice_of(r->file->path)));
    uint32_t earlier = id_map_get(&r->twins, (int64_t)identity) + 1;
    if (earlier < MOST_TWINS && r->twins.entries.count < LOG_MOST_ROUTINE)
        id_map_set(&r->twins, (int64_t)identity, earlier);
    record->identity = identity + earlier;
}

static bool is_within_budget(const message_budget *budget, log_retention retention)
{
    if (!budget->in_process)
        return true;
    if (retention == LOG_ROUTINE)
        return budget->in_process < ROUTINE_PER_PROCESS || budget->kept[LOG_ROUTINE] < LOG_MOST_ROUTINE;
    return retention == LOG_KEEP && budget->kept[LOG_KEEP] < LOG_MOST_KEPT;
}

/* A second copy of the file counts up to the same number, so it adds nothing. */
static void fold(file_reading *r, message_budget *budget)
{
    const log_record_row *record = &r->draft.record;
    log_record_row *last = log_record_edit(r->l->c, budget->last_row);
    budget->followers++;
    last->count = MAX_OF(last->count, budget->followers + 1);
    last->until = MAX_OF(last->until, record->when);
    if (r->draft.retention == LOG_KEEP && budget->followers == 1)
        input_report_problem(r->l->c, record->at, NULL, "it has more than %s records of kind %s; give a shorter period",
                             human_number(LOG_MOST_KEPT).text, record->kind);
}

static void store(file_reading *r, const log_message *message, message_budget *budget)
{
    log_draft *draft = &r->draft;
    uint32_t row = id_map_get(&r->loading->rows, (int64_t)draft->record.identity);
    if (row == NO_ROW) {
        log_draft_fill(draft, message);
        if (draft->retention == LOG_DROP)
            return;
        follow_time(r);
        if (!is_within_budget(budget, draft->retention)) {
            fold(r, budget);
            return;
        }
        row = log_draft_commit(draft);
        id_map_set(&r->loading->rows, (int64_t)draft->record.identity, row);
        budget->kept[draft->retention]++;
    }
    r->last_time = MAX_OF(r->last_time, log_record_at(r->l->c, row)->when);
    budget->in_process++;
    budget->last_row = row;
    budget->followers = 0;
}

static void read_entry(file_reading *r, const log_entry *entry, size_t id)
{
    const wanted_message *wanted = &r->loading->catalogue->wanted.items[id];
    const log_message *message = wanted->message;
    bool is_common = message->is_common || entry->is_loose || message->proves;
    if (log_message_identifies(message, entry) || (!r->topics && !is_common))
        add_topics(r, wanted->topic_bit);
    if ((is_common && !(r->topics & wanted->topic_bit)) || (message->retention == LOG_DROP && !message->read))
        return;
    if (message->starts_process)
        begin_process(r);

    log_draft_begin(&r->draft, entry, message);
    place_record(r, wanted);
    follow_time(r);
    settle_identity(r);
    store(r, message, &r->loading->budgets[id]);
}

static void describe_inputs(file_reading *r, const log_lines *lines)
{
    /* A rotated file may hold nothing of interest, and is no mistake on the command line. */
    if (!r->topics && r->file->is_named)
        input_set_number(r->l->c, loader_input(r->l, r->file->path, "log"), "lines", (int64_t)lines->count);
    for (uint32_t left = r->topics; left; left &= left - 1)
        input_set_number(r->l->c, r->inputs[__builtin_ctz(left)], "lines", (int64_t)lines->count);
    if (lines->overflow && r->l->last_input != NO_ROW)
        input_report_problem(r->l->c, (location){r->l->last_input, (uint32_t)lines->overflow}, NULL,
                             "its line ends are missing: a line of over %s holds many records",
                             human_bytes(LOG_LONGEST_LINE).text);
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    log_loading *loading = loading_of(l->c);
    file_reading r = {l, file, loading, .draft.c = l->c, .first_row = (uint32_t)log_record_rows(l->c).count};
    slice head;
    /* A failure here is sticky, and is met again after the bytes before it. */
    if (stream_peek(content, HEAD_BYTES, &head, err) == ST_OK || head.len)
        add_topics(&r, log_catalogue_survey(loading->catalogue, slice_head(head, HEAD_BYTES)).topics);
    begin_process(&r);

    log_reader records = {.lines.in = content, .sieve.matcher = &loading->catalogue->matcher};
    log_entry entry;
    status st;
    for (size_t id; (st = log_reader_next(&records, &entry, &id, err)) == ST_OK;)
        read_entry(&r, &entry, id);

    describe_inputs(&r, &records.lines);
    log_reader_free(&records);
    log_draft_free(&r.draft);
    id_map_free(&r.twins);
    return st == ST_END ? ST_OK : st;
}

static int bid(const input_file *file, slice head)
{
    (void)file;
    log_catalogue *catalogue = log_catalogue_new();
    log_survey survey = log_catalogue_survey(catalogue, head);
    log_catalogue_free(catalogue);
    return survey.is_log ? BID_LIKELY : BID_NONE;
}

static status finish(loader *l, error *err)
{
    (void)err;
    case_attach(l->c, &loading_kind, NULL);
    return ST_OK;
}

const reader component_log_reader = {.bid = bid, .shares_text = true, .load = load, .finish = finish};
