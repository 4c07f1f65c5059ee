#include "analyzer/load/drainer_config.h"

#include "analyzer/model/relations/claims.h"
#include "formats/text/json_tree.h"

#include <inttypes.h>

typedef struct {
    const char *key;
    toml_kind kind;
    bool is_top_level; /* else it is the syncer's */
    bool lists_tables;
} config_key;

/* Nothing else is kept, so no password is. */
static const config_key config_keys[] = {
    {"initial-commit-ts", TOML_INTEGER, .is_top_level = true},
    {"db-type", TOML_STRING},
    {"load-schema-snapshot", TOML_BOOLEAN},
    {"load-table-infos", TOML_BOOLEAN},
    {"ignore-schemas", TOML_STRING},
    {"replicate-do-db", TOML_ARRAY},
    {"replicate-do-table", TOML_ARRAY, .lists_tables = true},
    {"ignore-table", TOML_ARRAY, .lists_tables = true},
};

static void put_item(buf *list, const char *item)
{
    buf_printf(list, "%s%c", item ? item : "", CLAIM_LIST_SEPARATOR);
}

static void claim_key(case_model *c, claim_row claim, const config_key *key, buf *value)
{
    claim.name = arena_printf(&c->memory, "drainer.%s", key->key);
    claim.value = buf_text(value);
    claim_make(c, claim);
    buf_free(value);
}

static bool put_toml_item(buf *list, const toml_value *item)
{
    bool is_string = item && item->kind == TOML_STRING;
    if (is_string)
        put_item(list, item->text.ptr);
    return is_string;
}

static bool put_toml_value(buf *out, const config_key *key, const toml_value *value)
{
    bool is_valid = value->kind == key->kind;
    if (value->kind == TOML_INTEGER)
        buf_printf(out, "%" PRId64, value->integer);
    else if (value->kind != TOML_ARRAY)
        buf_put(out, value->text);
    TOML_FOR_EACH(item, value)
        is_valid &= key->lists_tables ? put_toml_item(out, toml_find(item, "db-name")) &&
                                            put_toml_item(out, toml_find(item, "tbl-name"))
                                      : put_toml_item(out, item);
    return is_valid;
}

static const char *expected_type(const config_key *key)
{
    if (key->kind != TOML_ARRAY)
        return toml_kind_name(key->kind);
    return key->lists_tables ? "an array of tables with db-name and tbl-name" : "an array of strings";
}

status drainer_config_from_toml(case_model *c, uint32_t input, const toml_value *root, error *err)
{
    claim_row claim = {"drainer-in-use", "true", CLAIM_CONFIG, "the drainer's configuration", {input, 0}};
    claim_make(c, claim);
    for (const config_key *key = config_keys; key < config_keys + COUNT_OF(config_keys); key++) {
        const toml_value *value = toml_find(key->is_top_level ? root : toml_find(root, "syncer"), key->key);
        buf text = {0};
        if (!value)
            continue;
        if (!put_toml_value(&text, key, value)) {
            buf_free(&text);
            return error_set(err, ST_CORRUPT, "line %" PRIu32 ": %s must be %s", value->line, key->key,
                             expected_type(key));
        }
        claim.at.line = value->line;
        claim_key(c, claim, key, &text);
    }
    return ST_OK;
}

static void put_json_value(buf *out, const config_key *key, const json_value *value)
{
    buf_put_text(out, value->text);
    JSON_EACH(item, value) {
        put_item(out, key->lists_tables ? json_member_text(item, "db-name") : item->text);
        if (key->lists_tables)
            put_item(out, json_member_text(item, "tbl-name"));
    }
}

void drainer_config_from_json(case_model *c, location at, moment when, slice json)
{
    arena memory = {0};
    json_reader reader = json_open(json);
    const json_value *root = json_read_tree(&reader, &memory);
    const json_value *syncer = json_member(root, "sycner"); /* the drainer's own spelling */
    claim_row claim = {.rank = CLAIM_LOG, .source = "the drainer's log", .at = at, .when = when};
    for (const config_key *key = config_keys; key < config_keys + COUNT_OF(config_keys); key++) {
        const json_value *value = json_member(key->is_top_level ? root : syncer, key->key);
        buf text = {0};
        if (value) {
            put_json_value(&text, key, value);
            claim_key(c, claim, key, &text);
        }
    }
    arena_free(&memory);
}
