#include "analyzer/model/relations/log_records.h"

#include "formats/base/memory.h"

static const char *const level_names[] = {
    [LEVEL_UNKNOWN] = "unknown", [LEVEL_DEBUG] = "debug", [LEVEL_INFO] = "info",
    [LEVEL_WARN] = "warn",       [LEVEL_ERROR] = "error", [LEVEL_FATAL] = "fatal",
};

#define ROW log_record_row
const relation log_record_relation = {
    "log_records",
    "A log record that matters to some rule or to the timeline",
    sizeof(ROW),
    (const column[]){
        NUMBER_COLUMN("time", when),
        NUMBER_COLUMN("end_time", until),
        NUMBER_COLUMN("has_time", has_time),
        NUMBER_COLUMN("zone_minutes", zone_minutes),
        ENUM_COLUMN("level", level, level_names),
        TEXT_COLUMN("component", component),
        TEXT_COLUMN("kind", kind),
        TEXT_COLUMN("caller", caller),
        TEXT_COLUMN("text", text),
        NUMBER_COLUMN("count", count),
        NUMBER_COLUMN("starts_process", starts_process),
        BIG_COLUMN("identity", identity),
        LOCATION_COLUMNS(at),
        REFERENCE_COLUMN("first_field", first_field, log_field_relation),
        NUMBER_COLUMN("field_count", field_count),
        {0},
    },
};
#undef ROW

#define ROW log_field_row
const relation log_field_relation = {
    "log_fields",
    "A value that was taken from a log record",
    sizeof(ROW),
    (const column[]){
        REFERENCE_COLUMN("record", record, log_record_relation),
        TEXT_COLUMN("key", key),
        TEXT_COLUMN("value", value),
        {0},
    },
};
#undef ROW

const relation *const log_records_relations[] = {&log_record_relation, &log_field_relation, NULL};

log_field_list log_record_fields(const case_model *c, const log_record_row *record)
{
    log_field_list all = log_field_rows(c);
    if (record->first_field >= all.count)
        return (log_field_list){0};
    return (log_field_list){all.items + record->first_field,
                            MIN_OF((size_t)record->field_count, all.count - record->first_field)};
}

const char *log_record_text(const case_model *c, const log_record_row *record, const char *key)
{
    FOR_EACH(field, log_record_fields(c, record))
        if (text_equal(field->key, key))
            return field->value;
    return NULL;
}

int64_t log_record_number(const case_model *c, const log_record_row *record, const char *key)
{
    int64_t number;
    return slice_to_i64(slice_of(log_record_text(c, record, key)), &number) ? number : 0;
}

uint64_t log_record_tso(const case_model *c, const log_record_row *record, const char *key)
{
    uint64_t number;
    return slice_to_u64(slice_of(log_record_text(c, record, key)), &number) ? number : 0;
}

/* Rotation can fall inside one millisecond, so files are ranked by the time that they span. */
typedef struct {
    moment first, last;
    const char *path;
} file_span;

typedef struct {
    const log_record_row *record;
    const file_span *file;
} ranked_record;

static int compare_records(const void *a, const void *b)
{
    const ranked_record *left = a;
    const ranked_record *right = b;
    int order = COMPARE(left->record->when, right->record->when);
    if (!order && left->record->has_time && right->record->has_time)
        order = COMPARE(right->record->starts_process, left->record->starts_process);
    if (!order)
        order = COMPARE(left->file->first, right->file->first);
    if (!order)
        order = COMPARE(left->file->last, right->file->last);
    if (!order)
        order = text_compare(left->file->path, right->file->path);
    return order ? order : COMPARE(left->record, right->record);
}

static bool is_selected(const case_model *c, const log_record_row *record, const char *prefix)
{
    return record->at.input < input_rows(c).count && !input_at(c, record->at.input)->is_downstream &&
           slice_starts_with(slice_of(record->kind), prefix);
}

log_record_order log_records_in_order(const case_model *c, const char *prefix)
{
    file_span *files = NEW_ARRAY(file_span, input_rows(c).count + 1);
    VEC(ranked_record) ranked = {0};
    id_map seen = {0}; /* copies meet here when case files are combined */
    FOR_EACH(record, log_record_rows(c)) {
        if (!is_selected(c, record, prefix) || id_map_get(&seen, (int64_t)record->identity) != NO_ROW)
            continue;
        id_map_set(&seen, (int64_t)record->identity, 0);
        file_span *file = &files[record->at.input];
        *file = (file_span){file->path ? MIN_OF(file->first, record->when) : record->when,
                            MAX_OF(file->last, record->until), input_at(c, record->at.input)->path};
        *vec_push(&ranked) = (ranked_record){record, file};
    }
    vec_sort(&ranked, compare_records);

    log_record_order order = {0};
    FOR_EACH(next, ranked)
        *vec_push(&order) = next->record;
    id_map_free(&seen);
    vec_free(&ranked);
    free(files);
    return order;
}
