#include "analyzer/sim/cdc/episodes.h"

#include "analyzer/model/relations/log_records.h"
#include "analyzer/model/relations/story.h"
#include "formats/history/job_query.h"

enum { UNKNOWN_DATABASE = 1049 };
enum { KEY_START_TS, KEY_COMMIT_TS, KEY_TEXT, KEY_NONE, KEY_COUNT };

typedef struct {
    case_model *c;
    cdc_story *story;
    id_map latest; /* episodes, by key_of() */
} builder;

/* What one record says of its DDL. The last value stands for "any DDL". */
typedef struct {
    const char *space, *changefeed;
    uint64_t values[KEY_COUNT];
} identity;

static int64_t key_of(const char *changefeed, size_t kind, uint64_t value)
{
    return (int64_t)hash_pair(hash_pair((uintptr_t)changefeed, kind), value);
}

static bool differ(uint64_t a, uint64_t b)
{
    return a && b && a != b;
}

static bool fits(const cdc_episode *e, const identity *id, size_t kind, bool opens)
{
    if (differ((uintptr_t)e->changefeed, (uintptr_t)id->changefeed) ||
        differ((uintptr_t)e->space, (uintptr_t)id->space) || differ(e->start_ts, id->values[KEY_START_TS]) ||
        differ(e->commit_ts, id->values[KEY_COMMIT_TS]))
        return false;
    if (kind == KEY_NONE)
        return !e->is_closed && !differ(e->sql_hash, id->values[KEY_TEXT]);
    /* One transaction can hold several DDLs, and a statement that has ended can come again. */
    if (e->is_closed && opens)
        return kind != KEY_TEXT && !differ(e->sql_hash, id->values[KEY_TEXT]);
    return true;
}

static cdc_episode *find_episode(builder *b, const identity *id, bool opens)
{
    for (size_t kind = 0; kind < KEY_COUNT; kind++) {
        const char *changefeeds[] = {id->changefeed, NULL};
        for (size_t i = 0; i < COUNT_OF(changefeeds) && (id->values[kind] || kind == KEY_NONE); i++) {
            uint32_t row = id_map_get(&b->latest, key_of(changefeeds[i], kind, id->values[kind]));
            if (row != NO_ROW && fits(&b->story->episodes.items[row], id, kind, opens))
                return &b->story->episodes.items[row];
        }
    }
    return vec_push(&b->story->episodes);
}

/* Many lines name no changefeed, so an episode is also filed under none. */
static cdc_episode *join_episode(builder *b, const identity *id, bool opens, moment when)
{
    cdc_episode *e = find_episode(b, id, opens);
    e->space = e->space ? e->space : id->space;
    e->changefeed = e->changefeed ? e->changefeed : id->changefeed;
    e->start_ts = e->start_ts ? e->start_ts : id->values[KEY_START_TS];
    e->commit_ts = e->commit_ts ? e->commit_ts : id->values[KEY_COMMIT_TS];
    e->first_seen = e->first_seen ? e->first_seen : when;
    e->last_seen = MAX_OF(e->last_seen, when);
    uint32_t row = (uint32_t)(e - b->story->episodes.items);
    for (size_t kind = 0; kind < KEY_COUNT; kind++)
        if (id->values[kind] || kind == KEY_NONE) {
            id_map_set(&b->latest, key_of(e->changefeed, kind, id->values[kind]), row);
            id_map_set(&b->latest, key_of(NULL, kind, id->values[kind]), row);
        }
    return e;
}

/* The number in "Error 1146 (42S02): ..." or "Error 1146: ...", or 0. */
static int mysql_error_code(slice error)
{
    for (size_t at; (at = slice_find(error, "Error ")) != NOT_FOUND;) {
        error = slice_from(error, at + strlen("Error "));
        int64_t code = 0;
        if (slice_to_i64(slice_take_digits(&error), &code) && code < 100000 &&
            (slice_starts_with(error, ":") || slice_starts_with(error, " (")))
            return (int)code;
    }
    return 0;
}

static bool is_ignored_code(int code)
{
    static const int codes[] = {1007, 1008, 1050, 1051, 1054, 1060, 1061, 1068, 1091, 1176, 1507, 1517, 1831};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (codes[i] == code)
            return true;
    return false;
}

static void keep_first(cdc_line *kept, cdc_line line)
{
    if (!kept->text)
        *kept = line;
}

static void meet_error(cdc_episode *e, slice error, cdc_line line)
{
    int code = mysql_error_code(error);
    e->used_all_tries |= slice_contains(error, "reach maximum try: 20");
    e->last_error = error.len ? error.ptr : e->last_error;
    if (slice_contains(error, "ErrTiDBUnexpectedJobMeta")) {
        keep_first(&e->batch_error, line);
    } else if (slice_contains(error, "schema 0 not found")) {
        keep_first(&e->flashback_error, line);
    } else if (slice_contains(error, "ErrDDLStateNotFound") || slice_contains(error, "DDL state not found")) {
        keep_first(&e->wait_miss, line);
    } else if (code && !is_ignored_code(code)) {
        e->rejection = line;
        e->error_code = code;
    } else if (slice_contains(error, "context canceled")) {
        return;
    } else if (e->is_waiting && slice_contains(error, "ErrExecDDLFailed") &&
               !slice_contains(error, "invalid connection")) {
        e->wait_failure = line;
    } else if (slice_contains(error, "invalid connection") || slice_contains(error, "context deadline exceeded")) {
        if (!e->wait.text)
            keep_first(&e->timeout, line);
    } else {
        keep_first(&e->other_error, line);
    }
    e->is_waiting = false;
}

static void meet_try(cdc_episode *e, cdc_line line)
{
    if (e->timeout.text || e->wait_miss.text)
        keep_first(&e->resend, line);
}

static void succeed(cdc_episode *e, cdc_line line)
{
    e->success = line;
    e->rejection = e->gave_up = e->other_error = e->wait_failure = (cdc_line){0};
    e->is_waiting = false;
    e->is_closed = true;
}

static void meet_failed_try(cdc_episode *e, slice error, cdc_line line)
{
    meet_try(e, line);
    e->failures++;
    e->timeouts += slice_contains(error, "invalid connection") || slice_contains(error, "context deadline exceeded");
    e->is_closed = e->released.text != NULL;
    e->success = (cdc_line){0};
    meet_error(e, error, line);
}

static void follow_sink(cdc_episode *e, slice kind, slice error, cdc_line line)
{
    if (slice_is(kind, "try")) {
        meet_try(e, line);
        e->tries++;
    } else if (slice_is(kind, "try-failed")) {
        meet_failed_try(e, error, line);
    } else if (slice_is(kind, "ignored")) {
        meet_try(e, line);
        succeed(e, line);
        e->ignored = line;
        e->error_code = mysql_error_code(error);
        e->last_error = error.ptr;
        e->rejection = e->error_code == UNKNOWN_DATABASE ? line : (cdc_line){0};
    } else if (slice_is(kind, "executed") || slice_is(kind, "index-done") || slice_is(kind, "wait-succeeded")) {
        if (slice_is(kind, "executed"))
            meet_try(e, line);
        if (!e->ignored.text)
            succeed(e, line);
    } else if (slice_is(kind, "round-succeeded") && !e->released.text && !e->success.text) {
        succeed(e, line);
    } else if (slice_is(kind, "round-failed")) {
        meet_error(e, error, line);
    } else if (slice_is(kind, "gave-up")) {
        e->gave_up = line;
        e->has_failed_changefeed = true;
    } else if (slice_is(kind, "batch-panic")) {
        keep_first(&e->batch_error, line);
    }
}

static void follow_wait(const case_model *c, cdc_episode *e, const log_record_row *record, slice kind)
{
    cdc_line line = {record->at, record->text};
    if (log_record_text(c, record, "state"))
        e->wait_state = log_record_text(c, record, "state");
    (void)duration_parse(slice_of(log_record_text(c, record, "read_timeout")), &e->read_timeout);
    if (slice_is(kind, "wait") || slice_is(kind, "still-waiting")) {
        keep_first(&e->wait, line);
        e->still_waiting = slice_is(kind, "wait") ? (cdc_line){0} : line;
        e->is_waiting = true;
        e->is_closed = false;
    } else if (slice_is(kind, "wait-missed")) {
        keep_first(&e->wait_miss, line);
        e->is_waiting = false;
    } else if (slice_is(kind, "index-released")) {
        keep_first(&e->released, line);
        e->adds_index = e->is_closed = true;
        e->is_waiting = false;
    } else if (slice_is(kind, "index-failed")) {
        e->index_failure = line;
    }
}

static void take_statement(case_model *c, cdc_episode *e, const log_record_row *record, uint64_t hash)
{
    const char *sql = log_record_text(c, record, "sql");
    /* The owner's lines may hold the upstream's text; the sink's hold what was sent. */
    bool is_owners = log_record_is(record, "ticdc.begin") || slice_starts_with(slice_of(record->kind), "ticdc.round");
    if (sql && sql != e->sql && !(e->sql && (is_owners || log_record_is(record, "ticdc.error")))) {
        query_shape shape = job_query_shape(slice_of(sql), &c->memory);
        e->sql = sql;
        e->sql_hash = hash;
        e->db = e->db ? e->db : shape.db;
        e->table = e->table ? e->table : shape.table;
        e->adds_index |= shape.adds_index;
    }
    if (log_record_text(c, record, "db"))
        e->db = log_record_text(c, record, "db");
    if (log_record_text(c, record, "table"))
        e->table = log_record_text(c, record, "table");
    e->adds_index |= log_record_number(c, record, "type") == JOB_ADD_INDEX;
}

static void tell(case_model *c, const log_record_row *record, slice kind, const cdc_episode *e)
{
    static const struct {
        const char *kind, *text, *key;
        event_tone tone;
    } tellings[] = {
        {"start", "TiCDC starts", "release"},
        {"begin", "a DDL is sent downstream", "sql"},
        {"executed", "it is executed"},
        {"ignored", "its error is ignored", "error", TONE_WARNING},
        {"try-failed", "a try fails", "error", TONE_WARNING},
        {"round-failed", "the DDL fails", "error", TONE_ERROR},
        {"error", "the changefeed meets an error", "error", TONE_ERROR},
        {"gave-up", "the changefeed is failed", "changefeed", TONE_ERROR},
        {"wait", "the connection ends, and TiCDC waits for the job", "sql", TONE_WARNING},
        {"still-waiting", "the job is still running downstream"},
        {"wait-succeeded", "the job has finished downstream"},
        {"wait-missed", "the job is not found downstream", "state", TONE_ERROR},
        {"index-released", "an index is left to the background", "sql", TONE_WARNING},
        {"index-done", "the index is built"},
        {"index-failed", "the index fails", "sql", TONE_ERROR},
        {"held", "the next DDL waits for a downstream job", "job"},
    };
    for (size_t i = 0; i < COUNT_OF(tellings); i++) {
        if (!slice_is(kind, tellings[i].kind))
            continue;
        const char *value = tellings[i].key ? log_record_text(c, record, tellings[i].key) : NULL;
        const char *changefeed = e ? e->changefeed : NULL;
        event_row event = {
            record->when,           .component = "ticdc", .kind = tellings[i].kind, .tone = tellings[i].tone,
            .count = record->count, .at = record->at};
        const char *commit_ts = slice_is(kind, "begin") ? log_record_text(c, record, "commit_ts") : NULL;
        story_add(c, event, "%s%s%s%s%s%s%s", changefeed ? changefeed : "", changefeed ? ": " : "", tellings[i].text,
                  commit_ts ? ", with commit ts " : "", commit_ts ? commit_ts : "", value ? ": " : "",
                  value ? value : "");
    }
}

/* A changefeed's error may come from rows, which are tried 8 times, not 20. */
static bool names_a_ddl(slice error)
{
    return slice_contains(error, "DDL") || slice_contains(error, "reach maximum try: 20");
}

static bool names_rows(slice error)
{
    return !names_a_ddl(error) &&
           (slice_contains(error, "reach maximum try") || slice_contains(error, "Failed query info"));
}

static void meet_changefeed_error(cdc_episode *e, slice error, cdc_line line)
{
    bool is_known_ddl = e->sql || e->failures || names_a_ddl(error);
    bool is_schema_error =
        slice_contains(error, "ErrTiDBUnexpectedJobMeta") || slice_contains(error, "schema 0 not found");
    e->may_be_dml = !is_known_ddl;
    if (!names_rows(error) && (is_known_ddl || is_schema_error || mysql_error_code(error))) {
        meet_error(e, error, line);
    } else {
        keep_first(&e->other_error, line);
        e->last_error = error.ptr;
    }
}

static void follow_record(builder *b, const log_record_row *record)
{
    case_model *c = b->c;
    slice kind = slice_of(record->kind + strlen("ticdc."));
    if (record->starts_process || slice_is(kind, "architecture") || slice_is(kind, "held")) {
        tell(c, record, kind, NULL);
        return;
    }
    uint64_t hash = (uint64_t)log_record_number(c, record, "sql_hash");
    bool is_rewrite = slice_is(kind, "rewritten");
    bool opens = is_rewrite || slice_is(kind, "begin") || slice_starts_with(kind, "try") || slice_is(kind, "wait");
    identity id = {log_record_text(c, record, "namespace"),
                   log_record_text(c, record, "changefeed"),
                   {log_record_tso(c, record, "start_ts"), log_record_tso(c, record, "commit_ts"), hash}};
    cdc_episode *e = join_episode(b, &id, opens, record->when);
    if (is_rewrite)
        id_map_set(&b->latest, key_of(e->changefeed, KEY_TEXT, (uint64_t)log_record_number(c, record, "upstream_hash")),
                   (uint32_t)(e - b->story->episodes.items));
    take_statement(c, e, record, hash);
    if (e->first_seen == record->when && (slice_is(kind, "begin") || slice_is(kind, "try") || is_rewrite))
        e->began = record->when;

    slice error = slice_of(log_record_text(c, record, "error"));
    cdc_line line = {record->at, record->text};
    if (slice_is(kind, "error"))
        meet_changefeed_error(e, error, line);
    else
        follow_sink(e, kind, error, line);
    follow_wait(c, e, record, kind);
    tell(c, record, kind, e);
}

static void follow_changefeed(builder *b, const changefeed_row *feed)
{
    identity id = {feed->space, feed->id};
    cdc_episode *e = join_episode(b, &id, false, feed->error_time);
    e->has_failed_changefeed |= text_equal(feed->state, "failed") || text_equal(feed->state, "error");
    cdc_line line = {feed->at, feed->error};
    meet_changefeed_error(e, slice_of(feed->error), line);
    if (e->has_failed_changefeed)
        e->gave_up = line;
    event_row event = {feed->error_time, .component = "ticdc", .kind = "changefeed-error", .tone = TONE_ERROR,
                       .at = feed->at};
    story_add(b->c, event, "%s is %s: %s", feed->id ? feed->id : "the changefeed",
              feed->state ? feed->state : "in error", feed->error);
}

void episodes_rebuild(case_model *c, cdc_story *story)
{
    builder b = {c, story};
    log_record_order records = log_records_in_order(c, "ticdc.");
    FOR_EACH(record, records)
        follow_record(&b, *record);
    FOR_EACH(feed, changefeed_rows(c))
        if (feed->error)
            follow_changefeed(&b, feed);
    vec_free(&records);
    id_map_free(&b.latest);
}
