#include "analyzer/cli/fixture_test/expectation.h"

#include "analyzer/cli/options_file.h"
#include "analyzer/rules/family.h"

#include <inttypes.h>

enum { EXPECTATION_VERSION = 1 };

typedef struct key_shape key_shape;

/* What a key may hold. A list ends with an entry that has no key. */
struct key_shape {
    const char *key; /* "*" for any */
    toml_kind kind;
    bool is_list, names_rule;
    const key_shape *members; /* of a table; NULL for any */
};

static const key_shape finding_shape[] = {
    {"rule", TOML_STRING, .names_rule = true},
    {"severity", TOML_STRING},
    {"certainty", TOML_STRING},
    {"tables", TOML_STRING, .is_list = true},
    {"jobs", TOML_INTEGER, .is_list = true},
    {0},
};

#define OUTCOME_SHAPE \
    {"exit", TOML_INTEGER}, {"absent", TOML_STRING, .is_list = true, .names_rule = true}, \
    { \
        "finding", TOML_TABLE, .is_list = true, .members = finding_shape \
    }

static const key_shape outcome_shape[] = {OUTCOME_SHAPE, {0}};
static const key_shape target_shape[] = {{"*", TOML_TABLE, .members = outcome_shape}, {0}};
static const key_shape file_shape[] = {
    OUTCOME_SHAPE,
    {"version", TOML_INTEGER},
    {"command", TOML_STRING},
    {"inputs", TOML_STRING, .is_list = true},
    {"targets", TOML_STRING, .is_list = true},
    {"options", TOML_TABLE},
    {"target", TOML_TABLE, .members = target_shape},
    {0},
};

static status check_members(const toml_value *table, const key_shape *shapes, error *err);

static status check_value(const toml_value *value, const key_shape *shape, const char *key, error *err)
{
    if (value->kind != shape->kind)
        return error_set(err, ST_USAGE, "line %" PRIu32 ": %s needs %s, not %s", value->line, key,
                         toml_kind_name(shape->kind), toml_kind_name(value->kind));
    if (shape->names_rule && rule_name_check(value->text.ptr, err) != ST_OK)
        return error_wrap(err, ST_USAGE, "line %" PRIu32, value->line);
    if (shape->members == finding_shape && !toml_find(value, "rule"))
        return error_set(err, ST_USAGE, "line %" PRIu32 ": a finding needs a rule", value->line);
    return shape->members ? check_members(value, shape->members, err) : ST_OK;
}

static status check_member(const toml_value *member, const key_shape *shapes, error *err)
{
    const char *key = member->key.ptr;
    suggestion near = {.word = key};
    const key_shape *shape = shapes;
    for (; shape->key && !text_equal(shape->key, key) && !text_equal(shape->key, "*"); shape++)
        suggestion_consider(&near, shape->key);
    if (!shape->key)
        return error_set(err, ST_USAGE, "line %" PRIu32 ": unknown key %s%s%s%s", member->line, key,
                         near.best ? "; did you mean " : "", near.best ? near.best : "", near.best ? "?" : "");
    if (!shape->is_list)
        return check_value(member, shape, key, err);
    if (member->kind != TOML_ARRAY)
        return error_set(err, ST_USAGE, "line %" PRIu32 ": %s needs an array", member->line, key);

    status st = ST_OK;
    for (const toml_value *item = member->first; item && st == ST_OK; item = item->next)
        st = check_value(item, shape, key, err);
    return st;
}

static status check_members(const toml_value *table, const key_shape *shapes, error *err)
{
    status st = ST_OK;
    for (const toml_value *member = table->first; member && st == ST_OK; member = member->next)
        st = check_member(member, shapes, err);
    return st;
}

static status check_targets(const toml_value *root, error *err)
{
    const toml_value *own_tables = toml_find(root, "target");
    const toml_value *targets = toml_find(root, "targets");
    TOML_FOR_EACH(own, own_tables) {
        bool is_listed = false;
        TOML_FOR_EACH(listed, targets)
            is_listed = is_listed || slice_equal(listed->text, own->key);
        if (!is_listed)
            return error_set(err, ST_USAGE, "line %" PRIu32 ": %s is not among the targets", own->line, own->key.ptr);
    }
    return ST_OK;
}

status expectation_load(const char *path, arena *memory, expectation *out, error *err)
{
    *out = (expectation){.path = path};
    status st = toml_load(path, memory, &out->text, &out->root, err);
    if (st != ST_OK)
        return st;

    const toml_value *version = toml_find(out->root, "version");
    if (version && version->integer > EXPECTATION_VERSION)
        st = error_set(err, ST_USAGE, "it was written for a newer brlint");
    else if ((st = check_members(out->root, file_shape, err)) == ST_OK)
        st = check_targets(out->root, err);
    return st == ST_OK ? ST_OK : error_wrap(err, st, "%s", path);
}

status expectation_arguments(const trial *t, arguments *args, error *err)
{
    const expectation *wanted = t->wanted;
    const toml_value *named = toml_find(wanted->root, "command");
    args->command = command_named(named ? named->text.ptr : "check");
    if (!args->command || !command_option_named(args->command, "fail-on"))
        return error_set(err, ST_USAGE, "%s: command is check or verify", wanted->path);

    const toml_value *inputs = toml_find(wanted->root, "inputs");
    TOML_FOR_EACH(input, inputs)
        *vec_push(&args->operands) = path_beside(wanted->path, input->text.ptr, &args->memory);
    if (args->operands.count == 0)
        *vec_push(&args->operands) = path_beside(wanted->path, ".", &args->memory);

    status st = arguments_add(args, command_option_named(args->command, "format"), "json", NULL, err);
    const option *target = command_option_named(args->command, "target");
    if (st == ST_OK && t->target && target)
        st = arguments_add(args, target, t->target, wanted->path, err);
    const toml_value *options = toml_find(wanted->root, "options");
    if (st == ST_OK && options)
        st = arguments_add_table(args, options, wanted->path, err);
    if (st == ST_OK && (argument_text(args, "output") || argument_text(args, "case")))
        st =
            error_set(err, ST_USAGE, "%s: a fixture writes no file, so it takes neither output nor case", wanted->path);
    return st;
}

const toml_value *expectation_for(const trial *t)
{
    const toml_value *own_tables = toml_find(t->wanted->root, "target");
    TOML_FOR_EACH(own, own_tables)
        if (text_equal(own->key.ptr, t->target))
            return own;
    return t->wanted->root;
}

const char *reported_table_name(const json_value *table, arena *memory)
{
    const char *db = json_member_text(table, "db");
    const char *name = json_member_text(table, "name");
    if (db && name)
        return arena_printf(memory, "%s.%s", db, name);
    return db || name ? (db ? db : name) : slice_of(json_member_text(table, "id")).ptr;
}
