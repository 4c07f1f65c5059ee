#include "analyzer/rules/logs/failure.h"

#include "analyzer/rules/logs/failure_texts.h"

typedef struct {
    const case_model *c;
    const restore_run *run;
    const failure_text *text;
    log_record_order records;          /* those that tell of the first cause, by time */
    VEC(const log_field_row *) values; /* the first of each name */
    uint64_t retries, cancellations;
} failure;

static const char *text_of(const failure *why, const char *key)
{
    return why->run->first_cause ? log_record_text(why->c, why->run->first_cause, key) : NULL;
}

/* "text.file" and "number.size" are called file and size. */
static const char *value_name(const log_field_row *field)
{
    slice key = slice_of(field->key);
    return slice_take(&key, "text.") || slice_take(&key, "number.") ? key.ptr : NULL;
}

static const char *value_called(const failure *why, slice name)
{
    FOR_EACH(field, why->values)
        if (slice_is(name, value_name(*field)))
            return (*field)->value;
    return NULL;
}

static bool tells_of_first_cause(const failure *why, const log_record_row *record)
{
    const char *key = text_of(why, "rule") ? "rule" : text_of(why, "code") ? "code" : "innermost";
    return record == why->run->first_cause ||
           (text_of(why, key) && text_equal(log_record_text(why->c, record, key), text_of(why, key)));
}

static bool has_fewer_keys(const failure *why)
{
    uint64_t expected;
    uint64_t actual;
    return slice_to_u64(slice_of(value_called(why, SLICE("expected_kvs"))), &expected) &&
           slice_to_u64(slice_of(value_called(why, SLICE("actual_kvs"))), &actual) && actual < expected;
}

/* BR's message for an unparsable backupmeta is the same with a key and without. */
static const failure_text *choose_text(const failure *why)
{
    const char *method = run_flag(why->c, why->run, "crypter.method");
    if (text_equal(text_of(why, "reason"), "unparsable") && method && !slice_is_nocase(slice_of(method), "plaintext"))
        return failure_text_for("encryption-key", NULL);
    return failure_text_for(text_of(why, "rule"), has_fewer_keys(why) ? "fewer-keys" : text_of(why, "reason"));
}

static failure gather(const case_model *c, const restore_run *run)
{
    failure why = {c, run};
    FOR_EACH(next, run->records) {
        const log_record_row *record = *next;
        if (!tells_of_first_cause(&why, record)) {
            why.cancellations += log_record_number(c, record, "is-cancellation") ? record->count : 0;
            continue;
        }
        why.retries += log_record_is(record, "br.retry") ? record->count : 0;
        *vec_push(&why.records) = record;
        FOR_EACH(field, log_record_fields(c, record))
            if (value_name(field) && !value_called(&why, slice_of(value_name(field))))
                *vec_push(&why.values) = field;
    }
    why.text = choose_text(&why);
    return why;
}

static void put_detail(const failure *why, buf *message)
{
    size_t start = message->len;
    slice part;
    slice rest = slice_of(why->text->detail);
    if (rest.len)
        buf_put_byte(message, ' ');
    while (slice_split(&rest, '{', &part)) {
        buf_put(message, part);
        if (!slice_split(&rest, '}', &part))
            break;
        const char *value = value_called(why, part);
        if (!value) {
            message->len = start;
            return;
        }
        buf_put_text(message, value);
    }
}

static void put_message(const failure *why, buf *message)
{
    const log_record_row *cause = why->run->first_cause;
    buf_put_text(message,
                 why->run->ending == RUN_FAILED ? "The restore failed" : "The restore was failing when its log ends");
    if (why->text->summary)
        buf_printf(message, ": %s.", why->text->summary);
    else if (cause && log_record_is(cause, "br.signal"))
        buf_put_text(message, ": a signal stopped BR.");
    else if (text_of(why, "innermost"))
        buf_printf(message, ": %s%s", text_of(why, "innermost"),
                   slice_ends_with(slice_of(text_of(why, "innermost")), ".") ? "" : ".");
    else
        buf_put_text(message, ", and the lines given do not say why.");
    if (!why->text->summary && value_called(why, SLICE("file")))
        buf_printf(message, " BR was restoring %s.", value_called(why, SLICE("file")));
    put_detail(why, message);
}

/* BR parts names with spaces or commas, and sometimes quotes them. */
static bool take_name(slice *list, slice *name)
{
    while (list->len && strchr(" ,", list->ptr[0]))
        *list = slice_from(*list, 1);
    bool is_quoted = false;
    size_t length = 0;
    for (; length < list->len && (is_quoted || !strchr(" ,", list->ptr[length])); length++)
        is_quoted ^= list->ptr[length] == '`';
    *name = slice_head(*list, length);
    *list = slice_from(*list, length);
    return length > 0;
}

static const char *unquoted(finding *f, slice name)
{
    if (name.len >= 2 && slice_ends_with(name, "`") && slice_take(&name, "`"))
        name.len--;
    return arena_copy(f->memory, name);
}

void failure_add_tables(const case_model *c, const log_record_row *record, finding *f)
{
    slice name;
    for (slice list = slice_of(log_record_text(c, record, "text.tables")); take_name(&list, &name);) {
        size_t dot = slice_starts_with(name, "`") ? slice_find(name, ".`") : slice_find_byte(name, '.');
        if (dot != NOT_FOUND)
            finding_table(f, unquoted(f, slice_head(name, dot)), unquoted(f, slice_from(name, dot + 1)), 0);
    }
    for (slice list = slice_of(log_record_text(c, record, "text.databases")); take_name(&list, &name);)
        finding_table(f, unquoted(f, name), NULL, 0);
    if (log_record_text(c, record, "text.system_table"))
        finding_table(f, "mysql", log_record_text(c, record, "text.system_table"), 0);
    else if (log_record_text(c, record, "table"))
        finding_table(f, log_record_text(c, record, "db"), log_record_text(c, record, "table"), 0);
}

static void put_value(finding *f, const log_field_row *field)
{
    static const char *const lists[] = {"tables", "databases", "objects", "changefeeds"};
    json_writer *w = finding_data(f, value_name(field));
    slice value = slice_of(field->value);
    int64_t number;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (text_equal(value_name(field), lists[i])) {
            json_begin_array(w, NULL);
            for (slice name; take_name(&value, &name);)
                json_put_slice(w, NULL, name);
            json_end_array(w);
            return;
        }
    if (slice_starts_with(slice_of(field->key), "number.") && slice_to_i64(value, &number))
        json_put_int(w, NULL, number);
    else
        json_put_slice(w, NULL, value);
}

static finding *describe(const failure *why, const char *cause, result *out)
{
    const restore_run *run = why->run;
    buf message = {0};
    put_message(why, &message);
    bool is_sure = run->ending == RUN_FAILED || why->text->summary;
    finding *f = finding_add(out, why->text->rule, SEV_ERROR, is_sure ? CERTAINTY_OBSERVED : CERTAINTY_POSSIBLE, "%s",
                             buf_text(&message));
    buf_free(&message);
    f->cause = cause;

    FOR_EACH(field, why->values)
        put_value(f, *field);
    json_put_text(finding_data(f, "error"), NULL, text_of(why, "error"));
    json_put_text(finding_data(f, "cause"), NULL, text_of(why, "innermost"));
    json_put_text(finding_data(f, "code"), NULL, text_of(why, "code"));
    json_put_text(finding_data(f, "reason"), NULL, text_of(why, "reason"));
    json_put_text(finding_data(f, "br_task"), NULL,
                  run->summary ? log_record_text(why->c, run->summary, "task") : NULL);
    json_put_int(finding_data(f, "retries"), NULL, (int64_t)why->retries);
    json_put_int(finding_data(f, "cancellations"), NULL, (int64_t)why->cancellations);

    finding_advise(
        f, "%s",
        why->text->summary || text_of(why, "error")
            ? why->text->advice
            : "Give brlint the whole of BR's log, or what BR printed last, unless BR was stopped on purpose.");
    if (why->text->command)
        finding_command(f, "%s", why->text->command);
    if (run_last_record(run, "br.schedulers-left"))
        finding_advise(f, "BR left PD's schedulers changed for the next try. If there will be none, set them back.");
    return f;
}

static void cite(const failure *why, finding *f)
{
    FOR_EACH(record, why->records) {
        failure_add_tables(why->c, *record, f);
        finding_evidence(f, (*record)->at, "%s", (*record)->text);
    }
    const log_record_row *last =
        why->run->summary ? why->run->summary : why->run->records.items[why->run->records.count - 1];
    if (!why->records.count)
        finding_evidence(f, last->at, "%s", last->text);
}

/* An error that BR was still retrying is reported only if it is known or grave: most pass. */
static bool is_worth_reporting(const case_model *c, const restore_run *run)
{
    const log_record_row *cause = run->first_cause;
    return run->is_restore && run->ending != RUN_SUCCEEDED &&
           (run->ending == RUN_FAILED || (cause && (cause->level >= LEVEL_ERROR || log_record_text(c, cause, "rule"))));
}

typedef struct {
    finding *f;
    int64_t runs;
    bool later_run_succeeded;
} reported;

void failures_report(const case_model *c, const restore_log *log, result *out)
{
    VEC(reported) found = {0};
    id_map places = {0};
    bool later_run_succeeded = false;
    /* The latest run first: its values are the ones to act on. */
    for (size_t number = log->runs.count; number-- > 0;) {
        const restore_run *run = &log->runs.items[number];
        later_run_succeeded |= run->is_restore && run->ending == RUN_SUCCEEDED;
        if (!is_worth_reporting(c, run))
            continue;
        failure why = gather(c, run);
        const char *cause = why.text->summary || !text_of(&why, "innermost") ? "" : text_of(&why, "innermost");
        int64_t key = (int64_t)hash_pair(slice_hash(slice_of(why.text->rule)), slice_hash(slice_of(cause)));
        uint32_t place = id_map_get(&places, key);
        reported *same = place < found.count ? &found.items[place] : vec_push(&found);
        if (!same->f) {
            *same = (reported){describe(&why, cause, out), 0, later_run_succeeded};
            id_map_set(&places, key, (uint32_t)found.count - 1);
        }
        same->runs++;
        cite(&why, same->f);
        vec_free(&why.records);
        vec_free(&why.values);
    }
    FOR_EACH(next, found) {
        json_put_int(finding_data(next->f, "failed_runs"), NULL, next->runs);
        json_put_bool(finding_data(next->f, "later_run_succeeded"), NULL, next->later_run_succeeded);
        if (next->runs > 1)
            next->f->message = arena_printf(&out->memory, "%s %s failed this way.", next->f->message,
                                            human_count((uint64_t)next->runs, "run").text);
        if (next->later_run_succeeded)
            next->f->message = arena_printf(&out->memory, "%s A later run succeeded.", next->f->message);
    }
    id_map_free(&places);
    vec_free(&found);
}
