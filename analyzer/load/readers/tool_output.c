/* What `pd-ctl store`, `pd-ctl config show` and `br log status` print, alone or in a saved session. */
#include "analyzer/load/facts/config_text.h"
#include "analyzer/load/facts/recording.h"
#include "analyzer/load/reader.h"
#include "formats/text/json_tree.h"

#define LARGEST_TOOL_OUTPUT ((size_t)32 << 20)

typedef struct {
    loader *l;
    const char *path;
    slice rest;
    uint32_t line; /* of `rest` */
} scan;

static void advance(scan *s, size_t count)
{
    s->line += (uint32_t)slice_count_byte(slice_head(s->rest, count), '\n');
    s->rest = slice_from(s->rest, count);
}

static location place_in(const scan *s, const char *kind)
{
    return (location){loader_input(s->l, s->path, kind), s->line};
}

static void add_task(case_model *c, location at, slice name)
{
    if (!input_at(c, at.input)->is_downstream)
        *log_task_add(c) = (log_task_row){at, case_excerpt(c, name)};
}

static bool is_tiflash(const json_value *store)
{
    JSON_EACH(label, json_member(store, "labels"))
        if (text_equal(json_member_text(label, "key"), "engine") &&
            slice_starts_with(slice_of(json_member_text(label, "value")), "tiflash"))
            return true;
    return false;
}

static void record_stores(const scan *s, const json_value *root)
{
    case_model *c = s->l->c;
    location at = place_in(s, "pd-stores");
    fact_list_note(c, at, TOPIC_STORES);
    scan place = *s;
    uint64_t count = 0;
    JSON_EACH(entry, json_member(root, "stores")) {
        const json_value *store = json_member(entry, "store");
        advance(&place, (size_t)(s->rest.ptr + entry->offset - place.rest.ptr));
        cluster_node_row node = {
            .at = {at.input, place.line}, .topic = TOPIC_STORES, .role = is_tiflash(store) ? NODE_TIFLASH : NODE_TIKV};
        node_set_free_space(&node, slice_of(json_member_text(json_member(entry, "status"), "available")));
        record_node(c, node, slice_of(json_member_text(store, "address")),
                    slice_of(json_member_text(store, "state_name")), slice_of(json_member_text(store, "version")));
        count++;
    }
    uint64_t stated = 0;
    if (json_member_u64(root, "count", &stated) && stated != count)
        input_report_problem(c, at, NULL, "it counts %s but lists %s", human_count(stated, "store").text,
                             human_number(count).text);
}

static void record_replicas(const scan *s, const char *replicas)
{
    for (const cluster_setting *setting = cluster_settings; setting->key; setting++)
        if (text_equal(setting->claim, "max-replicas"))
            record_setting(s->l->c, place_in(s, "pd-config"), CLAIM_FACTS, setting, slice_of(replicas));
}

/* Returns the kind of input, or NULL for any other document. */
static const char *record_document(const scan *s, const json_value *root, bool is_broken)
{
    const json_value *replication = json_member(root, "replication");
    const char *replicas = json_member_text(replication ? replication : root, "max-replicas");
    if (json_member(root, "stores") ||
        (is_broken && text_equal(json_first(root) ? json_first(root)->key : NULL, "count"))) {
        record_stores(s, root);
        return "pd-stores";
    }
    if (replicas) {
        record_replicas(s, replicas);
        return "pd-config";
    }
    if (!json_member(json_first(root), "table_filter"))
        return NULL;
    location at = place_in(s, "log-backup-status");
    fact_list_note(s->l->c, at, TOPIC_LOG_TASKS);
    JSON_EACH(task, root)
        add_task(s->l->c, at, slice_of(json_member_text(task, "name")));
    return "log-backup-status";
}

static void read_document(scan *s)
{
    arena memory = {0};
    json_reader r = json_open(s->rest);
    const json_value *root = json_read_tree(&r, &memory);
    const char *kind = record_document(s, root, r.problem != NULL);
    size_t length = r.problem ? r.problem_offset : (size_t)(r.at - r.begin);
    advance(s, MAX_OF(length, 1));
    if (kind && r.problem)
        input_report_problem(s->l->c, place_in(s, kind), NULL, "the JSON is %s", json_was_cut(&r) ? "cut" : "damaged");
    arena_free(&memory);
}

/* "● Total 2 Tasks." or "○ No Task Yet." */
static bool is_task_heading(slice line, uint64_t *count)
{
    enum { LONGEST_HEADING = 40 };
    line = slice_trim(line);
    *count = 0;
    if (line.len > LONGEST_HEADING)
        return false;
    line = slice_from(line, MIN_OF(slice_find(line, "Total "), slice_find(line, "No Task Yet.")));
    return slice_is(line, "No Task Yet.") ||
           (slice_take(&line, "Total ") && slice_to_u64(slice_take_digits(&line), count) && slice_is(line, " Tasks."));
}

static void read_tasks(scan *s, uint64_t count)
{
    location at = place_in(s, "log-backup-status");
    fact_list_note(s->l->c, at, TOPIC_LOG_TASKS);
    slice line;
    do {
        slice_split(&s->rest, '\n', &line);
        line = slice_trim(line);
        if (count && slice_take(&line, "name:")) {
            add_task(s->l->c, (location){at.input, s->line}, slice_trim(line));
            count--;
        }
        s->line++;
    } while (count && s->rest.len);
    if (count)
        input_report_problem(s->l->c, at, NULL, "it ends before its last task");
}

static void read_line(scan *s)
{
    slice line = slice_head(s->rest, slice_find_byte(s->rest, '\n'));
    uint64_t count = 0;
    if (is_task_heading(line, &count))
        read_tasks(s, count);
    else
        advance(s, line.len);
}

static status load(loader *l, const input_file *file, stream *content, error *err)
{
    buf text = {0};
    status st = config_read(content, LARGEST_TOOL_OUTPUT, &text, err);
    for (scan s = {l, file->path, buf_slice(&text), 1}; s.rest.len;) {
        if (ascii_is_space(s.rest.ptr[0]))
            advance(&s, 1);
        else if (s.rest.ptr[0] == '{' || s.rest.ptr[0] == '[')
            read_document(&s);
        else
            read_line(&s);
    }
    buf_free(&text);
    return st;
}

static int bid(const input_file *file, slice head)
{
    /* PD's and TiDB's logs quote these too, but with their quotes escaped. */
    bool is_json = (slice_contains(head, "\"stores\"") && slice_contains(head, "\"count\"")) ||
                   slice_contains(head, "\"state_name\"") || slice_contains(head, "\"max-replicas\"") ||
                   slice_contains(head, "\"estimate_qps\"");
    (void)file;
    return is_json || slice_contains(head, "No Task Yet.") || slice_contains(head, " Tasks.") ? BID_LIKELY : BID_NONE;
}

const reader tool_output_reader = {.bid = bid, .shares_text = true, .load = load};
