#include "analyzer/rules/cdc/setup.h"

#include "analyzer/model/history_view.h"
#include "analyzer/model/relations/claims.h"
#include "analyzer/model/relations/cluster_facts.h"
#include "analyzer/model/relations/log_records.h"
#include "formats/base/quote.h"

#include <inttypes.h>

#define DEFAULT_TIMEOUT (2 * MICROS_PER_MINUTE)
#define HOUR (60 * MICROS_PER_MINUTE)

static int64_t timeout_of(slice uri, const char *parameter, const char *configured)
{
    int64_t timeout = 0;
    slice query = slice_from(uri, slice_find_byte(uri, '?'));
    (void)slice_take(&query, "?");
    for (slice pair; slice_split(&query, '&', &pair);)
        if (slice_take(&pair, parameter) && slice_take(&pair, "=") && duration_parse(pair, &timeout))
            return timeout;
    return duration_parse(slice_of(configured), &timeout) ? timeout : DEFAULT_TIMEOUT;
}

/* TiCDC asks the server, whatever the scheme; so does this, where an input has the answer. */
static bool sink_is_tidb(const case_model *c, slice uri)
{
    const cluster_fact_row *version = cluster_fact_find(c, "version", true);
    if (version)
        return slice_contains(slice_of(version->value), "TiDB");
    return history_of(c, CLUSTER_DOWNSTREAM)->exports.count || !slice_starts_with(uri, "mysql") ||
           slice_contains(uri, ":4000");
}

static cdc_setup setup_of(const case_model *c, changefeed_row feed)
{
    cdc_setup setup = {c->settings.target, .feed = feed};
    slice version = slice_of(claim_value(c, "cdc"));
    (void)release_parse(version, &setup.version);
    setup.is_new_architecture = text_equal(claim_value(c, "cdc-arch"), "new");
    if (claim_value(c, "sink-uri"))
        setup.feed.sink_uri = claim_value(c, "sink-uri");

    slice uri = slice_of(setup.feed.sink_uri);
    setup.sends_sql = !uri.len || slice_starts_with(uri, "mysql") || slice_starts_with(uri, "tidb");
    setup.sink_is_tidb = sink_is_tidb(c, uri);
    setup.read_timeout = timeout_of(uri, "read-timeout", feed.read_timeout);
    setup.write_timeout = timeout_of(uri, "write-timeout", feed.write_timeout);
    /* That one pre-release has master's number, but was cut before the wait was written. */
    setup.waits = setup.sink_is_tidb && !slice_contains(version, "9.0.0-beta.1") &&
                  (setup.is_new_architecture || release_has(setup.version, CDC_CLASSIC_WAITS));
    return setup;
}

static void join(changefeed_row *into, const changefeed_row *seen)
{
    const char **texts[] = {&into->state, &into->sink_uri, &into->read_timeout, &into->write_timeout,
                            &into->skipped_start_ts};
    const char *values[] = {seen->state, seen->sink_uri, seen->read_timeout, seen->write_timeout,
                            seen->skipped_start_ts};
    /* Only the client shows a state, and what it shows is newer than the log. */
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (values[i] && (!*texts[i] || seen->state))
            *texts[i] = values[i];
    into->start_ts = MAX_OF(into->start_ts, seen->start_ts);
    into->checkpoint_ts = MAX_OF(into->checkpoint_ts, seen->checkpoint_ts);
}

cdc_setups cdc_setups_of(const case_model *c)
{
    VEC(changefeed_row) feeds = {0};
    id_map rows = {0};
    FOR_EACH(seen, changefeed_rows(c)) {
        int64_t key = (int64_t)hash_pointers(text_equal(seen->space, "default") ? NULL : seen->space, seen->id);
        uint32_t row = id_map_get(&rows, key);
        if (row < feeds.count) {
            join(&feeds.items[row], seen);
            continue;
        }
        id_map_set(&rows, key, (uint32_t)feeds.count);
        *vec_push(&feeds) = *seen;
    }
    cdc_setups setups = {0};
    FOR_EACH(feed, feeds)
        if (!text_equal(feed->state, "finished") && !text_equal(feed->state, "removed"))
            *vec_push(&setups) = setup_of(c, *feed);
    bool is_in_use = claim_value(c, "cdc") || claim_value(c, "cdc-arch") || claim_value(c, "sink-uri") ||
                     case_has_input(c, "cdc-log");
    if (is_in_use && !case_has_input(c, "cdc-changefeeds") && !feeds.count)
        *vec_push(&setups) = setup_of(c, (changefeed_row){NOWHERE});
    vec_free(&feeds);
    id_map_free(&rows);
    return setups;
}

cdc_setup cdc_setup_for(const case_model *c, const cdc_setups *setups, const char *changefeed)
{
    FOR_EACH(setup, *setups)
        if (changefeed ? setup->feed.id == changefeed : setups->count == 1)
            return *setup;
    return setup_of(c, (changefeed_row){NOWHERE, .id = changefeed});
}

void cdc_rely_on(result *out, const cdc_setup *setup)
{
    const claim_row *version = claim_best(out->c, "cdc");
    const claim_row *architecture = claim_best(out->c, "cdc-arch");
    result_assume(out, "cdc", release_is_known(setup->version) ? release_text(setup->version).text : NULL,
                  version ? version->source : "taken to be the target's release; give --cdc");
    result_assume(out, "cdc-arch", setup->is_new_architecture ? "new" : "classic",
                  architecture ? architecture->source : "TiCDC's default; give --cdc-arch");
    result_assume(out, "cdc-sink",
                  arena_printf(&out->memory, "%s, read-timeout %s", setup->sink_is_tidb ? "TiDB" : "MySQL",
                               human_duration(setup->read_timeout).text),
                  setup->feed.sink_uri ? "the sink URI; mysql:// counts as TiDB only on port 4000 or with --downstream"
                                       : "TiCDC's defaults; give --sink-uri");
}

void cdc_command(finding *f, const cdc_setup *setup, const char *verb, const char *options)
{
    const changefeed_row *feed = &setup->feed;
    bool has_space = feed->space && !text_equal(feed->space, "default");
    finding_command(f, "cdc cli changefeed %s%s%s -c %s%s%s", verb,
                    !has_space                   ? ""
                    : setup->is_new_architecture ? " --keyspace "
                                                 : " --namespace ",
                    has_space ? quote_shell(f->memory, feed->space) : "",
                    feed->id ? quote_shell(f->memory, feed->id) : "CHANGEFEED", *options ? " " : "", options);
}

void cdc_advise_timeouts(finding *f, const cdc_setup *setup, int64_t needed)
{
    int64_t hours = MAX_OF(needed, setup->read_timeout) / HOUR * 2 + 2;
    finding_advise(f, "Raise both timeouts while the changefeed is paused. Keep the rest of its sink URI:");
    cdc_command(f, setup, "update",
                arena_printf(f->memory, "--sink-uri 'SINK_URI?read-timeout=%" PRId64 "h&write-timeout=%" PRId64 "h'",
                             hours, hours));
}
