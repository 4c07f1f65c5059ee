#include "analyzer/cli/schema/script.h"

#include "analyzer/model/backup_selection.h"
#include "formats/base/quote.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    FILE *file;
    bool is_terminal;
    buf pending, escaped;
    arena memory;
} script;

static void flush_pending(script *s)
{
    slice text = buf_slice(&s->pending);
    s->escaped.len = 0;
    for (slice line; s->is_terminal && slice_split(&text, '\n', &line); buf_put_byte(&s->escaped, '\n'))
        quote_put_terminal(&s->escaped, line);
    if (s->is_terminal)
        text = buf_slice(&s->escaped);
    fwrite(text.ptr, 1, text.len, s->file);
    s->pending.len = 0;
    arena_reset(&s->memory);
}

static void put_text_option(script *s, const char *name, const char *value)
{
    if (value && *value)
        buf_printf(&s->pending, " %s=%s", name, quote_sql_string(&s->memory, value));
}

static void put_count_option(script *s, const char *name, uint64_t count)
{
    if (count)
        buf_printf(&s->pending, " %s=%" PRIu64, name, count);
}

static void put_policy(script *s, const backup_policy_row *policy)
{
    buf_printf(&s->pending, "CREATE PLACEMENT POLICY IF NOT EXISTS %s", quote_sql_name(&s->memory, policy->name));
    put_text_option(s, "PRIMARY_REGION", policy->primary_region);
    put_text_option(s, "REGIONS", policy->regions);
    put_text_option(s, "SCHEDULE", policy->schedule);
    put_text_option(s, "CONSTRAINTS", policy->constraints);
    put_text_option(s, "LEADER_CONSTRAINTS", policy->leader_constraints);
    put_count_option(s, "VOTERS", policy->voters);
    put_text_option(s, "VOTER_CONSTRAINTS", policy->voter_constraints);
    put_count_option(s, "FOLLOWERS", policy->followers);
    put_text_option(s, "FOLLOWER_CONSTRAINTS", policy->follower_constraints);
    put_count_option(s, "LEARNERS", policy->learners);
    put_text_option(s, "LEARNER_CONSTRAINTS", policy->learner_constraints);
    put_text_option(s, "SURVIVAL_PREFERENCES", policy->survival_preferences);
    buf_put_text(&s->pending, ";\n");
}

static void put_database(script *s, const backup_database_row *database)
{
    buf_printf(&s->pending, "CREATE DATABASE IF NOT EXISTS %s", quote_sql_name(&s->memory, database->name));
    put_text_option(s, "CHARSET", database->charset);
    put_text_option(s, "COLLATE", database->collation);
    if (database->policy)
        buf_printf(&s->pending, " /*T![placement] PLACEMENT POLICY=%s */",
                   quote_sql_name(&s->memory, database->policy));
    buf_put_text(&s->pending, ";\n");
}

static int compare_databases(const void *a, const void *b)
{
    return text_compare(((const backup_database_row *)a)->name, ((const backup_database_row *)b)->name);
}

static void put_databases(script *s, const case_model *c, uint32_t backup)
{
    VEC(backup_database_row) selected = {0};
    for (uint32_t i = 0; i < backup_database_rows(c).count; i++)
        if (backup_database_at(c, i)->backup == backup && backup_selection_of(c)->databases[i])
            *vec_push(&selected) = *backup_database_at(c, i);
    vec_sort(&selected, compare_databases);
    FOR_EACH(database, selected) {
        put_database(s, database);
        flush_pending(s);
    }
    vec_free(&selected);
}

static void put_preamble(script *s, const case_model *c, uint32_t backup, const statement_list *list)
{
    uint32_t traits = 0;
    FOR_EACH(entry, list->entries)
        traits |= entry->table->traits.flags;
    if (traits & TRAIT_FOREIGN_KEY)
        buf_put_text(&s->pending, "SET foreign_key_checks = 0;\n");
    FOR_EACH(policy, backup_policy_rows(c))
        if (policy->backup == backup)
            put_policy(s, policy);
    flush_pending(s);
    put_databases(s, c, backup);
}

status script_write(FILE *file, const case_model *c, uint32_t backup, statement_list *list, error *err)
{
    script s = {.file = file, .is_terminal = isatty(fileno(file))};
    const char *in_use = NULL;
    status st = ST_OK;

    vec_sort(&list->entries, statement_compare_needs);
    put_preamble(&s, c, backup, list);
    FOR_EACH(entry, list->entries) {
        slice text;
        st = statement_text(list, entry, &text, err);
        if (st != ST_OK || ferror(file))
            break;
        if (!text_equal(in_use, entry->database))
            buf_printf(&s.pending, "\nUSE %s;\n", quote_sql_name(&s.memory, entry->database));
        in_use = entry->database;
        buf_put_byte(&s.pending, '\n');
        buf_put(&s.pending, text);
        buf_put_text(&s.pending, ";\n");
        flush_pending(&s);
    }
    buf_free(&s.pending);
    buf_free(&s.escaped);
    arena_free(&s.memory);
    return st;
}
