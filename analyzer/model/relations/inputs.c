#include "analyzer/model/relations/inputs.h"

#include "formats/base/memory.h"
#include "formats/base/redact.h"

#define ROW input_row
const relation input_relation = {
    "inputs",
    "One kind of thing in one file",
    sizeof(ROW),
    (const column[]){
        TEXT_COLUMN("path", path), TEXT_COLUMN("kind", kind), NUMBER_COLUMN("is_downstream", is_downstream), {0}},
};
#undef ROW

#define ROW input_property_row
const relation input_property_relation = {
    "input_properties",
    "A fact about an input, as `inspect` shows it",
    sizeof(ROW),
    (const column[]){REFERENCE_COLUMN("input", input, input_relation),
                     TEXT_COLUMN("name", name),
                     TEXT_COLUMN("text", text),
                     NUMBER_COLUMN("number", number),
                     {0}},
};
#undef ROW

#define ROW input_problem_row
const relation input_problem_relation = {
    "input_problems",
    "A place where an input is cut, damaged or ambiguous",
    sizeof(ROW),
    (const column[]){LOCATION_COLUMNS(at), TEXT_COLUMN("rule", rule), TEXT_COLUMN("cause", cause), {0}},
};
#undef ROW

#define ROW passed_over_row
const relation passed_over_relation = {
    "passed_over",
    "How many files of no known kind a folder or archive held",
    sizeof(ROW),
    (const column[]){TEXT_COLUMN("path", path), NUMBER_COLUMN("count", count), {0}},
};
#undef ROW

const relation *const inputs_relations[] = {&input_relation, &input_property_relation, &input_problem_relation,
                                            &passed_over_relation, NULL};

/* Keeps adding to a case linear when a folder holds very many inputs. */
typedef struct {
    id_map inputs, properties;
} input_lookup;

static void free_lookup(void *value)
{
    input_lookup *lookup = value;
    id_map_free(&lookup->inputs);
    id_map_free(&lookup->properties);
    free(lookup);
}

static input_lookup *lookup_of(case_model *c)
{
    static const attachment_kind kind = {free_lookup};
    if (!case_attached(c, &kind))
        case_attach(c, &kind, NEW(input_lookup));
    return case_attached(c, &kind);
}

static const char *intern_redacted(case_model *c, const char *text)
{
    buf redacted = {0};
    redact_put(&redacted, slice_of(text));
    const char *kept = case_intern(c, buf_slice(&redacted));
    buf_free(&redacted);
    return kept;
}

uint32_t input_register(case_model *c, const char *path, const char *kind, bool is_downstream)
{
    input_row wanted = {intern_redacted(c, path), case_intern(c, slice_of(kind)), is_downstream};
    id_map *known = &lookup_of(c)->inputs;
    int64_t key = (int64_t)(hash_pointers(wanted.path, wanted.kind) + is_downstream);
    if (id_map_get(known, key) == NO_ROW) {
        id_map_set(known, key, (uint32_t)input_rows(c).count);
        *input_add(c) = wanted;
    }
    return id_map_get(known, key);
}

bool case_has_input(const case_model *c, const char *kind)
{
    FOR_EACH(input, input_rows(c))
        if (!input->is_downstream && text_equal(input->kind, kind))
            return true;
    return false;
}

static void set_property(case_model *c, input_property_row property)
{
    property.name = case_intern(c, slice_of(property.name));
    id_map *known = &lookup_of(c)->properties;
    int64_t key = (int64_t)hash_pair(property.input, (uintptr_t)property.name);
    if (id_map_get(known, key) == NO_ROW) {
        id_map_set(known, key, (uint32_t)input_property_rows(c).count);
        input_property_add(c);
    }
    *input_property_edit(c, id_map_get(known, key)) = property;
}

void input_set_number(case_model *c, uint32_t input, const char *name, int64_t number)
{
    set_property(c, (input_property_row){input, name, NULL, number});
}

void input_set_text(case_model *c, uint32_t input, const char *name, const char *text)
{
    set_property(c, (input_property_row){input, name, intern_redacted(c, text), 0});
}

void input_report_problem(case_model *c, location at, const char *rule, const char *format, ...)
{
    enum { MOST_IN_A_ROW = 5 };
    input_problem_list earlier = input_problem_rows(c);
    if (earlier.count >= MOST_IN_A_ROW && earlier.items[earlier.count - MOST_IN_A_ROW].at.input == at.input)
        return;

    buf cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&cause, format, arguments);
    va_end(arguments);
    const char *id = case_intern(c, slice_of(rule ? rule : "input-incomplete"));
    *input_problem_add(c) = (input_problem_row){at, id, case_excerpt(c, buf_slice(&cause))};
    buf_free(&cause);
}

bool input_is_partial(const case_model *c, uint32_t input)
{
    FOR_EACH(problem, input_problem_rows(c))
        if (problem->at.input == input)
            return true;
    return false;
}

bool case_has_partial_input(const case_model *c, const char *kind)
{
    FOR_EACH(problem, input_problem_rows(c))
        if (problem->at.input != NO_ROW && text_equal(input_at(c, problem->at.input)->kind, kind))
            return true;
    return false;
}
