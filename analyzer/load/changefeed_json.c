#include "analyzer/load/changefeed_json.h"

#include "analyzer/model/relations/claims.h"
#include "formats/base/redact.h"

static bool is_same_key(const char *spelt, const char *key)
{
    while (*key && (*spelt == *key || (*spelt == '-' && *key == '_'))) {
        spelt++;
        key++;
    }
    return !*key && !*spelt;
}

static const json_value *member(const json_value *object, const char *key)
{
    JSON_EACH(item, object)
        if (item->key && is_same_key(item->key, key) && item->type != JSON_NULL)
            return item;
    return NULL;
}

static const char *kept_text(case_model *c, const json_value *value, const char *fallback)
{
    return value && value->text && *value->text ? case_intern(c, slice_of(redact(&c->memory, value->text))) : fallback;
}

static uint64_t tso_of(const json_value *value, uint64_t fallback)
{
    uint64_t tso = 0;
    return value && slice_to_u64(slice_of(value->text), &tso) ? tso : fallback;
}

static void read_config(case_model *c, const json_value *config, changefeed_row *feed)
{
    const json_value *mysql = member(member(config, "sink"), "mysql_config");
    feed->read_timeout = kept_text(c, member(mysql, "read_timeout"), NULL);
    feed->write_timeout = kept_text(c, member(mysql, "write_timeout"), NULL);
    buf skipped = {0};
    JSON_EACH(ts, member(member(config, "filter"), "ignore_txn_start_ts"))
        if (tso_of(ts, 0))
            buf_printf(&skipped, "%s%s", skipped.len ? ", " : "", ts->text);
    feed->skipped_start_ts = skipped.len ? case_intern(c, buf_slice(&skipped)) : NULL;
    buf_free(&skipped);
}

static void read_error(case_model *c, const json_value *failure, changefeed_row *feed)
{
    const char *code = kept_text(c, member(failure, "code"), "");
    feed->error = kept_text(c, member(failure, "message"), *code ? code : NULL);
    if (feed->error && !strstr(feed->error, code))
        feed->error = case_intern(c, slice_of(arena_printf(&c->memory, "[%s]%s", code, feed->error)));
    slice time = slice_of(json_member_text(failure, "time"));
    zoned_moment when;
    if (moment_take(&time, &when) && when.has_zone)
        feed->error_time = when.when;
}

bool changefeed_from_json(case_model *c, changefeed_row known, const json_value *object)
{
    const json_value *summary = member(object, "summary") ? member(object, "summary") : object;
    if (!member(summary, "state") && !member(object, "sink_uri"))
        return false;
    known.space = kept_text(c, member(object, "namespace"), kept_text(c, member(object, "keyspace"), known.space));
    known.id = kept_text(c, member(object, "id"), kept_text(c, member(object, "changefeed_id"), known.id));
    known.state = kept_text(c, member(summary, "state"), NULL);
    known.sink_uri = kept_text(c, member(object, "sink_uri"), NULL);
    known.start_ts = tso_of(member(object, "start_ts"), 0);
    static const char *const checkpoint_keys[] = {"tso", "checkpoint_tso", "checkpoint_ts"};
    for (size_t i = 0; i < COUNT_OF(checkpoint_keys); i++)
        known.checkpoint_ts = tso_of(member(summary, checkpoint_keys[i]), known.checkpoint_ts);
    read_config(c, member(object, "config"), &known);
    read_error(c, member(summary, "error") ? member(summary, "error") : member(summary, "warning"), &known);

    if (member(object, "keyspace"))
        claim_make(c, (claim_row){"cdc-arch", "new", CLAIM_FACTS, "the changefeed has a keyspace", known.at});
    if (!input_at(c, known.at.input)->is_downstream)
        *changefeed_add(c) = known;
    return true;
}
